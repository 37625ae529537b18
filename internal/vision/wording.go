package vision

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const (
	llamaRefusal    = "image input is not supported" // the one refusal that comes as a 500
	lmStudioRefusal = "vision add-on is not loaded"  // the one that may come as the answer
)

// words are a server's text in lower case and without quotation marks.
type words string

func wordsOf(text string) words {
	text = text[:min(len(text), maxComplaintBytes)]
	return words(strings.ToLower(strings.NewReplacer("`", "", "'", "", `"`, "", `\`, "", "‘", "", "’", "").Replace(text)))
}

func (w words) have(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(string(w), p) })
}

func (w words) match(pattern string) bool { return regexp.MustCompile(pattern).MatchString(string(w)) }

func (w words) kind(status int) Kind {
	switch {
	// These say nothing about the model, whatever else the text mentions.
	case status == http.StatusUnauthorized:
		return Auth
	case status == http.StatusPaymentRequired,
		w.have("insufficient_quota", "insufficient balance", "insufficient_user_quota", "credit balance", "arrearage", "余额不足", "额度不足", "额度已用尽"),
		w.have("budget has been exceeded", "budget exceeded", "budget_exceeded"):
		return Quota
	case status == http.StatusTooManyRequests:
		return RateLimit
	case status < http.StatusInternalServerError &&
		w.have("moderation", "content policy", "content_policy", "content_filter", "data_inspection_failed", "safety system"):
		return Filtered

	// Complaints about one image come before the refusals that they resemble.
	case status == http.StatusRequestEntityTooLarge, mayJudgeImage(status) && w.have(badImagePhrases()...):
		return BadImage
	case w.mayJudgeModel(status) && w.have(textOnlyPhrases()...):
		return TextOnly

	case w.have("model_not_found", "model not found", "unknown model", "invalid model", "no such model", "not a valid model", "model not exist", "模型不存在", "无可用渠道"),
		w.have("model") && w.have("does not exist", "not found", "not_found_error") && !w.have("/chat/completions"):
		return NoModel
	case w.have("error code: 1010"): // Cloudflare turned the client away; the key was never read
		return Rejected
	case status == http.StatusForbidden, w.have("invalid_api_key", "invalid api key", "incorrect api key", "api key not valid", "authentication", "unauthorized"):
		return Auth
	case w.have("rate_limit", "rate limit"):
		return RateLimit
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed, w.have("unexpected endpoint"):
		return WrongURL
	case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout, w.have("overloaded", "server_error"):
		return Server
	case w.have("quota"):
		return Quota
	}
	return Rejected
}

// deniesAccess reports whether a status is about the caller, and not the request.
func deniesAccess(status int) bool {
	return slices.Contains([]int{http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusTooManyRequests}, status)
}

// mayJudgeImage reports whether a reply with this status can be a verdict on what
// was sent. Local servers give theirs as a 500; other 5xx are a gateway's trouble.
func mayJudgeImage(status int) bool {
	return !deniesAccess(status) && status != http.StatusRequestTimeout && status <= http.StatusInternalServerError
}

// mayJudgeModel reports whether a complaint can be about the model's input. What an
// account may not do, what fails for now, and what a model cannot make are not.
func (w words) mayJudgeModel(status int) bool {
	return mayJudgeImage(status) && (status != http.StatusInternalServerError || w.have(llamaRefusal)) &&
		!w.match(`(^|\s)(plan|tier|account|subscription|api key|(this|your) (key|token)|token does)\b|令牌|套餐`) &&
		!w.have("permission", "authentication", "rate_limit", "rate limit", "quota", "temporar", "image generation", "image output")
}

// denyImages looks for "images are not supported" in any usual order. The noun must
// stand alone, so that neither qwen-vision nor "images over 5 MB" counts.
func (w words) denyImages() bool {
	const (
		images = `(images?|image_url|vision|multi-?modal)( (inputs?|content|messages?|requests?))?`
		denied = `(not|cannot|cant|doesnt|isnt|arent) (support|accept|allow|take|handle|enable)(ed|d)?`
		end    = `( (by|for|on|with|in) (this |the )?model|\s*([.,;!(]|$)| \w*_error| \d+ )`
	)
	return w.match(`(^|[.,:;] )` + images + ` (is |are )?` + denied + end + `|` + denied + ` ` + images + end + `|不支持(图片|图像|视觉|多模态)(输入|理解)?([，。]|\s|$)`)
}

// blameFormat looks for a complaint about how an image is encoded.
func (w words) blameFormat() bool {
	return w.match(`(^|[\s/.])webp($|[^;\w-])|mime|media.type|(image|file) (format|type)|(decode|identify|invalid|load|parse|read) (the )?image|image: unknown format|图[片像].{0,6}(格式|解析)`)
}

// isRefusal reports whether an answer is nothing but LM Studio's refusal. One that
// tells of that error, as seen in a screenshot, has other words before it.
func isRefusal(answer string) bool {
	w := wordsOf(answer)
	return w.have(lmStudioRefusal) && w.match(`^(\[?(\w*error|error in [\w ]+)[\]:]+ )*`+lmStudioRefusal+`.{0,60}$`)
}

// ReadsLikeError reports whether the text could be a failure that a relay passed
// on as the answer. It could as well be the answer about a screenshot of one.
func (r Reply) ReadsLikeError() bool {
	w := wordsOf(r.Text)
	return !slices.Contains([]Kind{Rejected, TextOnly, BadImage}, w.kind(0)) || w.match(`^\W*(\w+ )?(error\b|错误|请求失败)`)
}

// textOnlyPhrases are how endpoints say that a model takes no images.
func textOnlyPhrases() []string {
	return []string{
		"image_url is only supported by certain models", // OpenAI
		"no endpoints found that support image input",   // OpenRouter
		"unknown variant image_url, expected text",      // DeepSeek
		"unexpected item type in content",               // DashScope
		"is not a multimodal model",                     // vLLM
		llamaRefusal, lmStudioRefusal,
		"content.type 参数非法", "content.type参数非法", // GLM
		"api 调用参数有误", "api调用参数有误", // GLM, older
		"only supports text input",
		"only text content type is supported",
		"does not support image",
		"does not support vision",
		"does not support multimodal",
	}
}

// badImagePhrases are complaints about an image's format, size or number.
func badImagePhrases() []string {
	return []string{
		"must be a base64 encoded image",                                // LM Studio, of WebP
		"failed to load image",                                          // llama.cpp
		"invalid image input", "image urls are not currently supported", // Ollama
		"must be larger than 10",                             // DashScope
		"图片输入格式",                                             // GLM
		"image dimensions exceed", "could not process image", // Anthropic
		"unsupported image", "too many images", "image too ", "image is too ",
		"support image/", "support image format", "support image type", "support image size", "support image url",
		"support images larger", "support images smaller", "support images over", "support images of",
	}
}
