package vision

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

func limitReply(body io.Reader) io.Reader {
	return http.MaxBytesReader(nil, io.NopCloser(body), MaxReplyBytes)
}

func isTooLarge(err error) bool {
	_, ok := errors.AsType[*http.MaxBytesError](err)
	return ok
}

// readReply reads a body of any of the protocols, streamed or not. Neither the
// status nor the content type is believed before the body has been looked at.
func readReply(body io.Reader, status int, l listener) (Reply, *Error) {
	var (
		r    = bufio.NewReader(limitReply(body))
		t    transcript
		data []byte
		err  error
	)
	if isEventStream(r) {
		err = t.readEvents(r, l)
	} else if data, err = io.ReadAll(r); err == nil {
		if !t.add(data) {
			return Reply{}, unreadable(status, data)
		}
		t.finished = true
	}
	// A dropped connection leaves an answer that is cut off, but still an answer.
	dropped := errors.Is(err, io.ErrUnexpectedEOF) && t.text.Len() > 0
	switch {
	case err != nil && !dropped:
		return Reply{}, transportFailure(err)
	case t.complaint != nil:
		return Reply{}, t.complaint.classify(status)
	case status/100 != 2, data != nil && !t.recognised:
		return Reply{}, unreadable(status, data)
	}
	return t.reply()
}

// transcript gathers what a reply says, from one document or from many events.
type transcript struct {
	text       strings.Builder
	usage      Usage
	complaint  *complaint
	stopReason string
	declined   string // the model's own words for not answering
	reasoned   bool
	counted    bool // usage was stated, if only as zeros
	recognised bool // some document had the shape of a model's reply
	finished   bool // the end of the answer was announced
	closed     bool // nothing more will follow
}

// add takes in a document or an event, and reports whether it was a JSON object.
// The shape tells the protocol, so a gateway that answers in another is understood.
func (t *transcript) add(data []byte) bool {
	if !json.Valid(data) { // unlike gjson's check, this one bounds nesting
		return false
	}
	doc := gjson.ParseBytes(data)
	if doc.IsArray() { // Gemini wraps its errors in a list
		doc = doc.Get("0")
	}
	if !doc.IsObject() {
		return false
	}
	t.addDocument(doc)
	return true
}

func (t *transcript) addDocument(doc gjson.Result) {
	t.noteError(doc)
	t.noteUsage(doc.Get("usage"))
	switch kind := doc.Get("type").Str; {
	case doc.Get("choices").IsArray():
		t.addChoice(doc.Get("choices.0"))
	case doc.Get("output").IsArray(), doc.Get("object").Str == "response":
		t.addResponse(doc)
	case doc.Get("content").IsArray():
		t.setWhole(doc.Get("content"))
		t.noteStop(doc.Get("stop_reason"))
	case kind == "error" || doc.Get("object").Str == "error":
		t.complaint = cmp.Or(t.complaint, complaintIn(doc))
	case strings.HasPrefix(kind, "response."):
		t.addResponsesEvent(kind, doc)
	case kind != "":
		t.addMessagesEvent(kind, doc)
	default:
		return
	}
	t.recognised = true
}

func (t *transcript) addChoice(choice gjson.Result) {
	t.noteError(choice)
	t.noteStop(choice.Get("finish_reason"))
	message := choice.Get("delta")
	if delta := t.textOf(message.Get("content")); delta != "" {
		t.text.WriteString(delta)
	} else if whole := choice.Get("message"); whole.IsObject() {
		message, t.finished = whole, true
		t.setWhole(whole.Get("content"))
	}
	t.declined += message.Get("refusal").Str
	t.reasoned = t.reasoned || message.Get("reasoning_content").Str != "" || message.Get("reasoning").Str != ""
}

func (t *transcript) addResponse(response gjson.Result) {
	t.setWhole(response.Get("output"))
	switch status := response.Get("status").Str; status {
	case "incomplete":
		t.stopReason = cmp.Or(response.Get("incomplete_details.reason").Str, "length")
	case "failed", "cancelled":
		t.stopReason = status
	}
}

func (t *transcript) addResponsesEvent(kind string, event gjson.Result) {
	switch kind {
	case "response.output_text.delta":
		t.text.WriteString(event.Get("delta").Str)
	case "response.output_item.done":
		if text := t.textOf(event.Get("item")); t.text.Len() == 0 {
			t.text.WriteString(text)
		}
	case "response.completed", "response.incomplete", "response.failed":
		t.stopReason = strings.TrimPrefix(kind, "response.")
		response := event.Get("response")
		t.noteError(response)
		t.noteUsage(response.Get("usage"))
		t.addResponse(response)
		t.finished, t.closed = true, true
	}
}

func (t *transcript) addMessagesEvent(kind string, event gjson.Result) {
	switch kind {
	case "message_start":
		t.noteUsage(event.Get("message.usage"))
	case "content_block_start":
		t.text.WriteString(t.textOf(event.Get("content_block")))
	case "content_block_delta":
		t.text.WriteString(t.textOf(event.Get("delta")))
	case "message_delta":
		t.noteStop(event.Get("delta.stop_reason"))
	case "message_stop":
		t.finished, t.closed = true, true
	}
}

// setWhole replaces the deltas with the complete content, unless that is empty,
// as it can be at the end of a stream.
func (t *transcript) setWhole(content gjson.Result) {
	if text := t.textOf(content); text != "" {
		t.text.Reset()
		t.text.WriteString(text)
	}
}

// textOf joins the answer's text in a string, a part, or a list of parts.
func (t *transcript) textOf(content gjson.Result) string {
	if content.Type == gjson.String {
		return content.Str
	}
	var text strings.Builder
	for _, part := range content.Array() {
		parts := []gjson.Result{part}
		if part.Get("type").Str == "message" {
			parts = part.Get("content").Array()
		}
		for _, part := range parts {
			switch part.Get("type").Str {
			case "", "text", "text_delta", "output_text":
				text.WriteString(cmp.Or(part.Str, part.Get("text").Str))
			case "thinking", "thinking_delta", "redacted_thinking", "reasoning":
				t.reasoned = true
			case "refusal":
				t.declined = part.Get("refusal").Str
			}
		}
	}
	return text.String()
}

func (t *transcript) noteError(doc gjson.Result) {
	// Some gateways put an error with empty fields in every reply.
	if e := doc.Get("error"); e.Exists() {
		if c := complaintIn(e); c.message != "" && c.message != "0" {
			t.complaint = c
		}
	}
}

func (t *transcript) noteStop(reason gjson.Result) {
	if reason.Str != "" {
		t.stopReason, t.finished = reason.Str, true
	}
}

func (t *transcript) noteUsage(u gjson.Result) {
	if !u.IsObject() {
		return
	}
	t.counted = true
	input := u.Get("input_tokens").Int() + u.Get("cache_read_input_tokens").Int() + u.Get("cache_creation_input_tokens").Int()
	t.usage.Prompt = cmp.Or(u.Get("prompt_tokens").Int(), input, t.usage.Prompt)
	t.usage.Completion = cmp.Or(u.Get("completion_tokens").Int(), u.Get("output_tokens").Int(), t.usage.Completion)
	t.usage.Total = max(u.Get("total_tokens").Int(), t.usage.Prompt+t.usage.Completion)
}

func (t *transcript) reply() (Reply, *Error) {
	text, thought := withoutReasoning(t.text.String())
	var exhausted, filtered bool
	switch strings.ToLower(t.stopReason) {
	case "length", "max_tokens", "max_output_tokens", "model_context_window_exceeded", "incomplete":
		exhausted = true
	case "content_filter", "refusal", "sensitive":
		filtered = true
	case "error", "network_error", "insufficient_system_resource", "abort", "failed", "cancelled":
		return Reply{}, &Error{Kind: Server, Detail: fmt.Sprintf("the reply ended as %q", t.stopReason)}
	}
	switch {
	case isRefusal(text):
		return Reply{}, &Error{Kind: TextOnly, Detail: text}
	case text != "":
		return Reply{Text: text, Usage: t.usage, CutOff: exhausted || filtered || !t.finished, ZeroUsage: t.counted && t.usage == Usage{}}, nil
	case filtered || t.declined != "":
		return Reply{}, &Error{Kind: Filtered, Detail: t.declined}
	case exhausted:
		return Reply{}, &Error{Kind: CutOff}
	case thought || t.reasoned:
		return Reply{}, &Error{Kind: Empty, Detail: "it holds only reasoning"}
	}
	return Reply{}, &Error{Kind: Empty}
}
