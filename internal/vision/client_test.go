package vision

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dsh-vision/dsh-vision/internal/fakeendpoint"
)

func start(t *testing.T, e Endpoint) (*fakeendpoint.Server, *Client) {
	t.Helper()
	server := fakeendpoint.Start()
	t.Cleanup(server.Close)
	e.BaseURL = server.URL + e.BaseURL
	client, err := New(e, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return server, client
}

func blackImage(t *testing.T) Request {
	t.Helper()
	var data bytes.Buffer
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, 40, 30))); err != nil {
		t.Fatal(err)
	}
	return Request{Images: []Image{{"image/png", data.Bytes(), 40, 30}}, Question: "What is it?"}
}

func failureKind(err error) Kind {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Kind
	}
	return ""
}

func TestProtocolsStreamedAndNot(t *testing.T) {
	want := Reply{Text: "A black image of 40x30.", Usage: Usage{270, 9, 279}}
	for _, api := range []API{ChatCompletions, Responses, Messages} {
		server, client := start(t, Endpoint{API: api, Model: "sees" + dataMark})
		request := blackImage(t)
		request.Question = dataMark
		var shown []string
		for _, progress := range []func(string){nil, func(answer string) { shown = append(shown, answer) }} {
			request.Progress = progress
			if got, err := client.Ask(t.Context(), request); got != want || err != nil {
				t.Errorf("%s: got %+v, %v", api, got, err)
			}
		}
		if !strings.Contains(server.Drain()[1].Body, `"stream":true`) {
			t.Errorf("%s: no stream was asked for", api)
		}
		if len(shown) == 0 || slices.ContainsFunc(shown, func(s string) bool { return !strings.HasPrefix(want.Text, s) }) {
			t.Errorf("%s: progress was %q", api, shown)
		}
	}
}

func TestTextArrivesBeforeTheStreamEnds(t *testing.T) {
	server, client := start(t, Endpoint{API: ChatCompletions, Model: "m"})
	server.Script("m", fakeendpoint.Reply{Status: http.StatusOK, Body: chunks("Red") + `data: {"cho`, Hang: true})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := client.Ask(ctx, Request{Question: "?", Progress: func(string) { cancel() }})
	if failureKind(err) != Interrupted {
		t.Errorf("got %v", err)
	}
}

func TestAFinishedStreamNeedNotClose(t *testing.T) {
	const stop = `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}` + "\n\n"
	const usage = `data: {"choices":[],"usage":{"prompt_tokens":300}}` + "\n\n"
	server, client := start(t, Endpoint{API: ChatCompletions, Model: "m"})
	server.Script("m", fakeendpoint.Reply{Status: http.StatusOK, Body: chunks("Red.") + stop + usage, Hang: true})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	reply, err := client.Ask(ctx, Request{Question: "?"})
	if want := (Reply{Text: "Red.", Usage: Usage{Prompt: 300, Total: 300}}); reply != want || ctx.Err() != nil {
		t.Errorf("got %+v, %v, %v", reply, err, ctx.Err())
	}
}

func TestStreamingIsGivenUpWhereItIsRefused(t *testing.T) {
	server, client := start(t, Endpoint{API: ChatCompletions, Model: "m"})
	server.Script("m", fakeendpoint.Failure(400, "Unknown field stream_options"),
		fakeendpoint.Failure(400, "Your organization must be verified to stream this model"), fakeendpoint.Says("Red."))
	reply, err := client.Ask(t.Context(), Request{Question: "?", Progress: func(string) {}})
	if last := server.Drain()[2].Body; reply.Text != "Red." || !strings.HasSuffix(last, `"stream":false}`) {
		t.Errorf("got %+v, %v, after %s", reply, err, last)
	}
}

func TestRetriesWaitAsTold(t *testing.T) {
	limited := func(after string) fakeendpoint.Reply {
		return fakeendpoint.Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {after}}}
	}
	for _, c := range []struct {
		reply fakeendpoint.Reply
		want  []time.Duration
	}{
		{fakeendpoint.Failure(502, "Bad gateway"), []time.Duration{500 * time.Millisecond, time.Second}},
		{limited("7"), []time.Duration{7 * time.Second, 7 * time.Second}},
		{limited("Mon, 02 Jan 2006 15:04:05 GMT"), []time.Duration{time.Millisecond, time.Millisecond}},
		{limited("1e300"), nil},
		{fakeendpoint.Failure(501, "Not implemented"), nil},
		{fakeendpoint.Failure(400, "Bad request"), nil},
	} {
		server, client := start(t, Endpoint{API: ChatCompletions, Model: "m"})
		server.Script("m", c.reply)
		var waits []time.Duration
		client.sleep = func(_ context.Context, d time.Duration) error {
			waits = append(waits, d)
			return nil
		}
		if _, err := client.Ask(t.Context(), Request{}); err == nil || !slices.Equal(waits, c.want) {
			t.Errorf("%+v: waited %v, then %v", c.reply, waits, err)
		}
	}
}

func TestNothingFollowsARedirectToAnotherOrigin(t *testing.T) {
	other := fakeendpoint.Start()
	defer other.Close()
	for _, status := range []int{301, 302, 303, 307, 308} {
		server, client := start(t, Endpoint{API: Messages, Model: "m", Key: "sk-0123456789"})
		away := fakeendpoint.Reply{Status: status, Header: http.Header{"Location": {other.URL + "/v1/messages"}}}
		server.Script("m", away)
		server.Script("/v1/models", away)
		_, askErr := client.Ask(t.Context(), Request{})
		_, fetchErr := client.Fetch(t.Context(), "/v1/models", nil)
		if failureKind(askErr) != Redirect || fetchErr == nil || len(other.Drain()) > 0 {
			t.Errorf("%d: got %v and %v", status, askErr, fetchErr)
		}
	}
}

func TestErrorsHoldNoSecret(t *testing.T) {
	server, client := start(t, Endpoint{
		API: ChatCompletions, Model: "m", BaseURL: "/v1?token=query%2Fsecret", Key: "hunter",
		Header: http.Header{"X-Auth": {"Bearer header/secret"}},
	})
	server.Script("m", fakeendpoint.Reply{Status: 400, Body: `hunter hunter header\/secret query%2Fsecret ` + strings.Repeat("header/secret", 99)})
	_, echoed := client.Ask(t.Context(), Request{})
	server.Close()
	_, unreachable := client.Ask(t.Context(), Request{})
	if failureKind(echoed) != Rejected || failureKind(unreachable) != Network {
		t.Fatalf("got %v and %v", echoed, unreachable)
	}
	for _, part := range []string{"hunter", "header", "query"} {
		if text := echoed.Error() + unreachable.Error(); strings.Contains(text, part) {
			t.Errorf("%q is in %s", part, text)
		}
	}
}

func TestDummyKeyLeavesTheAnswerAlone(t *testing.T) {
	server, client := start(t, Endpoint{API: ChatCompletions, Model: "m", Key: "ollama", Header: http.Header{"X-Debug": {"1"}}})
	const answer = "It says: ollama exited with 1"
	server.Script("m", fakeendpoint.Says(answer))
	if reply, err := client.Ask(t.Context(), Request{}); reply.Text != answer {
		t.Errorf("got %q, %v", reply.Text, err)
	}
}
