package upstream

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/tally"
)

func TestFormats(t *testing.T) {
	want := []tally.Listing{
		{Provider: "p", ID: "a", Kind: tally.Vision},
		{Provider: "p", ID: "b:1", Kind: tally.Text},
		{Provider: "p", ID: "c", Kind: tally.NotChat},
	}
	for name, test := range map[string]struct {
		read reader
		data string
	}{
		"pi-ai as a script": {script(`MODELS = `, readPiAI), `export const MODELS = {"p": {
			"a": {id: "a", provider: "p", input: ["text", "image"], },
			"b:1": {id: "b:1", provider: "p", input: ["text"], contextWindow: 8, reasoning: true, },
			"bare": {id: "bare", provider: "p", input: ["text"], contextWindow: null, },
			"c": {id: "c", provider: "p", type: "image", input: ["image"], }, }, };`},
		"oh-my-pi": {readOhMyPi, `{"version": 1, "keys": ["input", "contextWindow", "kind"],
			"nodes": [[1, ["text", "image"]], [1, ["text"]], [0, [0, [0]]], [0, [0, [1]]], [0, [0, [0], 2, "image"]],
				[0, [1, 8]], [0, [0, [1], 1, null]]],
			"providers": [["p", [5], [["a", [2]], ["b:1", [3]], ["bare", [6]], ["c", [4]]]]]}`},
		"models.dev": {readModelsDev, `{"p": {"models": {
			"a": {"modalities": {"input": ["text", "image"], "output": ["text"]}},
			"b:1": {"attachment": true, "modalities": {"input": ["text", "pdf"], "output": ["text"]}},
			"c": {"modalities": {"input": ["text", "image"], "output": ["image"]}}}}}`},
		"Cline": {script(`providers:`, readCline), `x={providers:{p:{a:{name:'say "hi"',on:!0,capabilities:["images"]},` +
			`"b:1":{name:"caf\xE9, x:}",capabilities:["files"]},c:{modalities:{input:["audio"],output:["text"]}}}}};f()`},
		"LiteLLM": {readLiteLLM, `{
			"a": {"litellm_provider": "p", "mode": "responses", "supports_vision": true},
			"b:1": {"litellm_provider": "p", "mode": "chat", "supports_vision": false},
			"c": {"litellm_provider": "p", "mode": "embedding"},
			"silent": {"litellm_provider": "p", "mode": "chat"}}`},
	} {
		got, err := test.read([]byte(test.data))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestLibraries(t *testing.T) {
	sees := func(provider, id string) tally.Listing {
		return tally.Listing{Provider: provider, ID: id, Kind: tally.Vision}
	}
	blind := func(provider, id string) tally.Listing {
		return tally.Listing{Provider: provider, ID: id, Kind: tally.Text}
	}
	for name, test := range map[string]struct {
		read reader
		data string
		want []tally.Listing
	}{
		"llmcapa": {
			readLLMCapa, `{"models": [
			{"provider": "ollama", "model_id": "a", "input_modalities": ["text", "image"], "output_modalities": ["text"]},
			{"provider": "ollama", "model_id": "a:7b", "input_modalities": ["text", "image"], "output_modalities": ["text"]},
			{"provider": "ollama", "model_id": "by-default", "input_modalities": ["text"], "output_modalities": ["text"]},
			{"provider": "huggingface", "model_id": "guessed", "input_modalities": ["text", "image"], "output_modalities": ["text"]}]}`,
			[]tally.Listing{sees("ollama", "a"), sees("ollama", "a:latest"), sees("ollama", "a:7b")},
		},
		"Xinference": {
			readXinference, `[
			{"model_ability": ["chat", "vision"], "model_specs": [
				{"model_format": "pytorch", "model_src": {"huggingface": {"model_id": "a"}}},
				{"model_format": "awq", "model_src": {"huggingface": {"model_id": "quantised"}}}]},
			{"model_ability": ["chat"], "model_specs": [{"model_format": "pytorch", "model_src": {"huggingface": {"model_id": "b"}}}]},
			{"model_ability": ["generate"], "model_specs": [{"model_format": "pytorch", "model_src": {"huggingface": {"model_id": "base"}}}]}]`,
			[]tally.Listing{sees("xinference", "a"), blind("xinference", "b")},
		},
		"LazyLLM": {
			readLazyLLM, "MODEL_MAPPING = {\n    'a': 'vlm',\n    # 'retired': 'vlm',\n    'b': 'llm',\n    'c': 'tts',\n}",
			[]tally.Listing{sees("lazyllm", "a"), blind("lazyllm", "b"), {Provider: "lazyllm", ID: "c", Kind: tally.NotChat}},
		},
		"vv-llm": {
			readVVLLM, `{"backends": {"p": {"models": {
			"a": {"id": "a", "native_multimodal": true}, "b": {"id": "b", "native_multimodal": false}}}}}`,
			[]tally.Listing{sees("p", "a"), blind("p", "b")},
		},
	} {
		got, err := test.read([]byte(test.data))
		if diff := cmp.Diff(test.want, got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestChangedFormatIsAnError(t *testing.T) {
	source := Source{files: "models.json", read: readPiAI}
	_, err := source.listings(fstest.MapFS{"models.json": {Data: []byte(`{"p": {"a": {"id": "a", "inputs": ["image"]}}}`)}})
	if err == nil || !strings.Contains(err.Error(), "has its format changed?") {
		t.Errorf("error = %v", err)
	}
}
