package vision

import "strings"

const (
	thinkOpen  = "<think>"
	thinkClose = "</think>"
)

// withoutReasoning removes a leading think block, and reports whether there was
// one. Chat templates that open the block themselves leave only its closing tag.
func withoutReasoning(text string) (answer string, found bool) {
	text = strings.TrimSpace(text)
	before, after, closed := strings.Cut(text, thinkClose)
	if strings.HasPrefix(text, thinkOpen) || closed && !quotesTag(before) {
		return strings.TrimSpace(after), true
	}
	return text, false
}

// quotesTag reports whether the closing tag that follows before belongs to the
// answer, as when a screenshot of one is transcribed.
func quotesTag(before string) bool {
	inFence := strings.Count(before, "```")%2 == 1
	line := before[strings.LastIndexByte(before, '\n')+1:]
	inQuotes := strings.Count(line, "`")%2 == 1 || strings.HasSuffix(line, `"`) && strings.Count(line, `"`)%2 == 1
	return inFence || inQuotes || strings.Contains(before, thinkOpen)
}

// settled returns the part of a growing text that can be shown: it holds back an
// ending that the next chunk may turn into a think tag or a secret.
func settled(raw string, s secrets) string {
	answer, _ := withoutReasoning(raw)
	held := max(overhang(answer, thinkOpen), overhang(answer, thinkClose))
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
