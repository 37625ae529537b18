package mask

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// line handles what no tree covers: a comment, or all of a line that did not parse.
func (m *masker) line(start, end int, parsed bool) {
	comment := start
	for comment < end && (m.data[comment] != '#' || comment > start && !isSpace(m.data[comment-1])) {
		comment++
	}
	hasCode := len(bytes.TrimSpace(m.data[start:comment])) > 0
	if hasCode {
		e := m.entry(start, start, comment)
		secret := m.within(e, true)
		if !parsed {
			m.unparsed(e, secret)
		}
		switch {
		case comment == end:
		case secret || m.block >= 0 && (e.value != "" || !isSpace(m.data[min(comment+1, end-1)])):
			m.hide(comment+1, end) // an older value, or the rest of this one
		case namesSecret(e.key):
			m.hideMixedWords(comment, end)
		}
	} else if comment < end {
		m.commentedOut(m.entry(start, comment, end))
	}
	m.assignments(comment, end)
	m.words(start, end)
}

// entry is a line read as `key: value`, either of which may be empty.
type entry struct {
	column     int
	key, value string
	start, end int  // of the value
	isName     bool // the user chose the key
}

func (m *masker) entry(line, start, end int) entry {
	content := bytes.TrimLeft(bytes.TrimPrefix(m.data[start:end], []byte("\ufeff")), " \t#-[{")
	e := entry{column: end - len(content) - line, start: end - len(content), end: end}
	e.isName = m.names[e.start]
	if colon := bytes.IndexFunc(content[:min(len(content), longestValue)], isColon); colon >= 0 {
		_, size := utf8.DecodeRune(content[colon:])
		key, spaced := strings.Trim(string(content[:colon]), `"' `), colon+size == len(content) || isSpace(content[colon+size])
		if !strings.ContainsFunc(key, isSeparator) && (spaced || isHarmlessKey(key) || namesSecret(key)) {
			e.key, content = key, bytes.TrimLeft(content[colon+size:], " \t")
		}
	}
	e.start = end - len(content)
	e.value = strings.Trim(string(content[:min(len(content), longestValue)]), "\"', \t")
	return e
}

// within reports whether an entry lies under a secret key, and notes it if it is one.
// A comment's own indentation says little about the live lines around it.
func (m *masker) within(e entry, live bool) bool {
	if m.block >= 0 && (e.column > m.block && (m.blockLive || !live) || !live && m.blockLive) {
		return true
	}
	opens := e.value == "" || strings.ContainsAny(e.value[:1], "|>{[&")
	if m.block = -1; !e.isName && (opens && namesSecret(e.key) || live && marksSecret(e.key, e.value)) {
		m.block, m.blockLive = e.column, live
		if e.value == "{}" { // only a comment that is indented as an entry can be one
			m.block, m.blockLive = e.column+len("# "), false
		}
	}
	return false
}

func (m *masker) unparsed(e entry, secret bool) {
	value := strings.Trim(e.value, "[]{}, ")
	switch {
	case value == "" && e.end-e.start < 20:
	case secret || strings.ContainsAny(value, "&{:=") || len(e.value) > 100:
		m.hide(e.start, e.end)
	case isHarmlessKey(e.key), e.key == "" && (value == "text" || value == "image"), e.key == "apiKeyEnv" && IsVariableName(value):
	default:
		m.hide(e.start, e.end)
	}
}

// commentedOut hides a comment that lies under a secret key.
func (m *masker) commentedOut(e entry) {
	if (e.key != "" || e.start < e.end) && m.within(e, false) { // an empty comment ends no block
		m.hide(e.start, e.end)
	}
}

// assignments hides the rest of the text after `name:`, `name=` or a flag that marks a secret.
func (m *masker) assignments(start, end int) {
	for at := start; at < end; {
		name := at
		for at < end {
			r, size := utf8.DecodeRune(m.data[at:end])
			if isSeparator(r) {
				break
			}
			at += size
		}
		key, rest := m.data[name:at], m.data[at:end]
		if len(key) > 0 {
			rest = bytes.TrimLeft(rest, "\"'\\ \t")
		}
		sign, size := utf8.DecodeRune(rest)
		switch {
		case len(key) == 0 || len(key) > 100:
		case bytes.HasPrefix(rest, []byte("://")):
			at = wordEnd(m.data[:end], at) // a URL has rules of its own
		case isColon(sign) || sign == '=':
			if value := bytes.TrimLeft(rest[size:], " \t"); assignsSecret(string(key), value) {
				m.hide(end-len(value), end)
				return
			}
		case key[0] == '-' && isSecretFlag(string(key)):
			m.hide(end-len(rest), end)
			return
		}
		_, size = utf8.DecodeRune(m.data[at:end])
		at += size
	}
}

func assignsSecret(key string, rest []byte) bool {
	if !marksSecret(key, "?") {
		return false
	}
	text := string(rest[:min(len(rest), longestValue)])
	first, _, _ := strings.Cut(text, " ")
	first = strings.Trim(first, `"',}`)
	isPointer := strings.HasPrefix(first, "https://") && strings.EqualFold(key, "key") // where to get one
	return marksSecret(key, first) && !isPointer && !isRemark(text)
}

// isRemark tells prose, as in `# key: ask your admin`, from a value. In doubt it is a value.
func isRemark(text string) bool {
	if text != "" && text[0] >= utf8.RuneSelf {
		for _, run := range runs([]byte(text)) {
			if len(run) > len("dsh") {
				return false
			}
		}
		return true
	}
	first, rest, _ := strings.Cut(strings.ToLower(text), " ")
	openers := []string{"ask", "get", "see", "set", "put", "read", "leave", "from", "in", "if", "not", "only", "the", "a", "an", "your"}
	return slices.Contains(openers, first) && strings.Contains(rest, " ") && !strings.ContainsAny(rest, ":=\"'0123456789")
}

// isSeparator is true of what cannot be part of a key's name.
func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' && r != '.' && r != '<'
}

func isColon(r rune) bool { return r == ':' || r == '：' }

func isSpace(b byte) bool { return b == ' ' || b == '\t' || b == '\r' || b == '\n' }
