package dsh_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
)

// largeHome has models of ten fields each, a hundred to a route.
func largeHome(t testing.TB, models int) string {
	var out strings.Builder
	out.WriteString("-- settings.yaml --\nllm-pi-ai:\n  providers:\n")
	for i := range models {
		if i%100 == 0 {
			fmt.Fprintf(&out, "    gateway-%d:\n      api: openai-completions\n      baseURL: https://example.com/v1\n      apiKeyEnv: GATEWAY_API_KEY\n      models:\n", i)
		}
		fmt.Fprintf(&out, `        - id: vendor/model-%d # a remark
          name: Model %[1]d
          description: A model, for tests
          contextWindow: 131072
          maxTokens: 8192
          input: [text, image]
          reasoningEfforts: {off: null, high: high}
          compat: {supportsStore: false}
          family: vendor
          released: 2026-08-13
`, i)
	}
	return writeHome(t, out.String())
}

func TestTenThousandModelsAreAccepted(t *testing.T) {
	p := open(t, dsh.Options{Home: largeHome(t, 10_000), Version: oldest}).Profiles[0]
	if got := len(p.Models()); got != 10_002 || p.Status() != dsh.OK {
		t.Errorf("%s with %d models", p.Status(), got)
	}
}

// BenchmarkOpen reads the install that DSH_INSTALL names, if any.
func BenchmarkOpen(b *testing.B) {
	for _, models := range []int{20, 1000, 10_000} {
		b.Run(fmt.Sprint(models), func(b *testing.B) {
			options := dsh.Options{Home: largeHome(b, models), Install: os.Getenv("DSH_INSTALL"), Version: oldest}
			b.ReportAllocs()
			for b.Loop() {
				open(b, options)
			}
		})
	}
}

func BenchmarkMask(b *testing.B) {
	for _, models := range []int{20, 1000, 10_000} {
		b.Run(fmt.Sprint(models), func(b *testing.B) {
			f := open(b, dsh.Options{Home: largeHome(b, models), Version: oldest}).Profiles[0].Settings.File
			b.ReportAllocs()
			for b.Loop() {
				f.Mask(f.Data)
			}
		})
	}
}

func numbered(count int, format string) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

// BenchmarkExtremes opens and masks homes that are as wide as the limits allow, in each way.
func BenchmarkExtremes(b *testing.B) {
	const (
		routes   = "-- settings.yaml --\nllm-pi-ai:\n providers:\n"
		rows     = "-- cordis.patch.yml --\n- insert:\n"
		provider = "@deepseek-ai/dsh-llm-pi-ai/provider"
	)
	for _, c := range []struct{ name, release, home string }{
		{"routes", oldest, routes + numbered(40_000, "  r%d: {api: openai-responses, models: [{id: m}]}\n")},
		{"empty routes", current, routes + numbered(190_000, "  r%d:\n")},
		{"faulty models", oldest, routes + "  r:\n" + numbered(90_000, "   k%d: 1\n") + "   models:\n" + numbered(70_000, "   - id: m%d\n")},
		{"overrides", oldest, routes + "  openai:\n   modelOverrides:\n" + numbered(190_000, "    m%d:\n")},
		{"rows", oldest, rows + numbered(75_000, "  - {id: r%d, name: n}\n")},
		{"catalog rows", current, rows + numbered(40_000, "  - {id: r%d, name: '"+provider+"', config: {provider: openrouter}}\n")},
		{"provider rows", current, rows + numbered(40_000, "  - {id: r%d, name: '"+provider+"', config: {provider: deepseek-official}}\n")},
		{"patches", oldest, "-- cordis.patch.yml --\n" + numbered(55_000, "- {id: llm-pi-ai, config: {a: %d}}\n")},
		{"one line", oldest, "-- settings.yaml --\n{" + numbered(190_000, "key%d:!a,") + "}"},
		{"one comment", oldest, "-- settings.yaml --\n#" + strings.Repeat("key: a b c ", 350_000) + strings.Repeat(" ", 4_000_000)},
		{"broken lines", oldest, "-- settings.yaml --\n]" + strings.Repeat("a\n", 4_000_000)},
	} {
		b.Run(c.name, func(b *testing.B) {
			options := dsh.Options{Home: writeHome(b, c.home), Version: c.release}
			b.ReportAllocs()
			for b.Loop() {
				if home, err := dsh.Open(options); err == nil {
					home.Profiles[0].Settings.File.Masked()
				} else if !strings.Contains(err.Error(), "limit") {
					b.Fatal(err)
				}
			}
		})
	}
}
