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
			"b:1": {id: "b:1", provider: "p", input: ["text"], reasoning: true, },
			"c": {id: "c", provider: "p", type: "image", input: ["image"], }, }, };`},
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

func TestChangedFormatIsAnError(t *testing.T) {
	source := Source{files: "models.json", read: readPiAI}
	_, err := source.listings(fstest.MapFS{"models.json": {Data: []byte(`{"p": {"a": {"id": "a", "inputs": ["image"]}}}`)}})
	if err == nil || !strings.Contains(err.Error(), "has its format changed?") {
		t.Errorf("error = %v", err)
	}
}
