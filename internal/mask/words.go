package mask

import (
	"bytes"
	"iter"
	"slices"
	"strings"
)

// words hides those that look like secrets wherever they stand.
func (m *masker) words(start, end int) {
	afterBearer := false
	for ; start < end; start++ {
		stop := min(wordEnd(m.data, start), end)
		if stop == start {
			continue
		}
		word := m.data[start:stop]
		if afterBearer && !slices.Contains([]string{"auth", "authentication", "token", "tokens"}, strings.Trim(string(word), ".,")) {
			m.hide(start, stop)
		}
		if bytes.IndexByte(word, '@') >= 0 || bytes.IndexByte(word, '?') >= 0 || bytes.IndexByte(word, '#') > 0 {
			m.url(start, stop)
		}
		isID := len(word) >= shortestToken && (m.ids[start] || m.ids[start-1])
		for from, run := range runs(word) {
			if hasVendorPrefix(run) && (!isID || len(run) > 20) || !isID && isToken(run) {
				m.hide(start+from, start+from+len(run))
			}
		}
		afterBearer, start = len(word) == len("bearer") && bytes.EqualFold(word, []byte("bearer")), stop
	}
}

// hideMixedWords is for a remark beside a key, where a shorter secret is likely.
func (m *masker) hideMixedWords(start, end int) {
	for from, run := range runs(m.data[start:end]) {
		if len(run) > 5 && bytes.ContainsAny(run, "0123456789") {
			m.hide(start+from, start+from+len(run))
		}
	}
}

func wordEnd(data []byte, at int) int {
	for at < len(data) && !isSpace(data[at]) && data[at] != '"' && data[at] != '\'' {
		at++
	}
	return at
}

// url hides the user info and the parameters in a word that is a URL.
func (m *masker) url(start, end int) {
	word := bytes.TrimRight(m.data[start:end], ",]}")
	end = start + len(word)
	scheme := max(bytes.Index(word, []byte("://")), bytes.Index(word, []byte(`:\/\/`)))
	host := len(word) - len(bytes.TrimLeft(word[scheme+1:], `/\`))
	// An `@` is also in package names, versions and model ids.
	if at := bytes.LastIndexByte(word, '@'); at > host && word[at-1] != '/' && (scheme >= 0 || isLogin(word[:at], word[at+1:])) {
		m.hide(start+host, start+at)
	}
	query := bytes.IndexAny(word[host:], "?#")
	if query < 0 || scheme < 0 && !bytes.Contains(word[host+query:], []byte("=")) {
		return
	}
	at, isFragment := start+host+query+1, word[host+query] == '#'
	for parameter := range bytes.SplitSeq(m.data[at:end], []byte("&")) {
		name, value, named := bytes.Cut(parameter, []byte("="))
		switch {
		case !named && isFragment, bytes.HasSuffix(name, []byte("version")) && len(value) <= len("2024-01-01-preview"):
		case len(bytes.Trim(value, "=")) == 0:
			m.hide(at, at+len(parameter))
		default:
			m.hide(at+len(name)+1, at+len(parameter))
		}
		at += len(parameter) + 1
	}
}

// isLogin recognises user:password@host without a scheme.
func isLogin(user, host []byte) bool {
	return bytes.Contains(user, []byte(":")) && (bytes.Contains(host, []byte(":")) || bytes.Contains(host, []byte(".")) && classOf(host[0]) == lower)
}

type class uint8

const (
	other class = iota
	joiner
	digit
	lower
	upper
)

func classOf(b byte) class {
	switch {
	case b >= 'a' && b <= 'z':
		return lower
	case b >= '0' && b <= '9':
		return digit
	case b >= 'A' && b <= 'Z':
		return upper
	case b == '-' || b == '_':
		return joiner
	}
	return other
}

// runs yields each stretch of the characters that tokens are made of, with its offset.
func runs(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for start := 0; start < len(text); start++ {
			end := start
			for end < len(text) && classOf(text[end]) != other {
				end++
			}
			if end > start && !yield(start, text[start:end]) {
				return
			}
			start = end
		}
	}
}

const shortestToken = 16

func hasVendorPrefix(run []byte) bool {
	return len(run) > 3 && (string(run[:3]) == "sk-" || string(run[:3]) == "sk_") || len(run) > 30 && string(run[:4]) == "AIza"
}

// isToken is true of a UUID, and of a run with a part that looks random.
func isToken(run []byte) bool {
	if len(run) < shortestToken {
		return false
	}
	if tail := run[max(len(run)-36, 0):]; len(tail) == 36 && bytes.Count(tail, []byte("-")) == 4 && len(bytes.Trim(tail, "0123456789abcdefABCDEF-")) == 0 {
		return true
	}
	for part := range bytes.FieldsFuncSeq(run, func(r rune) bool { return r == '-' || r == '_' }) {
		if isRandom(part) {
			return true
		}
	}
	return false
}

// isRandom tells a token from a long name in camel case, where kinds of character
// alternate far less often.
func isRandom(part []byte) bool {
	if len(part) < shortestToken {
		return false
	}
	var count [upper + 1]int
	digitRuns := 0
	for i, b := range part {
		if count[classOf(b)]++; classOf(b) == digit && (i == 0 || classOf(part[i-1]) != digit) {
			digitRuns++
		}
	}
	mixed := count[digit] > 0 && count[digit] < len(part)
	oneCase := count[lower] == 0 || count[upper] == 0
	return mixed && (oneCase || digitRuns > 1 || len(part) >= 28) || min(count[lower], count[upper]) > len(part)/4
}
