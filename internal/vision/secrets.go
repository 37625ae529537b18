package vision

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	redacted = "[redacted]"
	// shortestSecret is the length from which a value, or in an error any run of
	// one, is hidden whatever it looks like.
	shortestSecret = 8
	// shortestRunInAnswer is longer, since an answer shares words with a header or
	// with a dummy key such as "sk-no-key-required" by chance.
	shortestRunInAnswer = 12
)

// secrets are the values sent with a request that must not come back in output,
// whole or in part.
type secrets struct {
	inAnswer, inError []string
	// ordinary values, such as the dummy key "ollama" or the header value "1",
	// also occur in honest text, which hiding them everywhere would corrupt.
	ordinary []string
}

func secretsOf(e Endpoint, base *url.URL) secrets {
	var s secrets
	s.add(e.Key)
	for _, lines := range e.Header {
		for _, line := range lines {
			s.add(line)
			if scheme, token, ok := strings.Cut(line, " "); ok && slices.Contains([]string{"bearer", "basic", "token"}, strings.ToLower(scheme)) {
				s.add(token)
			}
		}
	}
	for _, values := range base.Query() {
		for _, value := range values {
			s.add(value)
		}
	}
	if user := base.User; user != nil {
		password, _ := user.Password()
		s.add(cmp.Or(password, user.Username()))
		s.add(base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password)))
	}
	return s
}

func (s *secrets) add(value string) {
	switch value = strings.TrimSpace(value); {
	case value == "":
		return
	case isOrdinary(value):
		s.ordinary = append(s.ordinary, value)
		return
	}
	for _, spelling := range slices.Compact([]string{value, url.QueryEscape(value), strings.ReplaceAll(value, "/", `\/`)}) {
		s.inAnswer = append(s.inAnswer, spelling)
		s.inError = append(s.inError, runs(spelling, min(shortestSecret, len(spelling)))...)
	}
	isSeparator := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_+", r)
	}
	for part := range strings.FieldsFuncSeq(value, isSeparator) {
		s.inAnswer = append(s.inAnswer, runs(part, shortestRunInAnswer)...)
		if !isOrdinary(part) { // such as a short cookie among others
			s.inError = append(s.inError, part)
		}
	}
}

// runs returns each run of n bytes in value. Together they cover any longer one.
func runs(value string, n int) []string {
	var all []string
	for ; len(value) >= n; value = value[1:] {
		all = append(all, value[:n])
	}
	return all
}

// isOrdinary reports whether v is a short word or number.
func isOrdinary(v string) bool {
	isWord := strings.Trim(strings.ToLower(v), "abcdefghijklmnopqrstuvwxyz") == ""
	isNumber := strings.Trim(v, "0123456789.") == ""
	return len(v) < shortestSecret/2 || len(v) < shortestSecret && (isWord || isNumber)
}

func (s secrets) hideInAnswer(text string) string { return maskOf(text, s.inAnswer).apply(text) }

// hideInError also hides ordinary values, where they stand as words, and what may
// be an echo of an image: a data URL, even one with its middle left out, or base64.
func (s secrets) hideInError(text string) string {
	text = text[:min(len(text), maxComplaintBytes)]
	m := maskOf(text, s.inError)
	encoded := regexp.MustCompile(`data:\S{0,40}?;base64,[\w+/=\\%.…-]*|[A-Za-z0-9+/\\]{40,}(?:(?:\.\.\.|…)[A-Za-z0-9+/\\]*)?=*`)
	for _, span := range encoded.FindAllStringIndex(text, -1) {
		m.cover(span[0], span[1])
	}
	text = m.apply(text)
	for _, v := range s.ordinary {
		word := regexp.MustCompile(`(^|[^\w-])` + regexp.QuoteMeta(strings.ToValidUTF8(v, "\ufffd")) + `($|[^\w-])`)
		for range 2 { // two in a row share the character between them
			text = word.ReplaceAllString(text, "${1}"+redacted+"${2}")
		}
	}
	return text
}

// trimUnfinished hides the secrets in an answer, and removes an ending of atLeast
// bytes, or more, that further text could make into another.
func (s secrets) trimUnfinished(text string, atLeast int) string {
	m, end := maskOf(text, s.inAnswer), len(text)
	for _, secret := range s.inAnswer {
		if n := overhang(text, secret); n >= atLeast {
			end = min(end, len(text)-n)
		}
	}
	return m.apply(text[:end])
}

// mask tells which bytes of a text to hide. Replacing one secret after another
// would leave the ends of those that overlap.
type mask []bool

func maskOf(text string, secrets []string) mask {
	m := make(mask, len(text))
	for _, secret := range secrets {
		for at := 0; ; at++ {
			skipped := strings.Index(text[at:], secret)
			if skipped < 0 {
				break
			}
			at += skipped
			m.cover(at, at+len(secret))
		}
	}
	return m
}

func (m mask) cover(start, end int) {
	for i := start; i < end; i++ {
		m[i] = true
	}
}

func (m mask) apply(text string) string {
	shown := make([]byte, 0, len(text))
	for i := range len(text) {
		if !m[i] {
			shown = append(shown, text[i])
		} else if i == 0 || !m[i-1] {
			shown = append(shown, redacted...)
		}
	}
	return string(shown)
}
