package yamldoc

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// yaml.v3 rejects or misreads some text that dsh accepts. It is therefore given
// a shadow of the file, in which each such character has a stand-in. One
// character replaces one, so lines and columns still match the file.

// standInBase starts a private-use plane that mirrors the first 65,536 code points.
const standInBase = 0x100000

const standInBackslash = standInBase + '\\'

// shadow returns the text for yaml.v3, and whether it holds stand-ins.
func shadow(text []byte, dialect Dialect) (out []byte, swapped bool) {
	out = make([]byte, 0, len(text)+16)
	for i := 0; i < len(text); {
		r, size := rune(text[i]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRune(text[i:])
		}
		switch {
		case r == '\\' && byteAt(text, i+1) == '\\':
			out, size = append(out, '\\'), 2
		case r == '\t' && separates(text, i):
			r = ' '
		case r == '\r' && byteAt(text, i+1) != '\n' && dialect == Patch:
			r = '\n'
		case needsStandIn(text, i, r):
			r, swapped = standInBase+r, true
		}
		out = utf8.AppendRune(out, r)
		i += size
	}
	return out, swapped
}

func needsStandIn(text []byte, i int, r rune) bool {
	switch r {
	case '?': // in a flow scalar, such as a URL with a query
		return !isBlank(byteAt(text, i+1)) || !startsValue(text, i)
	case ':': // at the start of a flow scalar
		return !isBlank(byteAt(text, i+1)) && !isOneOf(byteAt(text, i+1), ",]}") && isOneOf(previous(text, i), "[{,:")
	case '\\': // JSON's escaped slash and surrogate pairs
		next := text[i+1 : min(i+4, len(text))]
		return byteAt(next, 0) == '/' || len(next) == 3 && next[0] == 'u' && next[1]|0x20 == 'd' && next[2] > '7'
	case '\r':
		return byteAt(text, i+1) != '\n'
	case '\u0085', '\u2028', '\u2029', '\ufeff': // line breaks and a mark to yaml.v3 alone
		return true
	}
	return isUnprintable(r)
}

func isUnprintable(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r >= 0x7f && r <= 0x9f && r != 0x85 || r == 0xfffe || r == 0xffff
}

// separates reports whether the tab at i is spacing that yaml.v3 would take for
// indentation: on an otherwise empty line, before a comment, or after a dash.
func separates(text []byte, i int) bool {
	// A longer run of blanks is left alone, which keeps this linear.
	const reach = 256
	rest := bytes.TrimLeft(text[i:min(i+reach, len(text))], " \t")
	lead := bytes.TrimRight(text[max(0, i-reach):i], " \t")
	return len(rest) == 0 || isOneOf(rest[0], "\r\n#") ||
		bytes.HasSuffix(lead, []byte("-")) && isBlank(byteAt(lead, len(lead)-2))
}

// startsValue reports whether a node could start at i.
func startsValue(text []byte, i int) bool { return isOneOf(previous(text, i), "\x00\n[{,:-") }

// previous is the last byte before i that is no space or tab, or 0.
func previous(text []byte, i int) byte {
	lead := bytes.TrimRight(text[:i], " \t")
	return byteAt(lead, len(lead)-1)
}

func byteAt(text []byte, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func isOneOf(b byte, set string) bool { return strings.IndexByte(set, b) >= 0 }

func isBlank(b byte) bool { return isOneOf(b, " \t\r\n\x00") }

// restore takes the stand-ins back out of a scalar.
func restore(value string, doubleQuoted bool) string {
	if doubleQuoted && strings.ContainsRune(value, standInBackslash) {
		escapes := regexp.MustCompile(`(\x{10005c}(/|u[[:xdigit:]]{4}))+`)
		value = escapes.ReplaceAllStringFunc(value, func(run string) (plain string) {
			_ = json.Unmarshal([]byte(`"`+restore(run, false)+`"`), &plain) // the pattern admits only JSON's escapes
			return plain
		})
	}
	return strings.Map(func(r rune) rune {
		if r >= standInBase {
			return r - standInBase
		}
		return r
	}, value)
}

// plainAnchors renames the anchors and aliases whose names yaml.v3 rejects, such
// as `&gpt-4.1`, to names of the same length.
func plainAnchors(text []byte) []byte {
	names := map[string]string{}
	anchor := regexp.MustCompile(`(?m)((?:^|[:-]\s|[\[{,])\s*[&*])([\w-]*[^\s\w,\[\]{}-][^\s,\[\]{}]*)`)
	return anchor.ReplaceAllFunc(text, func(match []byte) []byte {
		parts := anchor.FindSubmatch(match)
		name := string(parts[2])
		if names[name] == "" {
			serial := strconv.FormatInt(int64(len(names)), 36)
			names[name] = strings.Repeat("_", max(utf8.RuneCountInString(name)-len(serial), 0)) + serial
		}
		return []byte(string(parts[1]) + names[name])
	})
}

// yamlVersion reads a %YAML directive, and rewrites it in the shadow to 1.1,
// the only version that yaml.v3 admits.
func yamlVersion(text []byte) string {
	for line := range bytes.Lines(text) {
		fields := bytes.Fields(line[:min(len(line), 80)])
		switch {
		case len(fields) > 1 && string(fields[0]) == "%YAML":
			version := string(fields[1])
			if version == "1.2" {
				copy(fields[1], "1.1")
			}
			return version
		case len(fields) > 0 && !isOneOf(fields[0][0], "#%"):
			return ""
		}
	}
	return ""
}
