package modelid

import (
	"iter"
	"slices"
	"strings"
)

func (k Key) words() []string { return strings.Split(string(k), "-") }

// Versioned reports whether the key has a number. One without, such as
// deepseek-chat, can mean another model tomorrow.
func (k Key) Versioned() bool { return strings.ContainsFunc(string(k), isDigit) }

// Shorter drops the last word if it only dates the model or says how it is
// served. It never drops the last number: mistral-small-2501 is not mistral-small.
func (k Key) Shorter() (Key, bool) {
	i := strings.LastIndexByte(string(k), '-')
	if i < 0 {
		return k, false
	}
	rest, last := k[:i], string(k[i+1:])
	if rest.keepsMeaning(last) {
		return rest, true
	}
	return k, false
}

func (k Key) keepsMeaning(suffix string) bool {
	switch {
	case isOffer(suffix):
		return true
	case isDate(suffix), suffix == "latest":
		// The releases of a line such as qwen-vl-max are alike in vision, numbered or not.
		return k.Versioned() || k.SuggestsVision()
	case suffix == "search":
		// Relays turn on these makers' search tool so. OpenAI's search models are separate, and blind.
		return k.Versioned() && (strings.HasPrefix(string(k), "gemini-") || strings.HasPrefix(string(k), "claude-"))
	}
	return k.Versioned() && isMode(suffix)
}

// Stem is the key without any of the words that Shorter drops. Keys with one
// stem are variants of one model.
func (k Key) Stem() Key {
	for more := true; more; {
		k, more = k.Shorter()
	}
	return k
}

// Series is the first two words of the stem, which a model shares with its
// variants and its other sizes.
func (k Key) Series() Key {
	words := k.Stem().words()
	return Key(strings.Join(words[:min(2, len(words))], "-"))
}

// Dated reports whether the key names a dated release of its stem.
func (k Key) Dated() bool { return slices.ContainsFunc(k[len(k.Stem()):].words(), isDate) }

// Parts yields the versioned names inside the key, longest first: those that a
// fine-tune or an alias may be named after. It does not cut a version in two, so
// kimi-k2 is no part of kimi-k2-5.
func (k Key) Parts() iter.Seq[Key] {
	return func(yield func(Key) bool) {
		words := k.words()
		for n := len(words) - 1; n >= 2; n-- {
			for i := range len(words) - n + 1 {
				if end := i + n; end < len(words) && len(words[end]) <= 2 && isNumber(words[end]) {
					continue
				}
				if part := Key(strings.Join(words[i:i+n], "-")); part.Versioned() && !yield(part) {
					return
				}
			}
		}
	}
}

// Generic reports whether the key names no model in particular: a router, or an
// alias that anyone may give to anything.
func (k Key) Generic() bool {
	words := k.words()
	return slices.ContainsFunc(words, isRouter) || !slices.ContainsFunc(words, func(word string) bool {
		return !isCommon(word) && !isOffer(word) && !isMode(word) && !isVendor(word) &&
			word != "" && !isNumber(strings.TrimSuffix(strings.TrimPrefix(word, "v"), "b"))
	})
}

// Plain reports whether the key is one word, which an unrelated alias can match
// by chance.
func (k Key) Plain() bool { return !strings.Contains(string(k), "-") }

// SuggestsVision reports whether the name has a word such as "vl".
func (k Key) SuggestsVision() bool { return slices.ContainsFunc(k.words(), isVisionWord) }

// SuggestsDrawing reports whether the name has the word "image". Most such models
// only make pictures, but a few chat as well.
func (k Key) SuggestsDrawing() bool { return slices.Contains(k.words(), "image") }

// SuggestsUnlocking reports whether the name has a word such as "uncensored".
func (k Key) SuggestsUnlocking() bool { return slices.ContainsFunc(k.words(), isUnlocking) }

// SuggestsOtherTask reports whether the name has a word such as "embedding".
func (k Key) SuggestsOtherTask() bool { return slices.ContainsFunc(k.words(), isOtherTask) }
