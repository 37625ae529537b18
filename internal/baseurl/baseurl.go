// Package baseurl parses and compares the base URLs of model endpoints. A base
// URL may carry a key in its user info or query, so nothing here returns either
// as text.
package baseurl

import (
	"errors"
	"net/url"
	"strings"
)

// Parse accepts an absolute http or https URL. Its errors do not quote raw.
func Parse(raw string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(raw))
	switch {
	case err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "":
		u.Fragment, u.RawFragment = "", ""
		return u, nil
	case strings.HasPrefix(raw, "http://"), strings.HasPrefix(raw, "https://"):
		return nil, errors.New("the base URL is not a valid URL")
	default:
		return nil, errors.New("the base URL must start with http:// or https://")
	}
}

// Origin returns the scheme, host and port of u, spelled one way.
func Origin(u *url.URL) string {
	defaultPort := ":443"
	if u.Scheme == "http" {
		defaultPort = ":80"
	}
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}

// SameOrigin reports whether a and b are valid and share an origin.
func SameOrigin(a, b string) bool {
	ua, errA := Parse(a)
	ub, errB := Parse(b)
	return errA == nil && errB == nil && Origin(ua) == Origin(ub)
}

// Public returns u without its user info and query.
func Public(u *url.URL) string {
	return Origin(u) + u.EscapedPath()
}

// Display is Public for a URL that has not been parsed yet.
func Display(raw string) string {
	u, err := Parse(raw)
	if err != nil {
		return "(invalid URL)"
	}
	return Public(u)
}
