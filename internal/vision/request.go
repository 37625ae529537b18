package vision

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// messagesMaxTokens stands in where Anthropic's protocol insists on a limit.
const messagesMaxTokens = 8192

type object = map[string]any

// operation is the path that api adds to a base URL, or "" for a protocol that
// is not spoken here.
func (api API) operation() string {
	switch api {
	case ChatCompletions:
		return "/chat/completions"
	case Responses:
		return "/responses"
	case Messages:
		return "/messages"
	}
	return ""
}

// basePath returns the path that operations are appended to. Users paste the
// whole chat URL as often as its base.
func basePath(u *url.URL, e Endpoint) string {
	path, whole := strings.CutSuffix(strings.TrimRight(u.EscapedPath(), "/"), e.API.operation())
	switch {
	case whole:
		return path
	case e.API == Messages:
		return strings.TrimSuffix(path, "/v1") + "/v1"
	case path == "" && !e.Verbatim:
		return "/v1"
	}
	return path
}

// dialect holds the parts of a request that endpoints disagree about.
type dialect struct {
	limitField  string
	limit       int
	lowered     bool
	stream      bool
	streamUsage bool
}

func newDialect(api API, r Request) dialect {
	stream := r.Progress != nil
	d := dialect{limitField: "max_tokens", limit: r.MaxTokens, stream: stream}
	switch api {
	case ChatCompletions:
		d.streamUsage = stream
	case Responses:
		d.limitField = "max_output_tokens"
	case Messages:
		d.limit = cmp.Or(d.limit, messagesMaxTokens)
	}
	return d
}

// adapt changes what an endpoint complained about, and reports whether another
// try is worthwhile. Each change is made at most once.
func (d *dialect) adapt(complaint string) bool {
	complaint = strings.ToLower(complaint)
	ceiling := statedCeiling(complaint, d.limit)
	switch {
	case d.streamUsage && strings.Contains(complaint, "stream_options"):
		d.streamUsage = false
	case d.stream && strings.Contains(complaint, "stream") && !strings.Contains(complaint, "upstream"):
		d.stream, d.streamUsage = false, false
	case d.limit > 0 && d.limitField == "max_tokens" && strings.Contains(complaint, "max_completion_tokens") && ceiling == 0:
		d.limitField = "max_completion_tokens"
	case !d.lowered && ceiling > 0:
		d.limit, d.lowered = ceiling, true
	default:
		return false
	}
	return true
}

// statedCeiling finds the bound in a complaint about the token limit: the
// largest number after the field's name that is below the limit sent.
func statedCeiling(complaint string, sent int) int {
	const leastPlausible = 16
	field := regexp.MustCompile(`max_?(completion_|output_|new_)?tokens`).FindStringIndex(complaint)
	if field == nil {
		return 0
	}
	ceiling := 0
	afterField := strings.ReplaceAll(complaint[field[1]:], "[1,", "[") // [1,512] is a range
	for _, digits := range regexp.MustCompile(`\b\d{1,3},\d{3}\b|\b\d{1,7}\b`).FindAllString(afterField, -1) {
		if n, _ := strconv.Atoi(strings.Replace(digits, ",", "", 1)); n >= leastPlausible && (n < sent || sent == 0) {
			ceiling = max(ceiling, n)
		}
	}
	return ceiling
}

// dataMark holds an image's place in the JSON. Base64 needs no escaping, and
// passing megabytes of it through the encoder would take most of a call's time.
const dataMark = "@DATA@"

// requestBody is a single user message: the images, then the question.
func requestBody(e Endpoint, r Request, d dialect) ([]byte, error) {
	rest, err := json.Marshal(requestOutline(e, r, d))
	size := len(rest)
	for _, img := range r.Images {
		size += base64.StdEncoding.EncodedLen(len(img.Data))
	}
	body := make([]byte, 0, size)
	// Keys are sorted, so the images come before the question and the model id,
	// either of which could hold the mark too.
	for _, img := range r.Images {
		var before []byte
		before, rest, _ = bytes.Cut(rest, []byte(dataMark))
		body = base64.StdEncoding.AppendEncode(append(body, before...), img.Data)
	}
	return append(body, rest...), err
}

func requestOutline(e Endpoint, r Request, d dialect) object {
	content := make([]object, 0, len(r.Images)+1)
	for _, img := range r.Images {
		content = append(content, imagePart(e.API, img))
	}
	body := object{"model": e.Model, "stream": d.stream}
	messagesField, textType := "messages", "text"
	if e.API == Responses {
		messagesField, textType = "input", "input_text"
		body["store"] = false // OpenAI would keep the images otherwise
	}
	content = append(content, object{"type": textType, "text": r.Question})
	body[messagesField] = []object{{"role": "user", "content": content}}
	if d.limit > 0 {
		body[d.limitField] = d.limit
	}
	if d.streamUsage {
		body["stream_options"] = object{"include_usage": true}
	}
	return body
}

func imagePart(api API, img Image) object {
	if api == Messages {
		return object{"type": "image", "source": object{"type": "base64", "media_type": img.MediaType, "data": dataMark}}
	}
	dataURL := "data:" + img.MediaType + ";base64," + dataMark
	if api == Responses {
		return object{"type": "input_image", "image_url": dataURL, "detail": "auto"}
	}
	return object{"type": "image_url", "image_url": object{"url": dataURL}}
}
