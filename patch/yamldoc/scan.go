package yamldoc

import (
	"bytes"

	"github.com/dsh-vision/dsh-vision/patch"
)

// token is as much as the scanner needs to know of what it has passed.
type token uint8

const (
	noToken token = iota
	dashToken
	colonToken
	openToken // an opening bracket, a comma, an anchor or a tag
	plainToken
	closedToken // quotes, a closing bracket or an alias
	blockToken
)

type bracket struct{ isMap, isValue bool }

// scanner writes a file's shadow. It tells comments, scalars and indicators
// apart, and leaves the grammar to yaml.v3.
type scanner struct {
	shadow
	file    *patch.File
	data    []byte
	dialect Dialect

	at       int
	last     token
	lastLine int       // the count of lines at the last token's end
	ended    bool      // a comment follows the last token
	inValue  bool      // the last token is a mapping's value, or part of one
	node     int       // where the block node at hand starts, or -1
	indent   int       // the column of the last block key or dash, or -1
	brackets []bracket // the open ones
	values   int       // nearly as many as yaml.v3 will build

	fault *patch.SyntaxError // the first that yaml.v3 would miss
}

func scan(f *patch.File, dialect Dialect) *scanner {
	s := &scanner{file: f, data: f.Data, dialect: dialect, at: f.Start(), node: -1, indent: -1}
	s.text, s.lines, s.padded = make([]byte, 0, len(f.Data)+1), []int{s.at}, map[int]bool{}
	for s.at < len(s.data) && s.values <= MaxValues && len(s.brackets) <= MaxDepth {
		switch c := s.data[s.at]; {
		case c == ' ' || c == '\t':
			s.text, s.at = append(s.text, ' '), s.at+1
		case s.breakAt(s.at) > 0:
			s.newline()
		case c == '#':
			s.comment()
		case c == '%' && s.last == noToken && s.column() == 0:
			s.directive()
		default:
			s.checkToken()
			s.last, s.lastLine, s.ended = s.token(c), len(s.lines), false
		}
	}
	s.checkEnd()
	if byteAt(s.text, len(s.text)-1) != '\n' { // dsh ends a block scalar with one in any case
		s.text = append(s.text, '\n')
	}
	return s
}

func (s *scanner) token(c byte) token {
	inFlow, alone := len(s.brackets) > 0, isBlank(byteAt(s.data, s.at+1))
	if s.node < 0 {
		s.node = s.at
	}
	switch {
	case c == ':' && (alone || inFlow && (s.last == closedToken || isFlowIndicator(byteAt(s.data, s.at+1)))):
		return s.colon()
	case c == '[' || c == '{' || inFlow && isFlowIndicator(c):
		if inFlow || !s.continuesPlain() {
			return s.bracket(c)
		}
	case s.column() == 0 && isDocumentMarker(s.data, s.at):
		s.copyText(s.at + len("---"))
		s.node, s.indent = -1, -1
		return openToken
	case s.continuesPlain():
	case (c == '-' || c == '?') && alone:
		s.enter(s.at)
		s.put(rune(c))
		s.node, s.values = -1, s.values+1
		return dashToken
	case c == '&' || c == '*' || c == '!':
		return s.property(c)
	case c == '"' || c == '\'':
		s.quoted(c)
		return closedToken
	case (c == '|' || c == '>') && !inFlow:
		s.blockScalar()
		return blockToken
	}
	s.plain()
	return plainToken
}

func (s *scanner) column() int { return s.at - s.lines[len(s.lines)-1] }

// breakAt is the size of the line break at i, or 0. To npm's yaml, a lone CR is none.
func (s *scanner) breakAt(i int) int {
	switch c := s.data[i]; {
	case c == '\r' && i+1 < len(s.data) && s.data[i+1] == '\n':
		return 2
	case c == '\n', c == '\r' && s.dialect == Patch:
		return 1
	}
	return 0
}

func (s *scanner) lineEnd() int {
	end := lineEnd(s.data, s.at)
	for end < len(s.data) && s.breakAt(end) == 0 {
		end = lineEnd(s.data, end+1)
	}
	return end
}

func (s *scanner) newline() {
	s.at += s.breakAt(s.at)
	s.text, s.lines = append(s.text, '\n'), append(s.lines, s.at)
	if len(s.brackets) == 0 {
		s.node = -1
	}
}

// comment keeps the `#` only where it ends a scalar: yaml.v3 is slow with comments.
func (s *scanner) comment() {
	s.checkComment()
	if !s.ended && (s.last == plainToken || s.last == blockToken) {
		s.text = append(s.text, '#')
	}
	s.at, s.ended = s.lineEnd(), true
}

// directive gives yaml.v3 the only version that it admits, and no unknown directive.
func (s *scanner) directive() {
	end := s.lineEnd()
	switch fields := bytes.Fields(s.data[s.at:min(end, s.at+80)]); string(fields[0]) {
	case "%YAML":
		if len(fields) < 2 || string(fields[1]) != "1.1" && string(fields[1]) != "1.2" {
			s.reject(s.at, "the YAML version must be 1.1 or 1.2")
		} else {
			s.legacy = string(fields[1]) == "1.1" && s.dialect == Settings
		}
		s.text = append(s.text, "%YAML 1.1"...)
	case "%TAG":
		s.copyText(end)
		s.values += MaxValues / 100 // yaml.v3 compares each with all before it
	}
	s.at = end
}

// enter notes that a block key or dash starts at the given offset.
func (s *scanner) enter(start int) {
	if line := s.lines[len(s.lines)-1]; len(s.brackets) == 0 && start >= line {
		s.checkEntry(line, start)
		s.indent = start - line
	}
}

func (s *scanner) colon() token {
	s.enter(s.node)
	s.put(':')
	// yaml.v3 reads on through `{input:[text]}` and `{off:, on: x}` without a space.
	if next := byteAt(s.data, s.at); next == '\r' && s.breakAt(s.at) == 0 || isFlowIndicator(next) && s.last != closedToken {
		s.pad()
	}
	if !s.inBraces() {
		s.values += 2
	}
	s.inValue = true
	return colonToken
}

func (s *scanner) bracket(c byte) token {
	s.put(rune(c))
	switch c {
	case ']', '}':
		innermost := len(s.brackets) - 1
		s.brackets, s.inValue = s.brackets[:innermost], s.brackets[innermost].isValue
		return closedToken
	case '[', '{':
		s.brackets = append(s.brackets, bracket{isMap: c == '{', isValue: s.inValue})
	}
	if s.values, s.inValue = s.values+1, false; s.inBraces() {
		s.values++
	}
	return openToken
}

func (s *scanner) inBraces() bool { return len(s.brackets) > 0 && s.brackets[len(s.brackets)-1].isMap }

// property writes a tag as it is. Of an anchor or alias it keeps only the length,
// since yaml.v3 rejects names such as `gpt-4.1`.
func (s *scanner) property(c byte) token {
	end := wordEnd(s.data, s.at)
	if c == '!' {
		if s.copyText(end); isFlowIndicator(byteAt(s.data, end)) {
			s.pad() // yaml.v3 would take it into the tag
		}
		return openToken
	}
	for s.put(rune(c)); s.at < end; {
		s.put('a')
	}
	if c == '*' {
		return closedToken
	}
	return openToken
}

func (s *scanner) continuesPlain() bool {
	return s.last == plainToken && !s.ended && (len(s.brackets) > 0 || s.column() > s.indent)
}

// plain writes one line of a plain scalar.
func (s *scanner) plain() {
	inFlow, end := len(s.brackets) > 0, s.at+1
	for ; end < len(s.data); end++ {
		if c := s.data[end]; c < ' ' && s.breakAt(end) > 0 || c == '#' && isBlank(s.data[end-1]) || inFlow && isFlowIndicator(c) ||
			c == ':' && (isBlank(byteAt(s.data, end+1)) || inFlow && isFlowIndicator(byteAt(s.data, end+1))) {
			break
		}
	}
	if s.data[s.at] == ':' {
		s.putStandIn(':')
	}
	s.copyText(end)
}

func (s *scanner) quoted(quote byte) {
	for end := quoteEnd(s.data, s.at); s.at < end; {
		run := s.at
		for run < end && s.breakAt(run) == 0 && (s.data[run] != '\\' || quote != '"') {
			run++
		}
		switch s.copyText(run); {
		case run == end:
		case s.data[run] == '\\':
			s.copyEscape()
		default:
			s.newline()
			s.checkContinuation(s.at, false)
		}
	}
}

// blockScalar writes the header, and each line that is blank or indented as the first.
func (s *scanner) blockScalar() {
	least, known := max(s.indent+1, 1), false
	for s.put(rune(s.data[s.at])); isOneOf(byteAt(s.data, s.at), "+-123456789"); s.put(rune(s.data[s.at])) {
		if digit := s.data[s.at]; digit > '0' {
			least, known = max(s.indent, 0)+int(digit-'0'), true
		}
	}
	for s.copyText(s.lineEnd()); s.at < len(s.data); s.copyText(s.lineEnd()) {
		s.newline()
		switch spaces := spacesAt(s.data, s.at); {
		case s.at+spaces == len(s.data) || s.breakAt(s.at+spaces) > 0:
		case spaces < least:
			if s.data[s.at+spaces] == '\t' {
				s.checkTabAfterBlockScalar()
				s.text, s.at = append(s.text, '#'), s.lineEnd() // ends the scalar, as the tab does
			}
			return
		case !known:
			least, known = spaces, true
		}
	}
}
