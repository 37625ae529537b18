// Package vision asks a model endpoint about images. It speaks OpenAI chat
// completions, OpenAI Responses and Anthropic Messages, and absorbs the ways in
// which gateways and local servers depart from them.
//
// A Client talks to one origin only, and nothing it returns, be it an answer or
// an error, holds its key or the value of one of its headers.
package vision

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode"

	"github.com/dsh-vision/dsh-vision/internal/baseurl"
)

const (
	// MaxReplyBytes bounds the body of a reply, after decompression.
	MaxReplyBytes = 32 << 20
	// DefaultTimeout leaves a local server time to load its model.
	DefaultTimeout = 5 * time.Minute
)

// API is a wire protocol, under the name that dsh gives it.
type API string

// The protocols that a Client speaks.
const (
	ChatCompletions API = "openai-completions"
	Responses       API = "openai-responses"
	Messages        API = "anthropic-messages"
)

// Endpoint is a model and the way to reach it.
type Endpoint struct {
	API     API
	BaseURL string
	// Verbatim keeps /v1 from being added to a base URL without a path. dsh adds
	// none, and its routes must be reached where dsh reaches them.
	Verbatim bool
	Model    string
	Key      string // empty for a server that needs none
	Header   http.Header
}

// Check reports why no request could be sent to e.
func (e Endpoint) Check() error {
	if e.API.operation() == "" {
		return fmt.Errorf("the protocol %q is not supported; dsh-vision speaks %s, %s and %s",
			e.API, ChatCompletions, Responses, Messages)
	}
	if _, err := baseurl.Parse(e.BaseURL); err != nil {
		return err
	}
	return CheckKey(e.Key)
}

// CheckKey reports why key could not go in a header.
func CheckKey(key string) error {
	if strings.ContainsFunc(strings.TrimSpace(key), func(r rune) bool { return r < ' ' || r >= unicode.MaxASCII }) {
		return errors.New("the API key holds a line break or a character outside ASCII; copy it again")
	}
	return nil
}

// Image is an encoded picture that is sent as it is.
type Image struct {
	MediaType     string
	Data          []byte
	Width, Height int
}

// Request is one question about some images.
type Request struct {
	Images   []Image
	Question string
	// MaxTokens limits the answer. Zero leaves that to the endpoint.
	MaxTokens int
	// Progress, if set, asks for a stream and receives the whole answer so far.
	// The text usually grows, but starts over after a retry, or when what came
	// first turns out to have been reasoning.
	Progress func(answer string)
}

// Reply is a model's answer, without its reasoning.
type Reply struct {
	Text   string
	Usage  Usage
	CutOff bool // the answer stopped before its end
	// ZeroUsage tells that the endpoint stated counts, and that all were zero.
	ZeroUsage bool
}

// Usage holds the endpoint's token counts, or zeros where it gave none.
type Usage struct {
	Prompt     int64 `json:"prompt_tokens,omitempty"`
	Completion int64 `json:"completion_tokens,omitempty"`
	Total      int64 `json:"total_tokens,omitempty"`
}

// TooLowFor reports whether the prompt was counted at fewer tokens than any
// model that read the images would need. It is a hint: relays report false
// counts too.
func (u Usage) TooLowFor(r Request) bool {
	const (
		framing        = 8
		bytesPerToken  = 5
		pixelsPerToken = 32 * 32
		// No known encoder spends less than 4 tokens on an image, or less than 64
		// on a large one.
		leastPerImage, leastPerLargeImage = 4, 56
	)
	least := framing + len(r.Question)/bytesPerToken
	for _, img := range r.Images {
		least += min(max(img.Width*img.Height/pixelsPerToken, leastPerImage), leastPerLargeImage)
	}
	return u.Prompt > 0 && u.Prompt < int64(least)
}
