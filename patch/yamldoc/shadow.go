package yamldoc

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// shadow is the text that yaml.v3 gets in place of the file, since it rejects or
// misreads some of what dsh accepts. Each such character has a stand-in, and
// comments are left out, so lines and columns still lead back to the file.
type shadow struct {
	text    []byte
	lines   []int        // where each line starts in the file
	padded  map[int]bool // the offsets in the file before which a space was added
	swapped bool         // text holds stand-ins
	legacy  bool         // %YAML 1.1 is in force
}

// standInBase starts a private-use plane that mirrors the first 65,536 code points.
const standInBase = 0x100000

const standInBackslash = string(rune(standInBase + '\\'))

// put writes r in place of the character at hand.
func (s *scanner) put(r rune) {
	s.text, s.at = utf8.AppendRune(s.text, r), advance(s.data, s.at)
}

func (s *scanner) putStandIn(r rune) {
	s.put(standInBase + r)
	s.swapped = true
}

func (s *scanner) pad() { s.text, s.padded[s.at] = append(s.text, ' '), true }

// copyText writes scalar text up to end, on one line.
func (s *scanner) copyText(end int) {
	for s.at < end {
		safe := s.at
		for safe < end && s.data[safe] >= ' ' && s.data[safe] <= '~' && s.data[safe] != '?' {
			safe++
		}
		if s.text, s.at = append(s.text, s.data[s.at:safe]...), safe; safe == end {
			return
		}
		switch r, _ := utf8.DecodeRune(s.data[s.at:]); {
		case r == '?' && len(s.brackets) > 0, // ends a flow scalar, such as a URL with a query
			r == '\r', r == '\u0085', r == '\u2028', r == '\u2029', // line breaks to yaml.v3 alone
			r == '\ufeff', isUnprintable(r):
			s.putStandIn(r)
		default:
			s.put(r)
		}
	}
}

// copyEscape writes a backslash in double quotes, and what it escapes.
func (s *scanner) copyEscape() {
	switch next := byteAt(s.data, s.at+1); {
	case next == '/', next == 'u' && byteAt(s.data, s.at+2)|0x20 == 'd' && byteAt(s.data, s.at+3) > '7':
		s.putStandIn('\\') // JSON's escaped slash and surrogate pairs
	case next == '\\':
		s.copyText(s.at + 2)
	case next == '\'':
		s.reject(s.at, "an apostrophe takes no backslash")
		fallthrough
	default:
		s.put('\\')
	}
}

func isUnprintable(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r >= 0x7f && r <= 0x9f && r != 0x85 || r == 0xfffe || r == 0xffff
}

// restore takes the stand-ins back out of a scalar.
func restore(value string) string {
	if strings.Contains(value, standInBackslash) {
		value = unescape(value)
	}
	return strings.Map(func(r rune) rune {
		if r >= standInBase {
			return r - standInBase
		}
		return r
	}, value)
}

// unescape reads the escapes that copyEscape hid.
func unescape(value string) string {
	parts := strings.Split(value, standInBackslash)
	units := utf16.Encode([]rune(parts[0]))
	for _, part := range parts[1:] {
		if len(part) >= len("ud83d") && part[0] == 'u' {
			if unit, err := strconv.ParseUint(part[1:5], 16, 16); err == nil {
				units, part = append(units, uint16(unit)), part[5:]
			}
		}
		for _, r := range part {
			units = utf16.AppendRune(units, r)
		}
	}
	return string(utf16.Decode(units))
}
