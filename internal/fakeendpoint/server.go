// Package fakeendpoint is a model endpoint on loopback, for tests. It speaks chat
// completions, Responses and Anthropic Messages under any base path, streamed or
// not, and the model id chooses how it behaves:
//
//	sees*       works out its answer from the pixels
//	no-webp*    sees, but rejects WebP as LM Studio does
//	blind*      accepts images, drops them and makes up a number
//	text-only*  refuses images as vLLM does
//
// Any other id is unknown to it, unless Script has given it replies.
package fakeendpoint

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Request is a request that the server received.
type Request struct {
	Method string
	URI    string
	Header http.Header
	Body   string
}

// Reply is a scripted response. Its body is flushed line by line.
type Reply struct {
	// Status is the HTTP status; zero lets the server answer as a model that sees.
	Status int
	Header http.Header
	Body   string
	// Hang keeps the connection open after the body until the client gives up.
	Hang bool
}

// Server is a running endpoint.
type Server struct {
	*httptest.Server

	mu       sync.Mutex
	scripts  map[string][]Reply
	requests []Request
}

// Start starts a server. The caller closes it.
func Start() *Server {
	s := &Server{scripts: map[string][]Reply{}}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Script sets the replies for a model id or, if target starts with a slash, for a
// path. They are used in turn, and the last one repeats.
func (s *Server) Script(target string, replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts[target] = replies
}

// Drain returns the requests received since the last call.
func (s *Server) Drain() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

// record notes r and returns the next reply of the first target that has a script.
func (s *Server) record(r Request, targets ...string) (Reply, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, r)
	for _, target := range targets {
		if replies := s.scripts[target]; len(replies) > 0 {
			s.scripts[target] = replies[min(1, len(replies)-1):]
			return replies[0], true
		}
	}
	return Reply{}, false
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	body := gjson.ParseBytes(data)
	model := body.Get("model").Str
	wire, isModelAPI := protocolAt(r.URL.Path)
	targets := []string{r.URL.Path}
	if isModelAPI {
		targets = append(targets, model)
	}
	reply, scripted := s.record(Request{r.Method, r.RequestURI, r.Header, string(data)}, targets...)
	switch {
	case reply.Status != 0:
	case scripted:
		reply = answer(wire, "sees", body)
	case isModelAPI:
		reply = answer(wire, model, body)
	default:
		reply = Reply{Status: http.StatusNotFound, Body: "404 page not found"}
	}

	maps.Copy(w.Header(), reply.Header)
	w.WriteHeader(reply.Status)
	for line := range strings.Lines(reply.Body) {
		io.WriteString(w, line) //nolint:errcheck // a client may hang up
		w.(http.Flusher).Flush()
	}
	if reply.Hang {
		<-r.Context().Done()
	}
}

func answer(wire protocol, model string, request gjson.Result) Reply {
	const textTokens, imageTokens = 20, 250
	images, err := wire.images(request)
	isWebP := func(img picture) bool { return img.format == "webp" }
	is := func(behaviour string) bool { return strings.HasPrefix(model, behaviour) }
	stream := request.Get("stream").Bool()
	switch {
	case err != nil:
		return Failure(http.StatusBadRequest, err.Error())
	case is("text-only"):
		return Failure(http.StatusBadRequest, model+" is not a multimodal model")
	case is("blind"):
		return wire.reply("The number is 000000.", textTokens, stream)
	case is("no-webp") && slices.ContainsFunc(images, isWebP):
		return Failure(http.StatusBadRequest, "'url' field must be a base64 encoded image.")
	case is("sees"), is("no-webp"):
		var seen []string
		for _, img := range images {
			seen = append(seen, describe(img))
		}
		return wire.reply(strings.Join(seen, " "), textTokens+imageTokens*len(images), stream)
	}
	return Failure(http.StatusNotFound, fmt.Sprintf("The model `%s` does not exist.", model))
}

// Failure is an error reply in the shape that all three protocols share.
func Failure(status int, message string) Reply {
	return Reply{Status: status, Body: `{"error":{"message":` + quote(message) + `}}`}
}

// Says is a chat completion with the given content.
func Says(content string) Reply {
	return chatCompletions().reply(content, 500, false)
}
