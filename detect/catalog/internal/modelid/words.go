package modelid

import "strings"

// The vocabulary of model names. Switches need no work at start-up, unlike maps.

// isVendor matches a maker, host or region that gateways put before a name.
func isVendor(word string) bool {
	switch word {
	case "anthropic", "openai", "google", "meta", "amazon", "xai", "zai", "z", "ai", "org", "zhipu", "zhipuai",
		"moonshotai", "mistralai", "minimaxai", "alibaba", "bytedance", "xiaomi", "nvidia", "cohere", "microsoft",
		"azure", "aws", "bedrock", "vertex", "databricks", "copilot", "openrouter", "ollama", "hf",
		"system", "fw", "umans", "coding", "tencent", "volcengine", "antigravity", "kiro",
		"us", "eu", "ca", "in", "au", "jp", "apac", "gov", "global":
		return true
	}
	return false
}

// isBrandOf reports whether word, though a model's name elsewhere, only says who
// serves the family that follows it.
func isBrandOf(word, family string) bool {
	switch family {
	case word:
		return true
	case "claude":
		return word == "gemini"
	case "seed":
		return word == "doubao" || word == "dola"
	}
	return false
}

// isChannel matches a Chinese relay's label for its supply or billing, written
// before or after a name. Other labels stay part of the name, since one may mean
// text-only (纯文本) or a wrapped web chat (逆向), which often takes no images.
func isChannel(word string) bool {
	switch word {
	case "官", "官转", "官方", "直连", "官方直连", "企业", "稳定", "高速", "满血",
		"按次", "按量", "特价", "低价", "限时", "免费", "福利":
		return true
	}
	return false
}

// isOffer matches a price tier, region or host: the same model under any name.
func isOffer(word string) bool {
	switch word {
	case "free", "nitro", "floor", "exacto", "online", "batch", "flex", "priority", "cloud", "tee", "maas",
		"highspeed", "ultrafast", "cheapest", "fastest", "spot", "economy", "official", "us", "eu", "apac", "global":
		return true
	}
	return isChannel(word)
}

// isMode matches a reasoning effort, release stage, context size or other word
// that leaves a numbered model what it is. Words that vendors use for a separate
// model (max, pro, mini, flash, turbo, code, search) do not belong here.
func isMode(word string) bool {
	switch word {
	case "thinking", "think", "nothink", "nothinking", "reasoning", "non", "no", "none",
		"minimal", "low", "medium", "high", "xhigh", "fast", "prime",
		"instruct", "it", "chat", "preview", "exp", "experimental", "beta", "default", "v1", "1m":
		return true
	}
	return numberBetween("", word, "k") || numberBetween("a", word, "b") // 128k; a3b, the active parameters
}

// isDate matches 0731, 250815, 20250514 and Google's 001.
func isDate(word string) bool {
	return isNumber(word) && (len(word) >= 4 || len(word) == 3 && word[0] == '0')
}

func isWeightsFormat(word string) bool {
	switch word {
	case "gguf", "ggml", "safetensors", "bin", "llamafile", "onnx", "mlx", "awq", "gptq", "bnb", "qat",
		"quantized", "autoround", "exl2", "exl3", "f16", "f32", "bf16", "nf4":
		return true
	}
	for _, prefix := range [...]string{"q", "iq", "tq", "fp", "nvfp", "mxfp", "int", "w4a", "w8a"} {
		if len(word) <= len(prefix)+2 && numberBetween(prefix, word, "") {
			return true
		}
	}
	return numberBetween("", word, "bit") || numberBetween("", word, "bpw")
}

// isWeightsDetail matches what follows a format, as in Q4_K_M-00001-of-00003.gguf.
func isWeightsDetail(word string) bool {
	switch word {
	case "k", "s", "m", "l", "xs", "xxs", "xl", "nl", "of", "dynamic":
		return true
	}
	return isWeightsFormat(word) || isNumber(word)
}

// isQuantiser matches a publisher of converted weights.
func isQuantiser(word string) bool {
	switch word {
	case "unsloth", "bartowski", "mradermacher", "thebloke", "lmstudio":
		return true
	}
	return false
}

// isRouter matches a service that picks another model for each request.
func isRouter(word string) bool {
	switch word {
	case "auto", "router", "route", "routing", "random", "fusion", "switchpoint":
		return true
	}
	return false
}

// isCommon matches a word that people use for aliases of their own.
func isCommon(word string) bool {
	switch word {
	case "latest", "model", "llm", "my", "custom", "local", "main", "primary", "fallback", "test", "base", "standard",
		"best", "smart", "cheap", "balanced", "efficient", "frontier", "premium", "basic", "advanced", "expert",
		"tiny", "nano", "micro", "mini", "small", "lite", "light", "large", "big", "plus", "pro", "max", "ultra",
		"flash", "turbo", "instant", "quick", "deep", "alpha", "code", "coder", "agent", "assistant",
		"reasoner", "research", "search", "text", "image", "vision", "vl", "vlm", "multimodal", "omni", "ocr":
		return true
	}
	return false
}

func isVisionWord(word string) bool {
	switch word {
	case "vision", "visual", "multimodal", "omni", "ocr", "qvq", "pixtral", "moondream", "paligemma", "molmo", "idefics":
		return true
	}
	return strings.HasSuffix(word, "vl") || strings.HasSuffix(word, "vlm") || strings.Contains(word, "llava") ||
		word == "v" || numberBetween("", word, "v") // minicpm-v, glm-4.5v
}

// isUnlocking matches a kind of fine-tune that many people publish under one name.
func isUnlocking(word string) bool {
	switch word {
	case "uncensored", "abliterated", "obliterated", "derestricted", "heretic":
		return true
	}
	return false
}

// isOtherTask matches models that are not served as chat, whatever they take in.
func isOtherTask(word string) bool {
	switch word {
	case "embed", "embedding", "embeddings", "rerank", "reranker", "moderation",
		"tts", "asr", "whisper", "transcribe", "realtime", "live",
		"dall", "imagen", "imagine", "flux", "seedream", "seedance", "sora", "veo", "kling", "lyria":
		return true
	}
	return false
}

func numberBetween(prefix, word, suffix string) bool {
	word, hasPrefix := strings.CutPrefix(word, prefix)
	word, hasSuffix := strings.CutSuffix(word, suffix)
	return hasPrefix && hasSuffix && isNumber(word)
}
