package catalog

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"unicode"

	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/tally"
)

func TestLookupEmbedded(t *testing.T) {
	tests := map[string]struct {
		want Match
		ids  []string
	}{
		"sees": {Match{Verdict: Sees}, []string{
			"glm-5.3-flash", "mimo-v2.5", "gpt-4o", "GPT-4o", "o3", "deepseek-flash", "deepseek-v4-flash-vision-exp",
			"Claude Sonnet 4.5", "claude-4.5-sonnet", "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
			"claude-opus-4-5@20251101", "claude-opus-4-6[1m]", "claude-opus-4-6-thinking-high", "~anthropic/claude-opus-latest",
			"accounts/fireworks/models/kimi-k2p5", "hf:moonshotai/Kimi-K3", "z-ai/glm-5.3-flash:free", " qwen3_5_plus ",
			"gpt-4.1-2025-04-14", "gemini-2.5-pro-preview-05-06", "gemma3:27b", "qwen2.5vl:7b", "qwen3.5:35b",
			"[官转]claude-sonnet-4-5", "gemini-2.5-pro（按次）", "gemini-claude-sonnet-4-5-thinking", "gemini-2.5-pro-search", "gemini-3.0-pro",
			"qwen-vl-max-latest", "glm-4v-plus", "glm-4v-flash", "OpenGVLab/InternVL3-78B", "llava:13b", "llava:latest", "minicpm-v",
		}},
		"text-only": {Match{Verdict: TextOnly}, []string{
			"glm-5.3", "z-ai/glm-5.3-free", "mimo-v2.5-pro", "deepseek-v4-pro", "DeepSeek-V4-Flash-0731", "deepseek-chat",
			"gpt-4", "o1-preview", "o1-mini", "o3-mini-high", "kimi-k2", "gpt-oss:120b",
			"llama3.2:3b", "[官转]deepseek-v4-pro", "gpt-4.0", "qwen3:0.6b", "mistral-small:24b",
		}},
		"unknown": {Match{}, []string{
			"", "-", "m", "模型", "auto", "openrouter/auto", "kilo-auto/frontier", "default", "chat", "fast", "latest",
			"chat-latest", "free", "pro", "my-model-2", "claude", "sonnet", "mistral-small:latest", "gemma3:270m", "glm-5.3-max-x",
			"gpt-image-1", "qwen-image-edit", "qwen3-vl-embedding-8b", "gpt-4o-transcribe", "gpt-4o-realtime-preview",
			strings.Repeat("gpt-4o-", 100),
		}},
		"worth a probe": {Match{LooksLikeVision: true}, []string{
			"acme-vl-7b", "my-vision", "vision-large", "acme-vl-latest", "glm-9v", "gemma3", "mistral-small",
			"ft:gpt-4o-2024-08-06:acme::a1b2", "qwen3.5-9b-acme-distill", "gpt-4o-纯文本", "gpt-4o-text-only",
			"[纯文本]gpt-4o", "[逆向]gpt-4o", "gpt-4o-all", "gpt-5-search", "qwen-vl-medium",
		}},
		"local weights of a model that sees": {Match{LooksLikeVision: true, LocalWeights: true}, []string{
			"/models/unsloth/Qwen3.8-27B-GGUF/Qwen3.8-27B-Q6_K.gguf", "Qwen3.8-27B-UD-Q8_K_XL", "Qwen3.8-27B-FP8",
			`C:\models\gemma-3-27b-it`, "./gemma-3-27b-it", "gemma3:27b-it-q4_K_M", "mlx-community/Qwen3.5-9B",
			"Qwen2.5-VL-72B-Instruct-AWQ", "gemma-3-27b-it-4bit", "hf.co/acme/gemma-3-27b-it", "gemma3n:e4b",
		}},
		"local weights of a text model": {Match{Verdict: TextOnly, LocalWeights: true}, []string{"gpt-oss-120b-Q4_K_M.gguf"}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			for _, id := range test.ids {
				got := Lookup(id, nil)
				if test.want.Reason = got.Reason; got != test.want || got.Reason == "" {
					t.Errorf("Lookup(%q) = %+v, want %+v", id, got, test.want)
				}
			}
		})
	}
}

// Some provider lists each of these with images, or a near namesake of it.
func TestLookupResistsWrongListings(t *testing.T) {
	for _, id := range []string{
		"gemma3:1b", "google/gemma-3-1b-it", "gemma-2-9b", "grok-code-fast", "llama-3.1-70b-instruct-maas",
		"o1-preview-2024-09-12", "gpt-4-turbo-preview", "ministral-8b", "gpt-4o-audio-preview", "qwen3-235b-a22b-thinking",
		"deepseek-v4-flash", "gpt-5.3-codex-spark", "mistral-small-2402", "mistral-large-2411", "glm-5", "gpt-4o-search",
	} {
		if got := Lookup(id, nil); got.Verdict == Sees {
			t.Errorf("Lookup(%q) = %+v", id, got)
		}
	}
}

func TestWeighing(t *testing.T) {
	known := evidence{tally.Table(strings.ReplaceAll(`ant-1 9 1 0 ant-1
ant-1-free 2 1 0 ant-1:free
ant-1-high 0 1 0 ant-1-high
ant-1-preview 0 3 0 ant-1-preview
bee-1 3 2 0 bee-1
cat-1 0 9 0 cat-1
cat-1-thinking 1 0 0 cat-1-thinking
cat-1-tuned 1 0 0 cat-1-tuned
cat-1-vl 1 0 0 cat-1-vl
dog-1 5 0 0 dog-1
dog-1-0101 0 2 0 dog-1-0101
eel-1-0101 4 0 0 eel-1-0101
elk-1-0101 9 0 0 elk-1-0101
elk-1-0202 0 1 0 elk-1-0202
fox 2 0 0 fox
gnu-1 1 0 4 gnu-1
hen-1 1 0 0 hen-1
hen-1-uncensored 4 0 0 hen-1-uncensored
ibis-1 1 0 0 ibis-1
ibis-1-1b 1 2 0 ibis-1-1b
`, " ", "\t"))}
	tests := []struct {
		id     string
		want   Verdict
		reason string
	}{
		{"ant-1", Sees, "9 of 10 providers list ant-1 with image input"},
		{"ant-1-0505-thinking", Sees, "9 of 10 providers list ant-1 with image input"},
		{"ant-1-high", Unknown, "variants of ant-1 differ in whether they take images"},
		{"ant-1-preview-0505", TextOnly, "3 providers list ant-1-preview as text-only"},
		{"ant-1-mini", Unknown, "no catalog lists it, though it is named like ant-1, which sees"},
		{"ant-1.5", Unknown, "no catalog lists this id"},
		{"ant-10", Unknown, "no catalog lists this id"},
		{"bee-1", Unknown, "providers disagree on bee-1: 3 list image input, 2 text only"},
		{"cat-1-thinking", Unknown, "variants of cat-1 differ in whether they take images"},
		{"cat-1-tuned", Unknown, "the name is easily confused with cat-1, which is text-only"},
		{"cat-1-vl", Sees, "one provider lists cat-1-vl with image input"},
		{"dog-1-0202", Unknown, "variants of dog-1 differ in whether they take images"},
		{"eel-1", Sees, "4 providers list eel-1-0101 with image input"},
		{"elk-1", Unknown, "variants of elk-1-0101 differ in whether they take images"},
		{"fox", Unknown, "the name is too short to tell which model it means"},
		{"gnu-1", Unknown, "this does not seem to be a chat model"},
		{"hen-1", Sees, "one provider lists hen-1 with image input"},
		{"hen-1-uncensored", Unknown, "several fine-tunes go by such a name, and not all of them take images"},
		{"ibis-1", Unknown, "the name is easily confused with ibis-1-1b, which is text-only"},
	}
	for _, test := range tests {
		if got := known.match(test.id); got.Verdict != test.want || got.Reason != test.reason {
			t.Errorf("%s: got %v, %q; want %v, %q", test.id, got.Verdict, got.Reason, test.want, test.reason)
		}
	}
}

func TestInstalledCatalogAddsEvidence(t *testing.T) {
	const models = `{"api": {
		"a": {"id": "acme/Heron-7.5", "input": ["text", "image"]},
		"b": {"id": "heron-7.5-mini", "input": ["text"]},
		"e": {"type": "chat", "id": "heron-8", "cost": {}, "input": ["text", "image"]},
		"f": {"id": "heron-9", "input": ["text", "image"], "type": "image"},
		"g": {"id": "heron-10"}, "h": {"input": ["text", "image"]},
		"c": {"id": "auto", "input": ["text", "image"]},
		"d": {"id": "glm-5.3", "input": ["text", "image"]}}}`
	newer := mustOpen(t, piPackage("99.0.0", models))
	for id, want := range map[string]Verdict{
		"heron-7-5:free": Sees, "heron-7.5-mini": TextOnly, "auto": Unknown, "glm-5.3": TextOnly, "glm-5.3-flash": Sees,
		"heron-8": Sees, "heron-9": Unknown, "heron-10": TextOnly,
	} {
		if got := Lookup(id, newer); got.Verdict != want {
			t.Errorf("Lookup(%q) = %+v, want %v", id, got, want)
		}
	}
	if got := Lookup("heron-7.5", mustOpen(t, piPackage("0.82.1", models))); got.Verdict != Unknown {
		t.Errorf("a release that is already counted was read again: %+v", got)
	}
}

func TestEmbeddedTableIsSearchable(t *testing.T) {
	previous := ""
	for line := range strings.Lines(embeddedVotes) {
		if strings.HasPrefix(line, "#") && previous == "" {
			continue
		}
		if line <= previous || strings.Count(line, "\t") != 4 {
			t.Fatalf("line %q is malformed or out of order", line)
		}
		previous = line
	}
}

func FuzzLookup(f *testing.F) {
	for _, id := range []string{"gpt-4o", "us.anthropic.claude-4-5-sonnet-20250929-v1:0", "gemma3:27b", "k2p5", "\x1b[2J", "a1p1p1"} {
		f.Add(id)
	}
	f.Fuzz(func(t *testing.T, id string) {
		got := Lookup(id, nil)
		if got.Reason == "" || strings.ContainsFunc(got.Reason, unicode.IsControl) {
			t.Errorf("unprintable reason %q", got.Reason)
		}
		if got.Verdict != Unknown && got.LooksLikeVision {
			t.Errorf("a verdict with a hint: %+v", got)
		}
		if weights := Lookup(id+".gguf", nil); weights.Verdict == Sees {
			t.Errorf("a weights file sees: %+v", weights)
		}
	})
}

func BenchmarkLookup(b *testing.B) {
	for _, n := range []int{20, 1_000, 10_000} {
		ids := make([]string, n)
		for i := range ids {
			ids[i] = [...]string{
				"openai/gpt-4o", "glm-5.3-flash-thinking", fmt.Sprintf("acme-model-%d-tuned", i), "Qwen3.8-27B-Q4_K_M.gguf",
			}[i%4]
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				for _, id := range ids {
					Lookup(id, nil)
				}
			}
		})
	}
}

// BenchmarkUncountedRelease is the one-off cost of ids that send Lookup to a
// pi-ai release newer than the embedded data. PI_AI_DIR names any real one.
func BenchmarkUncountedRelease(b *testing.B) {
	in := realInstall(b)
	ids := []string{"acme-1", "glm-5.3-flash-thinking", "claude-opus-9", "qwen3.5-9b-acme", "kimi-k9"}
	for _, n := range []int{1, len(ids)} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				installed := &Providers{additions: &additions{entries: sync.OnceValue(in.entries)}}
				for _, id := range ids[:n] {
					Lookup(id, installed)
				}
			}
		})
	}
}

func realInstall(tb testing.TB) install {
	installed, err := Installed(realPiAI(tb))
	if err != nil {
		tb.Fatal(err)
	}
	return installed.store.(install)
}

func TestEntriesCoverRealPiAI(t *testing.T) {
	in := realInstall(t)
	found := map[entry]bool{}
	for _, e := range in.entries() {
		found[entry{provider: e.provider, id: e.id}] = true
	}
	for _, name := range in.names() {
		for _, model := range in.route(name).Models {
			if !found[entry{provider: name, id: strings.ToLower(model.ID)}] {
				t.Errorf("%s: %s would cast no vote", name, model.ID)
			}
		}
	}
}
