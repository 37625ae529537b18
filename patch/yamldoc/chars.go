package yamldoc

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/dsh-vision/dsh-vision/patch"
)

// byteAt takes whatever lies outside the text for a line break.
func byteAt(text []byte, i int) byte {
	if i < 0 || i >= len(text) {
		return '\n'
	}
	return text[i]
}

func isOneOf(b byte, set string) bool { return strings.IndexByte(set, b) >= 0 }

func isBlank(b byte) bool { return b == ' ' || b == '\n' || b == '\r' || b == '\t' }

func isFlowIndicator(b byte) bool { return b == ',' || b == '[' || b == ']' || b == '{' || b == '}' }

func isDocumentMarker(data []byte, at int) bool {
	return (bytes.HasPrefix(data[at:], []byte("---")) || bytes.HasPrefix(data[at:], []byte("..."))) && isBlank(byteAt(data, at+3))
}

// advance passes one character.
func advance(data []byte, at int) int {
	_, size := utf8.DecodeRune(data[at:])
	return at + size
}

func spacesAt(data []byte, at int) int { return len(data) - at - len(bytes.TrimLeft(data[at:], " ")) }

// wordEnd finds the end of an anchor, an alias or a tag.
func wordEnd(data []byte, at int) int {
	if bytes.HasPrefix(data[at:], []byte("!<")) {
		for !isBlank(byteAt(data, at)) && data[at] != '>' {
			at++
		}
	}
	for !isBlank(byteAt(data, at)) && !isFlowIndicator(data[at]) {
		at++
	}
	return at
}

func lineStart(f *patch.File, at int) int {
	return max(bytes.LastIndexAny(f.Data[:at], "\r\n")+1, min(f.Start(), at))
}

func lineEnd(data []byte, at int) int {
	for at < len(data) && data[at] != '\n' && data[at] != '\r' {
		at++
	}
	return at
}

// nextLine passes the line break at end.
func nextLine(data []byte, end int) int {
	if bytes.HasPrefix(data[end:], []byte("\r\n")) {
		return end + 2
	}
	return min(end+1, len(data))
}

func column(span patch.Span) int { return span.Start - lineStart(span.File, span.Start) }

// indentation is the blank text before span on its line, if nothing else precedes it.
func indentation(span patch.Span) (lead string, alone bool) {
	f := span.File
	start := len(bytes.TrimRight(f.Data[:span.Start], " \t"))
	return string(f.Data[start:span.Start]), start <= f.Start() || isOneOf(f.Data[start-1], "\r\n")
}

// skipBlanks passes spaces and tabs.
func skipBlanks(data []byte, at int) int { return len(data) - len(bytes.TrimLeft(data[at:], " \t")) }

func hasComment(f *patch.File, start, end int) bool {
	return bytes.IndexByte(f.Data[start:end], '#') >= 0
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
