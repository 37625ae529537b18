package vision

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const (
	redacted = "[redacted]"
	// shortestSecret is the length from which a value is hidden whatever it looks like.
	shortestSecret = 8
)

// secrets are the values sent with a request that must not come back in output.
type secrets struct {
	distinctive []string // longest first
	// ordinary values, such as the dummy key "ollama" or the header value "1",
	// also occur in honest text, which hiding them everywhere would corrupt.
	ordinary []string
}

func secretsOf(e Endpoint, base *url.URL) secrets {
	values := []string{e.Key}
	for _, lines := range e.Header {
		for _, line := range lines {
			values = append(values, line)
			if scheme, token, ok := strings.Cut(line, " "); ok && slices.Contains([]string{"bearer", "basic", "token"}, strings.ToLower(scheme)) {
				values = append(values, token)
			}
		}
	}
	for _, list := range base.Query() {
		values = append(values, list...)
	}
	if user := base.User; user != nil {
		password, _ := user.Password()
		values = append(values, cmp.Or(password, user.Username()),
			base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}

	var s secrets
	for _, v := range values {
		switch v = strings.TrimSpace(v); {
		case v == "":
		case isOrdinary(v):
			s.ordinary = append(s.ordinary, v)
		default:
			s.distinctive = append(s.distinctive, v, url.QueryEscape(v), strings.ReplaceAll(v, "/", `\/`))
		}
	}
	slices.SortFunc(s.distinctive, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	s.distinctive = slices.Compact(s.distinctive)
	return s
}

// isOrdinary reports whether v is a short word or number.
func isOrdinary(v string) bool {
	isWord := strings.Trim(strings.ToLower(v), "abcdefghijklmnopqrstuvwxyz") == ""
	isNumber := strings.Trim(v, "0123456789.") == ""
	return len(v) < shortestSecret/2 || len(v) < shortestSecret && (isWord || isNumber)
}

func (s secrets) hideInAnswer(text string) string {
	for _, v := range s.distinctive {
		text = strings.ReplaceAll(text, v, redacted)
	}
	return text
}

// hideInError also hides ordinary values, where they stand as words.
func (s secrets) hideInError(text string) string {
	text = s.hideInAnswer(text)
	for _, v := range s.ordinary {
		word := regexp.MustCompile(`(^|[^\w-])` + regexp.QuoteMeta(strings.ToValidUTF8(v, "\ufffd")) + `($|[^\w-])`)
		for range 2 { // two in a row share the character between them
			text = word.ReplaceAllString(text, "${1}"+redacted+"${2}")
		}
	}
	return text
}

// trimUnfinished hides the secrets in text, and removes an ending that is the
// first atLeast bytes, or more, of another.
func (s secrets) trimUnfinished(text string, atLeast int) string {
	text = s.hideInAnswer(text)
	held := 0
	for _, v := range s.distinctive {
		held = max(held, overhang(text, v))
	}
	if held < atLeast {
		return text
	}
	return text[:len(text)-held]
}
