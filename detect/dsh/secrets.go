package dsh

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// maskSecrets overwrites whatever may be a key: values that their place marks as
// secret, credentials in URLs, and anything shaped like a token, comments included.
// Without a tree it cannot tell places apart, and hides nearly every value.
func maskSecrets(data []byte, root *yamldoc.Node) []byte {
	m := masker{out: slices.Clone(data), names: map[int]bool{}}
	m.walk(root, false)
	for start := 0; start < len(data); {
		end := len(data)
		if i := bytes.IndexAny(data[start:], "\r\n"); i >= 0 {
			end = start + i
		}
		line := m.out[start:end]
		if root == nil {
			hideValue(line, isHarmlessKey)
		}
		if comment := commentStart(line); comment >= 0 {
			hideValue(line[comment:], func(key, value string) bool { return !marksSecret(key, value) })
		}
		m.hideWords(start, end)
		start = end + 1
	}
	return m.out
}

type masker struct {
	out   []byte
	names map[int]bool // where model ids start, which may look like tokens
}

func (m masker) walk(n *yamldoc.Node, secret bool) {
	if n == nil || !secret && n.Origin() != n {
		return // an alias is visited at its anchor
	}
	for _, pair := range n.Pairs {
		key := pair.Key.Text
		switch {
		case secret && !pair.Value.IsSet():
			m.walk(pair.Key, true) // `{Authorization:Bearer x}` is all key
		case !secret && (key == "id" || key == "model") && pair.Value.Is(yamldoc.String):
			m.names[pair.Value.Span.Start] = true
		}
		m.walk(pair.Value, secret || marksSecret(key, pair.Value.Text) && !isRoute(pair.Value))
	}
	for _, item := range n.Items {
		m.walk(item, secret)
	}
	if secret && n.Kind > yamldoc.Bool && n.Kind < yamldoc.List {
		hide(m.out[n.Span.Start:n.Span.End])
	}
}

// isRoute keeps a route readable that has a name such as "my-api-key".
func isRoute(n *yamldoc.Node) bool { return n.Get("models") != nil || n.Get("modelOverrides") != nil }

// marksSecret reports whether a key's name says that its value is a secret.
func marksSecret(key, value string) bool {
	key = strings.ToLower(key)
	if strings.HasSuffix(key, "keyenv") {
		return !IsVariableName(value)
	}
	if key == "env" || key == "args" || strings.HasPrefix(key, "x-") && value != "" {
		return true
	}
	for _, word := range []string{"key", "secret", "passw", "auth", "credential", "cookie", "header", "bearer", "signature"} {
		if strings.Contains(key, word) {
			return true
		}
	}
	return strings.Contains(key, "token") && !strings.Contains(key, "tokens")
}

// IsVariableName tells the name of a variable, which is safe to show, from a key
// pasted in its place.
func IsVariableName(name string) bool {
	for part := range strings.SplitSeq(name, "_") {
		digits := strings.ContainsFunc(part, unicode.IsDigit)
		if strings.Trim(part, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") != "" || len(part) > 16 || digits && len(part) > 7 {
			return false
		}
	}
	return true
}

// isHarmlessKey names the values that show even in a file that does not parse.
func isHarmlessKey(key, value string) bool {
	return !strings.ContainsAny(value, "{:") &&
		slices.Contains([]string{"id", "name", "api", "input", "inputModalities", "defaultInput", "contextWindow", "maxTokens", "provider", "model"}, key)
}

// hideValue hides what follows the first `key:` or `key=` of a line, unless keep
// accepts it. A line without a key is judged as a value with an empty key.
func hideValue(line []byte, keep func(key, value string) bool) {
	at := bytes.IndexAny(line, ":=")
	key := ""
	if words := bytes.Fields(line[:max(at, 0)]); len(words) > 0 {
		key = strings.Trim(string(words[len(words)-1]), `#{"'`)
	}
	value := bytes.Trim(line[at+1:], " \t-[]{},")
	if !keep(key, strings.Trim(string(value), `"'`)) {
		hide(value)
	}
}

func commentStart(line []byte) int {
	for i, b := range line {
		if b == '#' && (i == 0 || line[i-1] == ' ' || line[i-1] == '\t') {
			return i
		}
	}
	return -1
}

// hideWords hides the words of a line that look like secrets wherever they stand.
func (m masker) hideWords(start, end int) {
	afterBearer := false
	for start < end {
		size := bytes.IndexAny(m.out[start:end], " \t\"',[]{}")
		if size < 0 {
			size = end - start
		}
		if word := m.out[start : start+size]; size > 0 {
			isBearer := bytes.EqualFold(word, []byte("bearer"))
			switch {
			case afterBearer:
				hide(word)
			case bytes.Contains(word, []byte("://")):
				hideInURL(word)
			case !m.names[start] && !m.names[start-1]:
				hideTokens(word)
			}
			afterBearer = isBearer
		}
		start += size + 1
	}
}

func hideInURL(url []byte) {
	_, rest, _ := bytes.Cut(url, []byte("://"))
	if at := bytes.LastIndexByte(rest, '@'); at >= 0 {
		hide(rest[:at])
	}
	if _, query, ok := bytes.Cut(rest, []byte("?")); ok {
		for parameter := range bytes.SplitSeq(query, []byte("&")) {
			hide(parameter[bytes.IndexByte(parameter, '=')+1:])
		}
	}
	hideTokens(rest)
}

// hideTokens hides each run of token characters that has a vendor's prefix, or
// a long stretch that mixes letters and digits.
func hideTokens(word []byte) {
	isSeparator := func(r rune) bool {
		return r != '-' && r != '_' && (r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r))
	}
	for run := range bytes.FieldsFuncSeq(word, isSeparator) {
		secret := bytes.HasPrefix(run, []byte("sk-")) || bytes.HasPrefix(run, []byte("sk_")) ||
			len(run) == 36 && bytes.Count(run, []byte("-")) == 4 && len(bytes.Trim(run, "0123456789abcdefABCDEF-")) == 0
		for part := range bytes.FieldsFuncSeq(run, func(r rune) bool { return r == '-' || r == '_' }) {
			secret = secret || len(part) >= 16 && bytes.ContainsFunc(part, unicode.IsDigit) && bytes.ContainsFunc(part, unicode.IsLetter)
		}
		if secret {
			hide(run)
		}
	}
}

func hide(secret []byte) {
	for i, b := range secret {
		if b != '\n' && b != '\r' {
			secret[i] = '*'
		}
	}
}

// maskTokens is for a package.json, whose only secrets are in URLs and tokens.
func maskTokens(data []byte) []byte { return maskSecrets(data, &yamldoc.Node{}) }
