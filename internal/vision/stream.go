package vision

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"
)

// usageWait is how long a stream may stay open after the end of its answer. The
// token counts come last, and some servers never hang up.
const usageWait = time.Second

// listener follows a stream as it is read. Either function may be nil.
type listener struct {
	progress func(raw string) // receives the text so far
	hangUp   func()           // makes the pending read fail
}

// isEventStream skips leading blanks, which gateways send to keep a connection
// open, and looks at how the body starts.
func isEventStream(r *bufio.Reader) bool {
	for {
		c, _, err := r.ReadRune()
		if err != nil {
			return false
		}
		if !strings.ContainsRune(" \t\r\n\ufeff", c) {
			_ = r.UnreadRune() // cannot fail right after ReadRune
			break
		}
	}
	start, _ := r.Peek(len("event:"))
	field, _, isField := strings.Cut(string(start), ":")
	return isField && (field == "" || field == "data" || field == "event" || field == "id" || field == "retry" || field == "error")
}

func (t *transcript) readEvents(r *bufio.Reader, l listener) error {
	var (
		e       event
		linger  *time.Timer
		written int
	)
	for !t.closed && t.complaint == nil {
		line, err := r.ReadBytes('\n')
		t.addLine(&e, line)
		if l.progress != nil && t.text.Len() > 0 && (t.closed || !holdsLine(r)) {
			l.progress(t.text.String())
		}
		if err != nil {
			t.endEvent(&e)
			if errors.Is(err, io.EOF) || linger != nil && !isTooLarge(err) {
				return nil
			}
			return err
		}
		switch {
		case linger == nil && t.stopReason != "" && l.hangUp != nil:
			linger = time.AfterFunc(usageWait, l.hangUp)
			defer linger.Stop()
		case linger != nil && t.text.Len() != written: // some relays announce the end in every chunk
			linger.Reset(usageWait)
		}
		written = t.text.Len()
	}
	return nil
}

// holdsLine reports whether r can give another line without waiting.
func holdsLine(r *bufio.Reader) bool {
	buffered, _ := r.Peek(r.Buffered())
	return bytes.IndexByte(buffered, '\n') >= 0
}

// event is the part of a server-sent event that is not taken in yet.
type event struct {
	data    []byte
	isError bool
}

// addLine takes each data line as soon as it completes a JSON document, since some
// servers leave out the blank line between events.
func (t *transcript) addLine(e *event, line []byte) {
	field, value, _ := bytes.Cut(bytes.TrimSpace(line), []byte(":"))
	switch value = bytes.TrimSpace(value); {
	case string(value) == "[DONE]":
		t.endEvent(e)
		t.finished, t.closed = true, true
	case string(field) == "event":
		e.isError = e.isError || string(value) == "error"
	case string(field) == "data" && !e.isError && t.add(value):
		e.data = nil
	case string(field) == "data":
		if e.data = append(e.data, value...); e.isError && json.Valid(value) {
			t.endEvent(e)
		}
	case string(field) == "error": // llama.cpp's own field, or plain text
		t.complaint = complaintOf(value)
	case bytes.HasPrefix(field, []byte("{")): // a bare error after the stream began
		t.add(line)
	case len(field) == 0 && len(line) > 0 && line[0] != ':':
		t.endEvent(e)
	}
}

func (t *transcript) endEvent(e *event) {
	t.add(e.data)
	if e.isError {
		t.complaint = cmp.Or(t.complaint, complaintOf(e.data))
	}
	*e = event{}
}
