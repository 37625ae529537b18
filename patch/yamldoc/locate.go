package yamldoc

import (
	"bytes"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/dsh-vision/dsh-vision/patch"
)

// cursor turns yaml.v3's lines and columns, which count characters, into byte
// offsets. It resumes from the last answer, since a whole file may be one line.
type cursor struct {
	data             []byte
	lines            []int
	line, column, at int
}

func newCursor(f *patch.File, dialect Dialect) *cursor {
	c := &cursor{data: f.Data, lines: []int{f.Start()}}
	for i, b := range f.Data {
		if b == '\n' || b == '\r' && dialect == Patch && byteAt(f.Data, i+1) != '\n' {
			c.lines = append(c.lines, i+1)
		}
	}
	return c
}

func (c *cursor) offset(line, column int) int {
	if line > len(c.lines) {
		return len(c.data)
	}
	if line != c.line || column < c.column {
		c.line, c.column, c.at = line, 1, c.lines[max(line, 1)-1]
	}
	c.at, c.column = advance(c.data, c.at, column-c.column), column
	return c.at
}

func advance(data []byte, at, characters int) int {
	for ; characters > 0 && at < len(data); characters-- {
		_, size := utf8.DecodeRune(data[at:])
		at += size
	}
	return at
}

func lineStart(f *patch.File, at int) int {
	return max(bytes.LastIndexAny(f.Data[:at], "\r\n")+1, min(f.Start(), at))
}

func lineEnd(data []byte, at int) int {
	if i := bytes.IndexAny(data[at:], "\r\n"); i >= 0 {
		return at + i
	}
	return len(data)
}

// skipFiller passes blanks, comments and the bytes of also.
func skipFiller(data []byte, at int, also string) int {
	for at < len(data) {
		switch {
		case data[at] == '#':
			at = lineEnd(data, at)
		case isBlank(data[at]) || isOneOf(data[at], also):
			at++
		default:
			return at
		}
	}
	return at
}

// skipProperties passes a node's anchor and tag. For an empty value it stops
// right after them.
func skipProperties(data []byte, at int, y *yaml.Node) int {
	anchored, tagged := y.Anchor != "", y.Style&yaml.TaggedStyle != 0 || y.Kind == yaml.ScalarNode && !isEmpty(y)
	for next := at; ; next = skipFiller(data, at, "") {
		switch first := byteAt(data, next); {
		case first == '&' && anchored:
			at, anchored = advance(data, next, 1+len(y.Anchor)), false
		case first == '!' && tagged:
			for at, tagged = next, false; !isBlank(byteAt(data, at)); {
				at++
			}
		case isEmpty(y):
			return at
		default:
			return next
		}
	}
}

// scalarEnd finds where a scalar that starts at start ends, which yaml.v3 does not say.
func scalarEnd(data []byte, start int, value string, style yaml.Style) int {
	switch {
	case style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0:
		return quoteEnd(data, start)
	case style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		return textEnd(data, lineEnd(data, start), value)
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

// textEnd follows value through the source, where folding has changed only blanks.
func textEnd(data []byte, at int, value string) int {
	const blanks = " \t\r\n"
	for _, r := range value {
		if r >= utf8.RuneSelf || !isOneOf(byte(r), blanks) {
			at = advance(data, len(data)-len(bytes.TrimLeft(data[at:], blanks)), 1)
		}
	}
	return at
}
