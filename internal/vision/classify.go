package vision

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"
)

// maxComplaintBytes is how much of a plain body is searched for a cause.
const maxComplaintBytes = 64 << 10

// complaint is an error that a reply's body reports.
type complaint struct {
	message string
	labels  string // its code and type
	status  int    // the HTTP status that it states, if any
}

// complaintOf reads an error given as JSON or as plain text.
func complaintOf(body []byte) *complaint {
	if json.Valid(body) {
		return complaintIn(gjson.ParseBytes(body))
	}
	return &complaint{message: string(body[:min(len(body), maxComplaintBytes)])}
}

// complaintIn reads an error given as a string or as an object.
func complaintIn(e gjson.Result) *complaint {
	c := &complaint{
		message: cmp.Or(e.Str, e.Get("message").Str, e.Get("msg").Str, e.Get("detail").Str,
			e.Get("base_resp.status_msg").Str, e.Get("detail.0.msg").Str),
		labels: e.Get("code").String() + " " + e.Get("type").String(),
	}
	if c.message == "" { // show the code, but no unknown field: one may echo the request
		c.message = strings.TrimSpace(c.labels)
	}
	if upstream := e.Get("metadata.raw").Str; upstream != "" { // OpenRouter quotes its provider here
		c.message += ": " + upstream
	}
	if code := int(e.Get("code").Int()); code >= 400 && code < 600 {
		c.status = code
	}
	return c
}

// classify weighs the words with the status: refusals arrive as 200, 400, 404 and 500.
func (c *complaint) classify(status int) *Error {
	stated := status
	if status/100 == 2 || deniesAccess(c.status) { // a relay quotes the status that it got
		stated = c.status
	}
	w := wordsOf(c.message + " " + c.labels)
	e := &Error{Kind: w.kind(stated), Status: status, Detail: c.message}
	e.DeniesImages = e.Kind == Rejected && w.mayJudgeModel(stated) && w.denyImages()
	e.BlamesFormat = e.Kind == BadImage || (e.Kind == Rejected || e.Kind == Server) && mayJudgeImage(stated) && w.blameFormat()
	return e
}

// unreadable classifies a body that is not a model's reply.
func unreadable(status int, body []byte) *Error {
	body = bytes.TrimSpace(body)
	success := status/100 == 2
	switch {
	case success && len(body) == 0:
		return &Error{Kind: Empty}
	case bytes.HasPrefix(body, []byte("<")):
		page := &Error{Kind: words("").kind(status), Status: status, Detail: "it sent a web page"}
		if success {
			page.Kind = WrongURL
		}
		return page
	}
	e := complaintOf(body).classify(status)
	if success && e.Kind == Rejected {
		e.Kind, e.Detail = WrongURL, cmp.Or(e.Detail, "it sent something other than a model's reply")
	}
	return e
}

func transportFailure(err error) *Error {
	switch {
	case isTooLarge(err):
		return &Error{Kind: TooLarge}
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{Kind: Timeout}
	case errors.Is(err, context.Canceled):
		return &Error{Kind: Interrupted}
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return &Error{Kind: Network, Detail: err.Error()}
}
