// Package modelid reduces the many spellings of a model id to one key, and reads
// what a name gives away about the model.
package modelid

import (
	"slices"
	"strings"
	"unicode"
)

// Key is a model name as lower-case words joined by dashes, without its vendor,
// path or weights format: "Qwen/Qwen3.5-9B" and "qwen3p5_9b.gguf" are both
// "qwen-3-5-9b". Every word that can tell two models apart is kept.
type Key string

// Name is a parsed model id.
type Name struct {
	Key Key
	// Local is set for a weights file or a quantisation.
	Local bool
}

// Parse reads an id as a gateway or a local server spells it.
func Parse(id string) Name {
	id = strings.ToLower(strings.TrimSpace(id))
	base := Base(id)
	local := isFilePath(id) || slices.ContainsFunc(fields(id[:len(id)-len(base)]), func(word string) bool {
		return isWeightsFormat(word) || isQuantiser(word)
	})

	// Ollama, which alone spells it so, builds this model without its vision encoder.
	local = local || strings.HasPrefix(base, "gemma3n")

	// Ollama's default tag names no release, unlike a vendor's "-latest".
	base, ollama := strings.CutSuffix(base, ":latest")
	parts := fields(trimBedrockRevision(base))
	if i := slices.IndexFunc(parts, isWeightsFormat); i >= 0 {
		local = true
		parts = slices.Concat(parts[:i], slices.DeleteFunc(parts[i:], isWeightsDetail))
	}

	words := make([]string, 0, 2*len(parts))
	for _, part := range parts {
		words = appendWords(words, part)
	}
	key := Key(strings.Join(orderClaude(trimZeros(joinDates(trimVendors(words)))), "-"))
	if ollama && !key.Versioned() {
		// Ollama's mistral-small is not the model that Mistral serves by that name.
		key += "-ollama"
	}
	return Name{Key: key, Local: local}
}

// Base is an id without the vendors, gateways or directories before it.
func Base(id string) string { return id[strings.LastIndexAny(id, `/\`)+1:] }

func isFilePath(id string) bool {
	for _, prefix := range [...]string{"/", "./", "../", "~/", "hf.co/", "huggingface.co/"} {
		if strings.HasPrefix(id, prefix) {
			return true
		}
	}
	return strings.Contains(id, `\`) || len(id) > 2 && id[1:3] == ":/"
}

// trimBedrockRevision drops the "-v1:0" that Amazon Bedrock appends.
func trimBedrockRevision(name string) string {
	rest, ok := strings.CutSuffix(name, ":0")
	if i := strings.LastIndexByte(rest, '-'); ok && i >= 0 {
		if revision := strings.TrimPrefix(rest[i+1:], "v"); len(revision) == 1 && isNumber(revision) {
			return rest[:i]
		}
	}
	return rest
}

// fields splits at punctuation. A plus is part of a name, as in command-r+.
func fields(s string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(s, "+", "-plus-"), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r)
	})
}

// appendWords splits "qwen3" and "5vl" between letters and digits, and "k2p5"
// at the p that stands for a point. A lone letter stays with its number: 4o, a3b.
func appendWords(words []string, part string) []string {
	digit := func(i int) bool { return i >= 0 && i < len(part) && isDigit(rune(part[i])) }
	letter := func(i int) bool { return i >= 0 && i < len(part) && !digit(i) }
	start := 0
	for i := 1; i < len(part); i++ {
		switch {
		case part[i] == 'p' && digit(i-1) && digit(i+1):
			words, start = append(words, part[start:i]), i+1
		case digit(i) && letter(i-1) && letter(i-2), digit(i-1) && letter(i) && letter(i+1):
			words, start = append(words, part[start:i]), i
		}
	}
	return append(words, part[start:])
}

// trimVendors drops what precedes the name in "us.anthropic.claude-…", "qwen.qwen3-…"
// and "[官转]gemini-claude-…".
func trimVendors(words []string) []string {
	for len(words) > 1 && !isDigit(rune(words[1][0])) {
		if first, next := words[0], words[1]; !isVendor(first) && !isChannel(first) && !isBrandOf(first, next) {
			break
		}
		words = words[1:]
	}
	return words
}

// joinDates makes one word of 2025-04-14, 09-2025 and 05-06.
func joinDates(words []string) []string {
	is := func(i, digits int) bool { return i < len(words) && len(words[i]) == digits && isNumber(words[i]) }
	for i := 1; i < len(words); i++ {
		switch {
		case is(i, 4) && is(i+1, 2) && is(i+2, 2):
			words = slices.Replace(words, i, i+3, words[i]+words[i+1]+words[i+2])
		case is(i, 2) && words[i] <= "12" && (is(i+1, 2) || is(i+1, 4)):
			words = slices.Replace(words, i, i+2, words[i]+words[i+1])
		}
	}
	return words
}

// trimZeros spells gemini-3.0-pro as gemini-3-pro. It keeps the zero of qwen3-0.6b.
func trimZeros(words []string) []string {
	for i := len(words) - 1; i > 0; i-- {
		before := words[i-1]
		inSize := i+1 < len(words) && numberBetween("", words[i+1], "b")
		if words[i] == "0" && isDigit(rune(before[len(before)-1])) && !inSize {
			words = slices.Delete(words, i, i+1)
		}
	}
	return words
}

// orderClaude spells claude-4-5-sonnet as claude-sonnet-4-5; both are in wide use.
func orderClaude(words []string) []string {
	if len(words) == 0 || words[0] != "claude" {
		return words
	}
	tier := 1
	for tier < len(words) && isNumber(words[tier]) {
		tier++
	}
	if tier < len(words) {
		if name := words[tier]; name == "haiku" || name == "sonnet" || name == "opus" {
			copy(words[2:tier+1], words[1:tier])
			words[1] = name
		}
	}
	return words
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isNumber(s string) bool { return s != "" && strings.TrimLeftFunc(s, isDigit) == "" }
