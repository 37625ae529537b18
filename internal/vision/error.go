package vision

import (
	"fmt"
	"net/http"
	"strings"
	"time"
)

// Kind is a class of failure. Its value is the error code in JSON output.
type Kind string

// The classes of failure.
const (
	Auth        Kind = "auth"
	Quota       Kind = "quota"
	RateLimit   Kind = "rate-limit"
	WrongURL    Kind = "wrong-url"
	Redirect    Kind = "redirect"
	NoModel     Kind = "unknown-model"
	TextOnly    Kind = "text-only"      // the model takes no images at all
	BadImage    Kind = "image-rejected" // the model did not take this image
	Rejected    Kind = "rejected"       // any other complaint about the request
	Server      Kind = "server"
	Network     Kind = "network"
	Timeout     Kind = "timeout"
	Interrupted Kind = "interrupted"
	Empty       Kind = "empty-reply"
	CutOff      Kind = "cut-off" // the tokens ran out before the answer began
	Filtered    Kind = "filtered"
	TooLarge    Kind = "reply-too-large"
)

// Error is a failed call. Its text is one line, free of secrets.
type Error struct {
	Kind   Kind
	Status int    // the HTTP status, or zero
	URL    string // without user info and query
	Detail string // usually the endpoint's own words

	// DeniesImages tells that a rejection seems to say, in words that no known
	// endpoint uses, that the model takes no images.
	DeniesImages bool
	// BlamesFormat tells that the endpoint objects to the image as it is encoded.
	BlamesFormat bool

	model      string
	keySent    bool
	timeout    time.Duration
	retryAfter time.Duration
}

func (e *Error) Error() string {
	what, _ := e.explain()
	where := e.URL
	if e.Status != 0 {
		where = fmt.Sprintf("HTTP %d from %s", e.Status, e.URL)
	}
	return strings.TrimSuffix(fmt.Sprintf("%s (%s): %s", what, where, e.Detail), ": ")
}

// Hint is a sentence that says what to do about the failure.
func (e *Error) Hint() string {
	_, hint := e.explain()
	if hint == "" {
		return ""
	}
	return strings.ToUpper(hint[:1]) + hint[1:] + "."
}

func (e *Error) explain() (what, hint string) {
	switch e.Kind {
	case Auth:
		if !e.keySent {
			return "the endpoint wants an API key, and none was sent", "name the variable that holds it with --api-key-env, or with the route's apiKeyEnv"
		}
		return "the endpoint refused the API key", "check that the key is current, belongs to this endpoint and may use this model"
	case Quota:
		return "the account's quota or balance is used up", "top it up, or use another model"
	case RateLimit:
		if e.retryAfter >= time.Second {
			return "the endpoint's rate limit was reached", "try again in " + e.retryAfter.Round(time.Second).String()
		}
		return "the endpoint's rate limit was reached", "try again later"
	case WrongURL:
		return "no model API answers at this URL", "check the base URL; most end in /v1"
	case Redirect:
		return "the endpoint redirects elsewhere, and nothing was sent there", "if you trust that address, make it the base URL"
	case NoModel:
		return fmt.Sprintf("the endpoint does not serve the model %q", e.model), "check the model id against the provider's list"
	case TextOnly:
		return fmt.Sprintf("the model %q does not take images", e.model), "choose a vision model; `dsh-vision doctor` shows which of yours see"
	case BadImage:
		return "the endpoint could not use the image", "try a smaller PNG or JPEG, or fewer images"
	case Server:
		return "the endpoint failed", "try again later, or look at the server's log"
	case Network:
		return "the connection failed", "check the base URL, that the server runs, and HTTPS_PROXY if you need a proxy"
	case Timeout:
		return "timed out after " + e.timeout.String(), "a model that is still loading needs a longer --timeout"
	case Interrupted:
		return "interrupted", ""
	case Empty:
		return "the reply is empty", "try again, or use another model"
	case CutOff:
		return "the reply was cut off by the token limit before the answer began", "a reasoning model needs more room: raise --max-tokens"
	case Filtered:
		return "the model or a content filter declined to answer", "reword the question, or use another model"
	case TooLarge:
		return fmt.Sprintf("the reply is larger than %d MiB", MaxReplyBytes>>20), "check that the base URL is a model API"
	default:
		return "the endpoint rejected the request", "check the model id, and add any header that it needs with --header"
	}
}

// passing reports whether the same request may succeed a moment later.
func (e *Error) passing() bool {
	return e.Kind == RateLimit || e.Kind == Server && e.Status != http.StatusNotImplemented
}

// excerpt makes one short line of a server's text.
func excerpt(text string) string {
	const maxRunes = 240
	line := strings.Join(strings.Fields(fmt.Sprintf("%.*s", 4*maxRunes, text)), " ")
	if short := fmt.Sprintf("%.*s", maxRunes, line); short != line {
		return short + "…"
	}
	return line
}
