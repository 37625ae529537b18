package vision

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/dsh-vision/dsh-vision/internal/fakeendpoint"
)

// BenchmarkAsk sends an image of the size of a screenshot over loopback.
func BenchmarkAsk(b *testing.B) {
	reply := []byte(fakeendpoint.Says("Red.").Body)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = w.Write(reply)
	}))
	defer server.Close()
	client, err := New(Endpoint{API: ChatCompletions, BaseURL: server.URL}, Options{})
	if err != nil {
		b.Fatal(err)
	}
	request := Request{Images: []Image{{MediaType: "image/png", Data: make([]byte, 500<<10)}}, Question: "What is it?"}
	for b.Loop() {
		if _, err := client.Ask(b.Context(), request); err != nil {
			b.Fatal(err)
		}
	}
}
