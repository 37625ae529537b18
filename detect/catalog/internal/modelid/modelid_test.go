package modelid

import (
	"slices"
	"testing"
)

func TestParse(t *testing.T) {
	for id, want := range map[string]Name{
		"Qwen/Qwen3.5-35B-A3B":                         {Key: "qwen-3-5-35b-a3b"},
		"qwen2.5vl:7b":                                 {Key: "qwen-2-5-vl-7b"},
		"accounts/fireworks/models/kimi-k2p5":          {Key: "kimi-k2-5"},
		"us.anthropic.claude-3-5-sonnet-20241022-v2:0": {Key: "claude-sonnet-3-5-20241022"},
		"minimax.minimax-m2":                           {Key: "minimax-m2"},
		"gpt-4.1-2025-04-14":                           {Key: "gpt-4-1-20250414"},
		"gemini-2.5-flash-preview-09-2025":             {Key: "gemini-2-5-flash-preview-092025"},
		"grok-4.20-0309":                               {Key: "grok-4-20-0309"},
		"【官转】gemini-claude-4.0-sonnet":                 {Key: "claude-sonnet-4"},
		"doubao-seed-2-0-pro-260215":                   {Key: "seed-2-pro-260215"},
		"qwen3:0.6b":                                   {Key: "qwen-3-0-6b"},
		"command-r+":                                   {Key: "command-r-plus"},
		"gemma3:latest":                                {Key: "gemma-3"},
		"mistral-small:latest":                         {Key: "mistral-small-ollama"},
		"~google/gemini-flash-latest":                  {Key: "gemini-flash-latest"},
		"Qwen3.5-9B-Q4_K_M-00001-of-00002.gguf":        {Key: "qwen-3-5-9b", Local: true},
		"Qwen3.5-9B-fp8-thinking":                      {Key: "qwen-3-5-9b-thinking", Local: true},
		"Qwen3.5-9B-IQ3_XXS":                           {Key: "qwen-3-5-9b", Local: true},
		"acme/Qwen3.5-9B-GGUF/model":                   {Key: "model", Local: true},
		"D:/llm/Qwen3.5-9B":                            {Key: "qwen-3-5-9b", Local: true},
		"":                                             {},
	} {
		if got := Parse(id); got != want {
			t.Errorf("Parse(%q) = %+v, want %+v", id, got, want)
		}
	}
}

func TestStem(t *testing.T) {
	for key, want := range map[Key]Key{
		"claude-opus-4-5-20251101-thinking-free": "claude-opus-4-5",
		"qwen-3-5-35b-a3b-instruct":              "qwen-3-5-35b",
		"inkling-free":                           "inkling",
		"mistral-small-2501":                     "mistral-small-2501",
		"qwen-vl-max-latest":                     "qwen-vl-max",
		"qwen-max-latest":                        "qwen-max-latest",
		"gemini-2-5-pro-search":                  "gemini-2-5-pro",
		"gpt-4o-search":                          "gpt-4o-search",
		"deepseek-chat":                          "deepseek-chat",
		"glm-5-3-flash":                          "glm-5-3-flash",
		"gemma-3-270m":                           "gemma-3-270m",
	} {
		if got := key.Stem(); got != want {
			t.Errorf("stem of %s = %s, want %s", key, got, want)
		}
	}
}

func TestParts(t *testing.T) {
	got := slices.Collect(Key("my-kimi-k2-5").Parts())
	if want := []Key{"kimi-k2-5", "k2-5"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
