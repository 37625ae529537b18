package vision

import (
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tidwall/gjson"
)

func chunks(contents ...string) string {
	var stream strings.Builder
	for _, content := range contents {
		stream.WriteString(`data: {"choices":[{"delta":{"content":` + string(gjson.AppendJSONString(nil, content)) + "}}]}\n\n")
	}
	return stream.String()
}

const done = "data: [DONE]\n\n"

type replyCase struct {
	body string
	want string // the answer, with … if it is cut off, or ! and the kind of failure
}

func replyCases() []replyCase {
	return []replyCase{
		{"\ufeff\n\n" + `{"choices":[{"message":{"content":" Red. "}}]}`, "Red."},
		{strings.ReplaceAll(chunks("Re", "d.")+done, "\n", "\r\n"), "Red."},
		{"data: {\"choices\":\ndata: [{\"delta\":{\"content\":\"Red.\"}}]}\n\n" + done, "Red."},
		{chunks("Re", "d.") + `data: {"choices":[{"message":{"content":"Red."}}]}`, "Red."},
		{chunks("Red") + `data: {"choices":[{"delta":{"cont`, "Red…"},
		{chunks("Red") + `data: {"error":{"message":"overloaded"}}`, "!server"},
		{chunks("Red") + `{"error":"gone"}`, "!rejected"},
		{`error: {"code":500,"message":"image input is not supported"}`, "!text-only"},
		{"error: model not found", "!unknown-model"},
		{": ping\n\n", "!empty-reply"},
		{chunks("Red") + "event: error\n" + `data: {"message":"died","code":500}` + "\n\n" + done, "!server"},
		{chunks("Red") + "event: error\n: ping\ndata: rate limit\n" + done, "!rate-limit"},
		{chunks("Red") + "event: error\n\n" + done, "!rejected"},
		{"event: error\ndata: overloaded", "!server"},
		{"event: error\n" + `data: {"message":"This model does not support image","code":400}`, "!text-only"},
		{`{"status":"failed","error":null,"output":[{"type":"message","content":[{"type":"output_text","text":"Re"}]}]}`, "!server"},
		{`{"object":"response","status":"failed"}`, "!server"},
		{`data: {"type":"response.output_text.delta","delta":"Re"}` + "\n" + `data: {"type":"response.failed"}`, "!server"},
		{`{"choices":[{"message":{"content":"Bad Gateway"},"finish_reason":"error"}]}`, "!server"},
		{`{"error":{"code":403,"message":"does not support vision"}}`, "!auth"},

		{chunks("Vision add-on is not loaded, ", "but images were provided") + done, "!text-only"},
		{chunks("Error: ValueError: Vision add-on is not loaded, but images were provided for processing") + done, "!text-only"},
		{chunks("It says: Vision add-on is not loaded") + done, "It says: Vision add-on is not loaded"},

		{chunks("<th", "ink>Hmm", "</th", "ink>", "Red.") + done, "Red."},
		{chunks("<think>Hmm") + done, "!empty-reply"},

		{`{"choices":[{"message":{"content":null,"refusal":"No."}}]}`, "!filtered"},
		{`{"choices":[{"message":{"content":""},"finish_reason":"content_filter"}]}`, "!filtered"},
		{`{"choices":[{"message":{"content":"Red."}}],"error":{"message":"","type":"","code":0}}`, "Red."},
		{`{"choices":[]}`, "!empty-reply"},
		{`{"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"},"output":[{"type":"reasoning"}]}`, "!cut-off"},
		{`data: {"type":"response.failed","response":{"error":{"code":"rate_limit_exceeded","message":"Slow"}}}`, "!rate-limit"},
		{`{"type":"message","content":[{"type":"text","text":"Red"}],"stop_reason":"max_tokens"}`, "Red…"},
		{"event: error\n" + `data: {"type":"error","error":{"type":"overloaded_error","message":"Busy"}}`, "!server"},
		{`[{"error":{"code":400,"message":"API key not valid."}}]`, "!auth"},
		{`{"object":"error","message":"m is not a multimodal model","code":400}`, "!text-only"},
		{`{"base_resp":{"status_code":1008,"status_msg":"insufficient balance"},"choices":null}`, "!quota"},
		{`{"error":"Unexpected endpoint or method. (POST /chat/completions). Returning 200 anyway"}`, "!wrong-url"},
		{`{"status":"ok"}`, "!wrong-url"},
		{"Ollama is running", "!wrong-url"},
	}
}

func outcomeOf(body io.Reader) string {
	reply, failure := readReply(body, http.StatusOK, listener{})
	switch {
	case failure != nil:
		return "!" + string(failure.Kind)
	case reply.CutOff:
		return reply.Text + "…"
	}
	return reply.Text
}

func TestReadReply(t *testing.T) {
	for _, c := range replyCases() {
		if got := outcomeOf(strings.NewReader(c.body)); got != c.want {
			t.Errorf("%q: got %q, want %q", c.body, got, c.want)
		}
	}
}

func TestReplyLimits(t *testing.T) {
	huge := strings.Repeat("[", MaxReplyBytes)
	for body, want := range map[string]string{
		huge:                    "!wrong-url",
		`{"error":` + huge[16:]: "!wrong-url",
		huge + "[":              "!reply-too-large",
		"data: " + huge:         "!reply-too-large",
	} {
		if got := outcomeOf(strings.NewReader(body)); got != want {
			t.Errorf("%.12q: got %q, want %q", body, got, want)
		}
	}
}

// A connection can break at any point, and only once: the next read says EOF.
func TestBrokenConnectionIsNoCompleteAnswer(t *testing.T) {
	for prefix, want := range map[string]string{"": "!network", "{": "!network", `{"choices":[`: "!network", chunks("Red"): "Red…"} {
		broken := io.MultiReader(strings.NewReader(prefix), iotest.ErrReader(io.ErrUnexpectedEOF))
		if got := outcomeOf(broken); got != want {
			t.Errorf("%q: got %q, want %q", prefix, got, want)
		}
	}
}

func TestStreamNeverShowsPartOfASecret(t *testing.T) {
	const key = "sk-sk-0123456789"
	s := secretsOf(Endpoint{Key: key}, &url.URL{})
	raw, want := "◁think▷Hmm◁/think▷<think>Hmm</think>Use "+key+key+", "+key[2:14]+" or sk-ip.", "Use [redacted], [redacted] or sk-ip."
	for n := range raw {
		if shown := settled(raw[:n], s); !strings.HasPrefix(want, shown) {
			t.Errorf("after %q, %q is shown", raw[:n], shown)
		}
	}
	if shown := settled(raw, s); shown != want {
		t.Errorf("at the end, %q is shown", shown)
	}
}

func TestKindOf(t *testing.T) {
	for _, c := range []struct {
		status int
		text   string
		want   Kind
	}{
		{400, "This model does not support image/webp", BadImage},
		{400, "model does not support image URLs", BadImage},
		{400, "This model does not support image generation", Rejected},
		{401, "this key does not support vision", Auth},
		{403, "Your plan does not support image input", Auth},
		{429, "free tier does not support vision right now", RateLimit},
		{403, "用户额度不足", Quota},
		{503, "当前分组 default 下对于模型 m 无可用渠道", NoModel},
		{404, `model "m" not found, try pulling it first`, NoModel},
		{404, "Not Found", WrongURL},
		{413, "", BadImage},
		{403, "token does not support vision models", Auth},
		{403, "Model does not support multimodal input", Auth},
		{400, "Free tier does not support image input", Rejected},
		{503, "fallback model m does not support image input", Server},
		{500, "fallback model m does not support image input", Server},
		{502, "image input is not supported", Server},
		{500, "image input is not supported", TextOnly},
		{400, "Budget has been exceeded for model qwen-vision", Quota},
		{403, "The image was flagged by moderation", Filtered},
	} {
		if got := wordsOf(c.text).kind(c.status); got != c.want {
			t.Errorf("%d %q: got %s, want %s", c.status, c.text, got, c.want)
		}
	}
}

func TestStatedCeiling(t *testing.T) {
	for complaint, want := range map[string]int{
		"max_tokens: 8192 > 4096, which is the maximum allowed for claude-3-haiku-20240307": 4096,
		"range of max_tokens should be [1, 2000]":                                           2000,
		"error 400: max_tokens must be at most 128 (request 7000a1)":                        128,
		"max_tokens is too large. this model supports at most 4,096 completion tokens":      4096,
		"max_tokens is not supported":                                                       0,
		"the image is over 2048 pixels":                                                     0,
	} {
		if got := statedCeiling(complaint, 8192); got != want {
			t.Errorf("%q: got %d, want %d", complaint, got, want)
		}
	}
}

func FuzzReadReply(f *testing.F) {
	const key = "sk-0123456789"
	for _, c := range replyCases() {
		f.Add(c.body, uint8(0))
	}
	f.Add(chunks("sk-01234", "56789"), uint8(0))
	f.Add(`{"error":"sk-\u0030123456789"}`, uint8(201))
	client, err := New(Endpoint{API: ChatCompletions, BaseURL: "http://127.0.0.1", Key: key}, Options{})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, body string, statusOffset uint8) {
		status := http.StatusOK + int(statusOffset)
		read := func(r io.Reader) string {
			reply, failure := readReply(r, status, listener{progress: func(raw string) {
				if shown := settled(raw, client.secrets); strings.Contains(shown, key) {
					t.Errorf("the key is streamed: %q", shown)
				}
			}})
			if failure != nil {
				return client.publish(failure, "").Error()
			}
			if reply.Text == "" || status/100 != 2 {
				t.Errorf("status %d with the text %q passed as an answer", status, reply.Text)
			}
			return client.secrets.hideInAnswer(reply.Text) + strconv.FormatBool(reply.CutOff)
		}
		whole, trickled := read(strings.NewReader(body)), read(iotest.OneByteReader(strings.NewReader(body)))
		if whole != trickled || strings.Contains(whole, key) {
			t.Errorf("read at once: %q; byte by byte: %q", whole, trickled)
		}
	})
}
