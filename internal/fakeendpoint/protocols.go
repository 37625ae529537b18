package fakeendpoint

import (
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // the formats that a model here can see
	_ "image/png"
	"net/http"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	_ "golang.org/x/image/webp" // and the one that only some can
)

// protocol holds where a wire protocol keeps a request's parts, and templates of
// its replies.
type protocol struct {
	parts, textType, imageType string
	required                   string
	dataURL                    func(part gjson.Result) string

	whole             string
	begin, delta, end string
}

func protocolAt(path string) (protocol, bool) {
	switch {
	case strings.HasSuffix(path, "/chat/completions"):
		return chatCompletions(), true
	case strings.HasSuffix(path, "/responses"):
		return responses(), true
	case strings.HasSuffix(path, "/v1/messages"):
		return messages(), true
	}
	return protocol{}, false
}

func chatCompletions() protocol {
	const usage = `"usage":{"prompt_tokens":TOKENS,"completion_tokens":9}`
	return protocol{
		parts: "messages.0.content", textType: "text", imageType: "image_url", required: "model",
		dataURL: func(part gjson.Result) string { return part.Get("image_url.url").Str },

		whole: `{"choices":[{"message":{"role":"assistant","content":TEXT},"finish_reason":"stop"}],` + usage + `}`,
		begin: event("", `{"choices":[{"delta":{"role":"assistant","content":null}}]}`),
		delta: event("", `{"choices":[{"delta":{"content":TEXT},"finish_reason":null}]}`),
		end: event("", `{"choices":[{"delta":{},"finish_reason":"stop"}]}`) +
			event("", `{"choices":[],`+usage+`}`) + event("", "[DONE]"),
	}
}

func responses() protocol {
	const whole = `{"object":"response","status":"completed","error":null,"output":[` +
		`{"type":"reasoning","summary":[{"type":"summary_text","text":"Let me look."}]},` +
		`{"type":"message","content":[{"type":"output_text","text":TEXT}]}],` +
		`"usage":{"input_tokens":TOKENS,"output_tokens":9}}`
	return protocol{
		parts: "input.0.content", textType: "input_text", imageType: "input_image", required: "model",
		dataURL: func(part gjson.Result) string { return part.Get("image_url").Str },

		whole: whole,
		begin: event("response.reasoning_summary_text.delta", `{"type":"response.reasoning_summary_text.delta","delta":"Let me look."}`),
		delta: event("response.output_text.delta", `{"type":"response.output_text.delta","delta":TEXT}`),
		end:   event("response.completed", `{"type":"response.completed","response":`+whole+`}`),
	}
}

func messages() protocol {
	return protocol{
		parts: "messages.0.content", textType: "text", imageType: "image", required: "max_tokens",
		dataURL: func(part gjson.Result) string {
			return "data:" + part.Get("source.media_type").Str + ";base64," + part.Get("source.data").Str
		},

		whole: `{"type":"message","content":[{"type":"thinking","thinking":"Let me look."},{"type":"text","text":TEXT}],` +
			`"stop_reason":"end_turn","usage":{"input_tokens":TOKENS,"output_tokens":9}}`,
		begin: event("message_start", `{"type":"message_start","message":{"content":[],"usage":{"input_tokens":TOKENS,"output_tokens":1}}}`) +
			event("content_block_delta", `{"type":"content_block_delta","delta":{"type":"thinking_delta","thinking":"Let me look."}}`),
		delta: event("content_block_delta", `{"type":"content_block_delta","delta":{"type":"text_delta","text":TEXT}}`),
		end: event("message_delta", `{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":9}}`) +
			event("message_stop", `{"type":"message_stop"}`),
	}
}

func event(name, data string) string {
	if name != "" {
		name = "event: " + name + "\n"
	}
	return name + "data: " + data + "\n\n"
}

func quote(text string) string { return string(gjson.AppendJSONString(nil, text)) }

func (p protocol) reply(text string, promptTokens int, stream bool) Reply {
	fill := func(template, text string) string {
		return strings.NewReplacer("TEXT", quote(text), "TOKENS", strconv.Itoa(promptTokens)).Replace(template)
	}
	if !stream {
		return Reply{Status: http.StatusOK, Body: fill(p.whole, text)}
	}
	var body strings.Builder
	body.WriteString(fill(p.begin, ""))
	for word := range strings.SplitAfterSeq(text, " ") {
		body.WriteString(fill(p.delta, word))
	}
	body.WriteString(fill(p.end, text))
	return Reply{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/event-stream"}}, Body: body.String()}
}

// picture is a decoded image part.
type picture struct {
	image.Image
	format string
}

// images decodes a request's images, as strictly as the strictest real endpoint.
func (p protocol) images(request gjson.Result) ([]picture, error) {
	parts := request.Get(p.parts)
	if !request.Get(p.required).Exists() {
		return nil, fmt.Errorf("%s: field required", p.required)
	}
	if parts.Get(`#(type=="`+p.textType+`").text`).Str == "" {
		return nil, errors.New("the message has no text part")
	}
	var pictures []picture
	for _, part := range parts.Get(`#(type=="` + p.imageType + `")#`).Array() {
		label, encoded, _ := strings.Cut(p.dataURL(part), ";base64,")
		img, format, err := image.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
		if err != nil || label != "data:image/"+format {
			return nil, errors.New("invalid image input")
		}
		pictures = append(pictures, picture{img, format})
	}
	return pictures, nil
}
