package yamldoc

import (
	"bytes"

	"github.com/dsh-vision/dsh-vision/patch"
)

// These are the rules of layout that dsh's parsers have, and that yaml.v3 lacks
// or cannot see in the shadow. Some are bugs of those parsers; dsh fails on them
// all the same.

const tabIndents = "a tab indents this line, and YAML allows only spaces"

func (s *scanner) reject(at int, reason string) {
	if s.fault == nil {
		s.fault = &patch.SyntaxError{Span: s.file.Span(at, advance(s.data, at)), Reason: reason}
	}
}

// checkToken looks at the first token of a line.
func (s *scanner) checkToken() {
	if s.lastLine == len(s.lines) {
		return
	}
	line := s.lines[len(s.lines)-1]
	if s.continuesPlain() && !isFlowIndicator(s.data[s.at]) {
		s.checkBlankLine(s.lines[s.lastLine])
	}
	if len(s.brackets) > 0 {
		s.checkContinuation(line, true)
		return
	}
	spaces := spacesAt(s.data, line)
	isDash := s.data[s.at] == '-' && isBlank(byteAt(s.data, s.at+1))
	switch {
	case spaces > s.indent:
	case spaces < s.column():
		s.reject(line+spaces, tabIndents)
	case isOneOf(s.data[s.at], "|>"):
		s.reject(s.at, "a value below its key must be indented further than the key")
	case s.dialect == Patch && s.last == dashToken && isDash && spaces < s.indent:
		s.reject(s.at, "the item above is empty, which makes dsh pull this one into that list; remove the empty `-`")
	case s.last == colonToken && !isDash && spaces == s.indent:
		s.checkBlankLine(s.lines[s.lastLine])
	}
}

// checkEntry looks at what precedes a block key or dash on its line.
func (s *scanner) checkEntry(line, start int) {
	lead := s.data[line:start]
	if lead = lead[len(bytes.TrimRight(lead, " \t")):]; bytes.IndexByte(lead, '\t') >= 0 {
		s.reject(start-len(lead), tabIndents)
	}
}

// checkContinuation looks at a line inside brackets or quotes.
func (s *scanner) checkContinuation(line int, inFlow bool) {
	spaces := spacesAt(s.data, line)
	closes := inFlow && len(s.brackets) == 1 && spaces == s.indent && isOneOf(s.data[s.at], "]}")
	if s.dialect == Settings && spaces <= s.indent && !closes && !isOneOf(byteAt(s.data, line+spaces), "\r\n") {
		s.reject(line+spaces, "a bracket or quote above is still open; close it, or indent this line with more spaces")
	}
}

func (s *scanner) checkComment() {
	switch {
	case s.dialect != Settings:
	case s.column() > 0 && !isOneOf(s.data[s.at-1], " \t"):
		s.reject(s.at, "a comment needs a space before its `#`")
	case s.column() == 0 && len(s.brackets) > 0 && s.inValue && s.last >= plainToken && s.lastLine == len(s.lines)-1:
		s.reject(s.at, "inside brackets, dsh needs a space before this `#`, or a comma after the value above")
	}
}

func (s *scanner) checkEnd() {
	if s.last == colonToken || s.last == dashToken {
		s.checkBlankLine(s.lines[len(s.lines)-1])
	}
}

// checkBlankLine looks at a line below a key without a value, or inside a scalar.
func (s *scanner) checkBlankLine(line int) {
	if at := line + spacesAt(s.data, line); s.dialect == Settings && byteAt(s.data, at) == '\t' && at-line <= s.indent && s.firstOnLine(line) == '\n' {
		s.reject(at, "this line holds only a tab, which dsh rejects here; empty it")
	}
}

func (s *scanner) checkTabAfterBlockScalar() {
	if s.dialect == Settings || !isOneOf(s.firstOnLine(s.at), "#\n") {
		s.reject(s.at, tabIndents)
	}
}

// firstOnLine is a line's first byte after any blanks, or a line feed.
func (s *scanner) firstOnLine(line int) byte {
	return byteAt(bytes.TrimLeft(s.data[line:lineEnd(s.data, line)], " \t"), 0)
}
