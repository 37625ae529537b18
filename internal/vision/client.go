package vision

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/dsh-vision/dsh-vision/internal/baseurl"
)

const (
	maxRetries    = 2
	firstBackoff  = 500 * time.Millisecond
	maxRetryAfter = time.Minute
	maxRedirects  = 5
)

// Options tune a Client. The zero value is usable.
type Options struct {
	// Timeout bounds one call, retries included. Zero means DefaultTimeout.
	Timeout time.Duration
	// Version is the product's version, for the User-Agent header.
	Version string
}

// Client talks to one endpoint. It is safe for concurrent use.
type Client struct {
	endpoint Endpoint
	base     *url.URL
	basePath string
	header   http.Header
	secrets  secrets
	timeout  time.Duration
	http     *http.Client
	sleep    func(context.Context, time.Duration) error
}

// New checks e and returns a client for it, without using the network.
func New(e Endpoint, opts Options) (*Client, error) {
	if err := e.Check(); err != nil {
		return nil, err
	}
	base, _ := baseurl.Parse(e.BaseURL)
	e.Key = strings.TrimSpace(e.Key)
	return &Client{
		endpoint: e,
		base:     base,
		basePath: basePath(base, e),
		header:   requestHeader(e, opts.Version),
		secrets:  secretsOf(e, base),
		timeout:  cmp.Or(opts.Timeout, DefaultTimeout),
		// The default transport honours proxy variables and races IPv4 against IPv6.
		http:  &http.Client{CheckRedirect: stayOnOrigin},
		sleep: sleep,
	}, nil
}

func requestHeader(e Endpoint, version string) http.Header {
	h := http.Header{}
	h.Set("Content-Type", "application/json")
	h.Set("User-Agent", strings.TrimSuffix("dsh-vision/"+version, "/"))
	if e.API == Messages {
		h.Set("Anthropic-Version", "2023-06-01")
	}
	switch {
	case e.Key == "":
	case e.API == Messages:
		h.Set("X-Api-Key", e.Key)
	default:
		h.Set("Authorization", "Bearer "+e.Key)
	}
	maps.Copy(h, e.Header)
	return h
}

// stayOnOrigin follows only redirects that repeat the request on its own
// origin. Dropping the key would not be enough: the images are private too.
func stayOnOrigin(next *http.Request, via []*http.Request) error {
	first := via[0]
	if len(via) > maxRedirects || next.Method != first.Method || baseurl.Origin(next.URL) != baseurl.Origin(first.URL) {
		return http.ErrUseLastResponse
	}
	return nil
}

// Origin returns the only origin that the client contacts.
func (c *Client) Origin() string { return baseurl.Origin(c.base) }

// BasePath returns the path under which the API lives, such as /v1.
func (c *Client) BasePath() string { return c.basePath }

// Timeout returns the time that one call may take.
func (c *Client) Timeout() time.Duration { return c.timeout }

// Ask returns the model's answer. A failure is an *Error.
func (c *Client) Ask(ctx context.Context, r Request) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	path := c.basePath + c.endpoint.API.operation()
	d := newDialect(c.endpoint.API, r)
	for retries := 0; ; {
		reply, failure := c.attempt(ctx, path, r, d)
		if failure == nil {
			return reply, nil
		}
		if (failure.Kind == Rejected || failure.Kind == Server) && d.adapt(failure.Detail) {
			continue
		}
		wait := cmp.Or(failure.retryAfter, firstBackoff<<retries)
		deadline, _ := ctx.Deadline()
		if !failure.passing() || retries == maxRetries || wait > min(maxRetryAfter, time.Until(deadline)) {
			return Reply{}, c.publish(failure, path)
		}
		retries++
		if err := c.sleep(ctx, wait); err != nil {
			return Reply{}, c.publish(transportFailure(err), path)
		}
	}
}

func (c *Client) attempt(ctx context.Context, path string, r Request, d dialect) (Reply, *Error) {
	body, err := requestBody(c.endpoint, r, d)
	if err != nil {
		return Reply{}, &Error{Kind: Rejected, Detail: err.Error()}
	}
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	resp, err := c.send(ctx, path, body)
	if err != nil {
		return Reply{}, transportFailure(err)
	}
	defer resp.Body.Close()
	if target, err := resp.Location(); err == nil && resp.StatusCode/100 == 3 {
		return Reply{}, &Error{Kind: Redirect, Status: resp.StatusCode, Detail: baseurl.Public(target)}
	}
	l := listener{hangUp: hangUp}
	if r.Progress != nil {
		l.progress = func(raw string) { r.Progress(settled(raw, c.secrets)) }
	}
	reply, failure := readReply(resp.Body, resp.StatusCode, l)
	if failure != nil {
		failure.retryAfter = retryAfter(resp.Header.Get("Retry-After"))
		return Reply{}, failure
	}
	if reply.CutOff {
		reply.Text = c.secrets.trimUnfinished(reply.Text, shortestSecret)
	} else {
		reply.Text = c.secrets.hideInAnswer(reply.Text)
	}
	return reply, nil
}

// Fetch returns the JSON at path on the endpoint's origin, by POST if there is
// a body. It does not retry, and its result is not redacted: it is for reading
// capabilities, never for showing.
func (c *Client) Fetch(ctx context.Context, path string, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	resp, err := c.send(ctx, path, body)
	if err != nil {
		return nil, c.publish(transportFailure(err), path)
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(limitReply(resp.Body))
	if err != nil {
		return nil, c.publish(transportFailure(err), path)
	}
	if resp.StatusCode != http.StatusOK || !json.Valid(data) {
		return nil, c.publish(unreadable(resp.StatusCode, data), path)
	}
	return data, nil
}

// send requests path, which may end in a query, keeping the base URL's own.
func (c *Client) send(ctx context.Context, path string, body []byte) (*http.Response, error) {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	req, err := http.NewRequestWithContext(ctx, method, c.Origin()+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.URL.User = c.base.User
	req.URL.RawQuery = strings.Trim(c.base.RawQuery+"&"+req.URL.RawQuery, "&")
	req.Header = c.header.Clone()
	req.Host = cmp.Or(c.header.Get("Host"), req.Host)
	return c.http.Do(req)
}

// Quote makes one short line of the endpoint's words, free of secrets and image data.
func (c *Client) Quote(text string) string { return excerpt(c.secrets.hideInError(text)) }

// publish completes a failure and makes it safe to show.
func (c *Client) publish(e *Error, path string) *Error {
	e.URL = c.secrets.hideInAnswer(c.Origin() + path)
	e.Detail = c.Quote(e.Detail)
	e.model, e.timeout = c.endpoint.Model, c.timeout
	e.keySent = c.header.Get("Authorization") != "" || c.header.Get("X-Api-Key") != ""
	return e
}

// retryAfter reads the header in either form; zero means that it gave no delay.
func retryAfter(value string) time.Duration {
	const day = 24 * 60 * 60
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return max(time.Duration(min(seconds, day)*float64(time.Second)), time.Millisecond)
	}
	if when, err := http.ParseTime(value); err == nil {
		return max(time.Until(when), time.Millisecond)
	}
	return 0
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
