//go:build realserver

package probe

import (
	"flag"
	"strings"
	"testing"

	"github.com/dsh-vision/dsh-vision/internal/vision"
)

var (
	realURL   = flag.String("url", "", "the base URL of a server that needs no key")
	realModel = flag.String("model", "default", "a vision model on it")
	rounds    = flag.Int("rounds", 20, "the number of test images")
)

// TestRealModelReadsTheImage measures how easy the test image is.
func TestRealModelReadsTheImage(t *testing.T) {
	client, err := vision.New(vision.Endpoint{API: vision.ChatCompletions, BaseURL: *realURL, Model: *realModel}, vision.Options{})
	if err != nil {
		t.Fatal(err)
	}
	exact := 0
	for range *rounds {
		c := newChallenge()
		request, err := c.request(mediaPNG)
		if err != nil {
			t.Fatal(err)
		}
		reply, err := client.Ask(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		t.Logf("%s: %q, %d prompt tokens", c, reply.Text, reply.Usage.Prompt)
		if !c.solvedBy(reply.Text) {
			t.Errorf("%s was not read", c)
		}
		if strings.Contains(reply.Text, string(c)) {
			exact++
		}
	}
	t.Logf("%d of %d read exactly", exact, *rounds)
}
