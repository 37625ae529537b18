package vision

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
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

// classify goes by the words first: refusals arrive as 200, 400, 404 and 500.
func (c *complaint) classify(status int) *Error {
	stated := status
	if status/100 == 2 {
		stated = c.status
	}
	return &Error{Kind: kindOf(c.message+" "+c.labels, stated), Status: status, Detail: c.message}
}

// unreadable classifies a body that is not a model's reply.
func unreadable(status int, body []byte) *Error {
	body = bytes.TrimSpace(body)
	success := status/100 == 2
	switch {
	case success && len(body) == 0:
		return &Error{Kind: Empty}
	case bytes.HasPrefix(body, []byte("<")):
		page := &Error{Kind: kindOf("", status), Status: status, Detail: "it sent a web page"}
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
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return &Error{Kind: TooLarge}
	}
	switch {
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

func kindOf(text string, status int) Kind {
	text = strings.ToLower(strings.NewReplacer("`", "", "'", "", `"`, "", `\`, "", "‘", "", "’", "").Replace(text))
	has := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(text, p) })
	}
	switch {
	// These say nothing about the model, whatever else the text mentions.
	case status == http.StatusUnauthorized:
		return Auth
	case status == http.StatusPaymentRequired,
		has("insufficient_quota", "insufficient balance", "insufficient_user_quota", "credit balance", "arrearage", "余额不足", "额度不足", "额度已用尽"):
		return Quota
	case status == http.StatusTooManyRequests:
		return RateLimit

	// Complaints about one image come before the refusals that they resemble.
	case status == http.StatusRequestEntityTooLarge, has(badImagePhrases()...):
		return BadImage
	// What an account may not do, or a model cannot make, is no refusal of input.
	case has(textOnlyPhrases()...) && !has("your plan", "your account", "your tier", "api key", "image generation", "image output"):
		return TextOnly

	case has("model_not_found", "model not found", "unknown model", "invalid model", "no such model", "not a valid model", "model not exist", "模型不存在", "无可用渠道"),
		has("model") && has("does not exist", "not found", "not_found_error") && !has("/chat/completions"):
		return NoModel
	case has("error code: 1010"): // Cloudflare turned the client away; the key was never read
		return Rejected
	case status == http.StatusForbidden, has("invalid_api_key", "invalid api key", "incorrect api key", "api key not valid", "authentication", "unauthorized"):
		return Auth
	case has("rate_limit", "rate limit"):
		return RateLimit
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed, has("unexpected endpoint"):
		return WrongURL
	case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout, has("overloaded", "server_error"):
		return Server
	}
	return Rejected
}

// textOnlyPhrases are how endpoints say that a model takes no images, in lower
// case and without quotation marks.
func textOnlyPhrases() []string {
	return []string{
		"image_url is only supported by certain models", // OpenAI
		"no endpoints found that support image input",   // OpenRouter
		"unknown variant image_url, expected text",      // DeepSeek
		"unexpected item type in content",               // DashScope
		"is not a multimodal model",                     // vLLM
		"image input is not supported",                  // llama.cpp
		"vision add-on is not loaded",                   // LM Studio
		"content.type 参数非法", "content.type参数非法",         // GLM
		"api 调用参数有误", "api调用参数有误", // GLM, older
		"only supports text input",
		"only text content type is supported",
		"does not support image",
		"does not support vision",
		"does not support multimodal",
	}
}

// badImagePhrases are complaints about an image's format, size or number.
func badImagePhrases() []string {
	return []string{
		"must be a base64 encoded image",                                // LM Studio, of WebP
		"failed to load image",                                          // llama.cpp
		"invalid image input", "image urls are not currently supported", // Ollama
		"must be larger than 10",                             // DashScope
		"图片输入格式",                                             // GLM
		"image dimensions exceed", "could not process image", // Anthropic
		"unsupported image", "too many images",
		"support image/", "support image format", "support image type", "support image size", "support image url",
		"support images larger", "support images smaller", "support images over", "support images of",
	}
}
