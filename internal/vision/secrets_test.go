package vision

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestPartsOfSecretsAreHiddenInErrors(t *testing.T) {
	const key = "sk-SECRETabcdef0123456789xyz"
	s := secretsOf(Endpoint{Key: key, Header: http.Header{"Cookie": {"sid=cookievalue; csrf=x7k2q"}}}, &url.URL{})
	picture := strings.Repeat("iVBORw0KGgo/", 5)
	for text, want := range map[string]string{
		"bad key " + key[:len(key)-2] + "...":           "bad key [redacted]...",
		"bad key " + key[:8] + "***" + key[len(key)-9:]: "bad key [redacted]***[redacted]",
		"session cookievalue expired":                   "session [redacted] expired",
		"(x7k2q) expired":                               "([redacted]) expired",
		`{"url":"data:image\/png;base64,iVBOR\/w0"}`:    `{"url":"[redacted]"}`,
		"input='data:image/png;base64,iV...kSuQmCC'":    "input='[redacted]'",
		"data: " + picture + "== is bad":                "data: [redacted] is bad",
		"request 0123abcd0123abcd0123abcd0123abcd":      "request 0123abcd0123abcd0123abcd0123abcd",
	} {
		if got := s.hideInError(text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestAnAnswerKeepsWordsThatItSharesWithSecrets(t *testing.T) {
	s := secretsOf(Endpoint{Key: "sk-no-key-required", Header: http.Header{"Referer": {"https://github.com/a/b"}}}, &url.URL{})
	answer := "A login is required at https://github.com/c, as data:image/png;base64,iVBOR shows."
	if got := s.hideInAnswer(answer); got != answer {
		t.Errorf("got %q", got)
	}
}
