package npmrange

import (
	"fmt"
	"strings"
	"unicode"
)

// SyntaxError names the part of a range that npm's grammar rejects.
type SyntaxError struct {
	Token string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%q is not a version or a comparison", e.Token)
}

// isSpace is JavaScript's \s.
func isSpace(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) }

func parseBranch(text string, rule Rule) (Interval, error) {
	bare := strings.Trim(stripBuildMetadata(text), " ")
	if from, to, found := strings.Cut(bare, " - "); found {
		interval, ok := parseHyphen(from, to, rule)
		if !ok || !interval.representable() {
			return Interval{}, &SyntaxError{text}
		}
		return interval, nil
	}
	var result Interval
	for token := range strings.FieldsFuncSeq(attachOperators(bare), isSpace) {
		interval, ok := parseComparator(token, rule)
		if !ok || !interval.representable() {
			return Interval{}, &SyntaxError{token}
		}
		result = result.intersect(interval)
	}
	return result, nil
}

// stripBuildMetadata drops every "+id.id", wherever it stands, as npm does.
func stripBuildMetadata(text string) string {
	var kept strings.Builder
	for {
		before, after, found := strings.Cut(text, "+")
		kept.WriteString(before)
		if !found {
			return kept.String()
		}
		text = strings.TrimLeft(after, identifierCharacters)
		if len(text) == len(after) {
			kept.WriteByte('+')
			continue
		}
		for len(text) > 1 && text[0] == '.' && strings.IndexByte(identifierCharacters, text[1]) >= 0 {
			text = strings.TrimLeft(text[1:], identifierCharacters)
		}
	}
}

// attachOperators closes the space after an operator, as in ">= 1.2" or "~ 1.2".
func attachOperators(text string) string {
	var joined strings.Builder
	closed := false // npm closes one space before each version, so "> = 1.2" stays broken
	for text != "" {
		word, rest, _ := strings.Cut(text, " ")
		joined.WriteString(word)
		text = rest
		closed = closed && strings.Trim(word, "v=") == ""
		closes := !closed && (word == "" || endsInComparison(word))
		if !closes || !startsWithVersion(rest) {
			joined.WriteByte(' ')
		}
		closed = closed || closes
	}
	text = strings.ReplaceAll(joined.String(), "~> ", "~ ")
	return strings.ReplaceAll(strings.ReplaceAll(text, "~ ", "~"), "^ ", "^")
}

func endsInComparison(word string) bool {
	word, equals := strings.CutSuffix(word, "=")
	return strings.HasSuffix(word, "<") || strings.HasSuffix(word, ">") ||
		equals && !strings.HasSuffix(word, "=") && !strings.HasSuffix(word, "v")
}

func startsWithVersion(text string) bool {
	text = strings.TrimLeft(text, "v= ")
	return text != "" && strings.IndexByte("0123456789xX*", text[0]) >= 0
}

// cutComparison splits off a leading <, <=, >, >= or =.
func cutComparison(token string) (operator, rest string) {
	for _, operator := range [...]string{"<=", ">=", "<", ">", "="} {
		if rest, found := strings.CutPrefix(token, operator); found {
			return operator, rest
		}
	}
	return "", token
}

func parseComparator(token string, rule Rule) (Interval, bool) {
	for _, operator := range [...]string{"^", "~>", "~"} {
		if rest, found := strings.CutPrefix(token, operator); found {
			p, ok := parsePartial(rest)
			if operator == "^" {
				return p.caret(rule), ok
			}
			return p.tilde(rule), ok
		}
	}
	operator, rest := cutComparison(token)
	p, ok := parsePartial(rest)
	if !ok {
		operator, rest = cutComparison(stripBuildMetadata(dropStar(token)))
		p, ok = parsePartial(rest)
		ok = ok && p.complete()
	}
	if !ok || p.numberAfterWildcard || p.complete() && !p.plainPrefix() {
		return Interval{}, false
	}
	return p.compare(operator, rule), true
}

// dropStar removes a stray "*" with its operator, which is how npm comes to
// accept "1.2.3*".
func dropStar(token string) string {
	before, after, found := strings.Cut(token, "*")
	if !found {
		return token
	}
	before = strings.TrimSuffix(before, "=")
	if strings.HasSuffix(before, "<") || strings.HasSuffix(before, ">") {
		before = before[:len(before)-1]
	}
	return before + after
}

// parseHyphen reads "from - to".
func parseHyphen(fromText, toText string, rule Rule) (Interval, bool) {
	from, fromOK := parsePartial(fromText)
	to, toOK := parsePartial(toText)
	if !fromOK || !toOK || from.complete() && !from.plainPrefix() {
		return Interval{}, false
	}
	interval := Interval{from.compare(">=", rule).Min, to.compare("<=", rule).Max}
	if rule == IncludePrerelease && from.stable() {
		interval.Min.Version = LineStart(from.numbers[0], from.numbers[1], from.numbers[2])
	}
	if rule == IncludePrerelease && to.stable() {
		interval.Max = to.ceiling(3)
	}
	return interval, !to.stable() || to.plainPrefix()
}
