package vision

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxMentions bounds the closing tags that are weighed, since each costs a pass
// over the text.
const maxMentions = 32

// tagPair encloses reasoning that a server left in the content.
type tagPair struct{ open, close string }

func reasoningTags() []tagPair {
	return []tagPair{
		{"<think>", "</think>"},
		{"<thinking>", "</thinking>"},
		{"<thought>", "</thought>"},
		{"◁think▷", "◁/think▷"},
		{"[THINK]", "[/THINK]"},
	}
}

// withoutReasoning removes the reasoning that text starts with, and reports whether
// there was any. Chat templates that open the block themselves leave only its
// closing tag.
func withoutReasoning(text string) (answer string, found bool) {
	text = strings.TrimSpace(text)
	answer = afterLeadingBlocks(text)
	for _, tags := range reasoningTags() {
		answer = afterLeadingBlocks(tags.afterLoneClose(answer))
	}
	return answer, answer != text
}

func afterLeadingBlocks(text string) string {
	for previous := ""; text != previous; {
		previous = text
		for _, tags := range reasoningTags() {
			if text = strings.TrimSpace(text); strings.HasPrefix(text, tags.open) {
				_, text, _ = strings.Cut(text, tags.close)
			}
		}
	}
	return text
}

// afterLoneClose returns what follows the first closing tag that is neither paired
// nor merely mentioned, or all of text.
func (tags tagPair) afterLoneClose(text string) string {
	rest := text
	for range maxMentions {
		since, after, closed := strings.Cut(rest, tags.close)
		if !closed {
			break
		}
		before := text[:len(text)-len(rest)+len(since)]
		if !strings.Contains(since, tags.open) && !inSentence(before, after) && !inQuotes(before, after) {
			return after
		}
		rest = after
	}
	return text
}

// inSentence reports whether what stands between before and after is used as a
// word. A tag that ends reasoning starts a line, follows the end of a sentence, or
// is joined to the last word.
func inSentence(before, after string) bool {
	line := lastLine(before)
	words := strings.TrimRight(line, " \t")
	last, _ := utf8.DecodeLastRuneInString(words)
	next, _ := utf8.DecodeRuneInString(after)
	if words == "" || strings.ContainsRune(".!?。！？", last) {
		return false
	}
	return words != line || unicode.Is(unicode.Han, last) || strings.ContainsRune(".,;:)。，；：）”」", next)
}

// inQuotes reports whether a fence or a quotation opens in before and closes in
// after. One that never closes is a stray mark in the reasoning.
func inQuotes(before, after string) bool {
	encloses := func(mark, before, after string) bool {
		return strings.Count(before, mark)%2 == 1 && strings.Count(after, mark)%2 == 1
	}
	restOfLine, _, _ := strings.Cut(after, "\n")
	for _, mark := range []string{"`", `"`, "'", "**"} {
		opens, closes := strings.HasSuffix(before, mark), strings.HasPrefix(after, mark)
		if opens && closes || (opens || closes) && encloses(mark, lastLine(before), restOfLine) {
			return true
		}
	}
	return encloses("```", before, after)
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

// settled returns the part of a growing text that can be shown: it holds back an
// ending that the next chunk may turn into a tag or a secret.
func settled(raw string, s secrets) string {
	answer, _ := withoutReasoning(raw)
	held := 0
	for _, tags := range reasoningTags() {
		held = max(held, overhang(answer, tags.open), overhang(answer, tags.close))
	}
	return strings.TrimSpace(s.trimUnfinished(answer[:len(answer)-held], 1))
}

// overhang returns the length of the longest proper prefix of word that ends text.
func overhang(text, word string) int {
	for n := min(len(word)-1, len(text)); n > 0; n-- {
		if strings.HasSuffix(text, word[:n]) {
			return n
		}
	}
	return 0
}
