package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/dsh-vision/dsh-vision/internal/fakeendpoint"
	"github.com/dsh-vision/dsh-vision/patch"
)

const answer = "A test card."

// stage is a folder of generated inputs, and the loopback endpoints that they name.
type stage struct {
	*rand.Rand
	dir, install, photo string
	env                 []string
	// answerer replies at once, without looking, so that only the client is timed.
	answerer *httptest.Server
	sighted  *fakeendpoint.Server
}

func homeName(models int) string    { return fmt.Sprint("home-", models) }
func repoName(manifests int) string { return fmt.Sprint("repo-", manifests) }

func (s *stage) path(name string) string { return filepath.Join(s.dir, name) }

func (s *stage) close() {
	s.answerer.Close()
	s.sighted.Close()
}

func newStage(dir string, random *rand.Rand, photo string) (*stage, error) {
	s := &stage{Rand: random, dir: dir, sighted: fakeendpoint.Start()}
	s.answerer = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // a failed request shows in the client's output
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": %q}}],
			"usage": {"prompt_tokens": 1500, "completion_tokens": 4, "total_tokens": 1504}}`, answer)
	}))
	s.env = []string{
		"PATH=" + os.Getenv("PATH"), "NODE_PATH=" + os.Getenv("NODE_PATH"), "HOME=" + dir,
		"LLM_USER_PATH=" + s.path("llm"), "DSH_TELEMETRY_DISABLED=1",
	}

	files := map[string]string{
		"llm/extra-openai-models.yaml": fmt.Sprintf("- {model_id: bench, model_name: m, api_base: %q, vision: true}\n", s.answerer.URL+"/v1"),
		"bridged/settings.yaml":        s.settings(20),
		"probed/settings.yaml":         s.probedSettings(20),
		"screenshot.png":               asPNG(s.screenshot(1600, 900)),
		"4k.png":                       asPNG(s.screenshot(3840, 2160)),
		"photo.jpg":                    asJPEG(s.photograph(4000, 3000)),
		"photo.png":                    asPNG(s.photograph(4000, 3000)),
	}
	for _, models := range []int{20, 1000, 10_000} {
		files[homeName(models)+"/settings.yaml"] = s.settings(models)
		files["written-"+homeName(models)+"/settings.yaml"] = s.settings(models)
	}
	for _, manifests := range []int{1, 100, 1000} {
		for i := range manifests {
			files[fmt.Sprintf("%s/packages/plugin-%d/package.json", repoName(manifests), i)] = s.manifest(i)
		}
	}
	var errs [2]error
	s.install, errs[0] = filepath.Abs(os.Getenv("DSH_INSTALL"))
	s.photo, errs[1] = filepath.Abs(cmp.Or(photo, s.path("photo.jpg")))
	for name, content := range files {
		if err := patch.WriteFile(s.path(name), []byte(content)); err != nil {
			return nil, err
		}
	}
	return s, errors.Join(errs[:]...)
}

// settings lists models in routes of twenty. Half of them see, and none says so.
func (s *stage) settings(models int) string {
	families := []string{"gpt-4o", "glm-5.3", "claude-sonnet-4-5", "in-house", "gemini-2.5-pro", "gpt-3.5-turbo"}
	var text strings.Builder
	text.WriteString("# Generated.\nllm-pi-ai:\n  providers:\n")
	for i := range models {
		if i%20 == 0 {
			fmt.Fprintf(&text, "    gateway-%d:\n      api: openai-completions\n      baseURL: %s/%d/v1\n      apiKeyEnv: GATEWAY_KEY\n      models:\n", i/20, s.answerer.URL, i)
		}
		family := families[i%len(families)]
		fmt.Fprintf(&text, "        - id: pool-%d/%s\n          name: %s  # model %d\n          contextWindow: %d\n", s.IntN(1e9), family, family, i, 1024<<s.IntN(10))
	}
	return text.String()
}

func (s *stage) probedSettings(models int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "llm-pi-ai:\n  providers:\n    local:\n      api: openai-completions\n      baseURL: %s/v1\n      defaultInput: [text, image]\n      models:\n", s.sighted.URL)
	for i := range models {
		fmt.Fprintf(&text, "        - id: sees-%d\n", i)
	}
	return text.String()
}

func (s *stage) manifest(number int) string {
	ranges := []string{">=0.1.2-rc.1 <0.2.0", "^0.1.0-rc.6", ">=0.1.5-alpha.1 <0.3.0", "^0.2.0-rc.1 || ^0.2.1-alpha.1"}
	return fmt.Sprintf(`{
  "name": "dsh-plugin-%d",
  "version": "1.%d.0",
  "peerDependencies": {
    "@deepseek-ai/cordis": "^4.0.1",
    "@deepseek-ai/dsh-llm": %q,
    "@deepseek-ai/dsh-tools": %q
  }
}
`, number, s.IntN(20), ranges[0], ranges[s.IntN(len(ranges))])
}
