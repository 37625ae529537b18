package yamldoc

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// cursor turns yaml.v3's lines and columns, which count characters, into byte
// offsets. It resumes from the last answer, since a whole file may be one line.
type cursor struct {
	data             []byte
	shadow           *shadow
	line, column, at int
}

func (c *cursor) offset(line, column int) int {
	if line > len(c.shadow.lines) {
		return len(c.data)
	}
	if line != c.line || column < c.column {
		c.line, c.column, c.at = line, 1, c.shadow.lines[max(line, 1)-1]
	}
	for ; c.column < column; c.column++ {
		if c.at = advance(c.data, c.at); len(c.shadow.padded) > 0 && c.shadow.padded[c.at] {
			c.column++
		}
	}
	return c.at
}

// skipProperties passes a node's anchor and tag, and names the anchor. For an
// empty value it stops right after them.
func skipProperties(data []byte, at int, y *yaml.Node) (start int, anchor string) {
	anchored, tagged := y.Anchor != "", y.Style&yaml.TaggedStyle != 0 || y.Kind == yaml.ScalarNode && !isEmpty(y)
	for next := at; ; next = skipFiller(data, at, "") {
		switch first := byteAt(data, next); {
		case first == '&' && anchored:
			at, anchored = wordEnd(data, next), false
			anchor = string(data[next+1 : at])
		case first == '!' && tagged:
			at, tagged = wordEnd(data, next), false
		case isEmpty(y):
			return at, anchor
		default:
			return next, anchor
		}
	}
}

// scalarEnd finds where a scalar that starts at start ends, which yaml.v3 does not say.
func scalarEnd(data []byte, start int, value string, style yaml.Style) int {
	switch {
	case style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0:
		return quoteEnd(data, start)
	case style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		return blockEnd(data, start, value)
	case len(value) <= len(data)-start && string(data[start:start+len(value)]) == value:
		return start + len(value)
	}
	return textEnd(data, start, value)
}

func quoteEnd(data []byte, start int) int {
	quote := byteAt(data, start)
	for i := start + 1; i < len(data); i++ {
		switch {
		case quote == '"' && data[i] == '\\', quote == '\'' && data[i] == quote && byteAt(data, i+1) == quote:
			i++
		case data[i] == quote:
			return i + 1
		}
	}
	return len(data)
}

// blockEnd includes the blank lines that the value keeps.
func blockEnd(data []byte, start int, value string) int {
	text := strings.TrimRight(value, " \t\n")
	end, breaks := lineEnd(data, textEnd(data, lineEnd(data, start), text)), strings.Count(value[len(text):], "\n")
	if text != "" {
		breaks--
	}
	for ; breaks > 0 && nextLine(data, end) < len(data); breaks-- {
		end = lineEnd(data, nextLine(data, end))
	}
	return end
}

// textEnd follows value through the source, where folding has changed only blanks.
func textEnd(data []byte, at int, value string) int {
	const blanks = " \t\r\n"
	for _, r := range value {
		if r >= utf8.RuneSelf || !isOneOf(byte(r), blanks) {
			at = advance(data, len(data)-len(bytes.TrimLeft(data[at:], blanks)))
		}
	}
	return at
}
