package cmd

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dsh-vision/dsh-vision/patch"
)

// BenchmarkCommands runs in this process, for profiling; bench/run times whole
// processes. It reads the dsh that DSH_INSTALL names, if any.
func BenchmarkCommands(b *testing.B) {
	for _, models := range []int{20, 10_000} {
		settings := []byte("llm-pi-ai:\n  providers:\n    gateway:\n      api: openai-completions\n      baseURL: http://127.0.0.1:9/v1\n      models:\n")
		for i := range models {
			settings = fmt.Appendf(settings, "        - id: pool-%d/%s\n          contextWindow: 128000\n", i, []string{"gpt-4o", "glm-5.3", "in-house"}[i%3])
		}
		home := b.TempDir()
		if err := patch.WriteFile(filepath.Join(home, "settings.yaml"), settings); err != nil {
			b.Fatal(err)
		}
		where := []string{"--home", home, "--dsh-version", "0.1.0-rc.8"}
		if install := os.Getenv("DSH_INSTALL"); install != "" {
			where = []string{"--home", home, "--dsh", install}
		}
		for command, status := range map[string]int{"doctor": statusBadNews, "doctor --json": statusBadNews, "fix": statusOK} {
			b.Run(fmt.Sprint(command, "/", models), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if got := Run(append(strings.Fields(command), where...), Streams{Out: io.Discard, Err: io.Discard}); got != status {
						b.Fatalf("exit status %d", got)
					}
				}
			})
		}
	}
}
