package upstream

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/tally"
)

// These libraries keep tables of their own, rich in Chinese and open-weights
// models. One that names no provider counts as a provider itself.

// readLLMCapa reads one of llmcapa's files. Text-only is its default, so only the
// models with image input are counted.
func readLLMCapa(data []byte) ([]tally.Listing, error) {
	var file struct {
		Models []struct {
			Provider string
			ID       string   `json:"model_id"`
			Input    []string `json:"input_modalities"`
			Output   []string `json:"output_modalities"`
		}
	}
	err := json.Unmarshal(data, &file)
	var listings []tally.Listing
	for _, m := range file.Models {
		listing := tally.Listing{Provider: m.Provider, ID: m.ID, Kind: modalities{m.Input, m.Output}.kind()}
		if listing.Kind == tally.Text || !trustedInLLMCapa(m.Provider) {
			continue
		}
		listings = append(listings, listing)
		if m.Provider == "ollama" && !strings.Contains(m.ID, ":") {
			listing.ID += ":latest" // as Ollama's API spells it
			listings = append(listings, listing)
		}
	}
	return listings, err
}

// trustedInLLMCapa matches Chinese services and Ollama, which other sources lack.
// Much of the rest is guessed: even gemma-3-4b-novision has image input there.
func trustedInLLMCapa(provider string) bool {
	switch provider {
	case "baidu", "bytedance-seed", "deepseek", "moonshot", "novita", "qwen", "siliconflow", "stepfun", "xiaomi", "z-ai", "ollama":
		return true
	}
	return false
}

// readXinference reads a model family, under the names of its original weights.
func readXinference(data []byte) ([]tally.Listing, error) {
	var families []struct {
		Abilities []string        `json:"model_ability"`
		Specs     json.RawMessage `json:"model_specs"`
	}
	err := json.Unmarshal(data, &families)
	var listings []tally.Listing
	for _, family := range families {
		// A base model shares its name with the chat model as Ollama spells it.
		if !slices.Contains(family.Abilities, "chat") {
			continue
		}
		kind := kind(true, slices.Contains(family.Abilities, "vision"))
		for _, id := range gjson.GetBytes(family.Specs, `#(model_format=="pytorch")#.model_src.huggingface.model_id`).Array() {
			listings = append(listings, tally.Listing{Provider: "xinference", ID: id.Str, Kind: kind})
		}
	}
	return listings, err
}

// readLazyLLM reads the Python dictionary of LazyLLM's model types.
func readLazyLLM(data []byte) ([]tally.Listing, error) {
	var listings []tally.Listing
	for _, entry := range regexp.MustCompile(`(?m)^    '([^']+)': '(\w+)',`).FindAllStringSubmatch(string(data), -1) {
		id, task := entry[1], entry[2]
		listings = append(listings, tally.Listing{Provider: "lazyllm", ID: id, Kind: kind(task == "llm" || task == "vlm", task == "vlm")})
	}
	return listings, nil
}

// readVVLLM reads vv-llm's catalog of the makers' own services.
func readVVLLM(data []byte) ([]tally.Listing, error) {
	type model struct {
		ID   string
		Sees bool `json:"native_multimodal"`
	}
	backends := []byte(gjson.GetBytes(data, "backends").Raw)
	return collect(backends, func(provider string, backend struct{ Models map[string]model }) []tally.Listing {
		return each(backend.Models, func(_ string, m model) tally.Listing {
			return tally.Listing{Provider: provider, ID: m.ID, Kind: kind(true, m.Sees)}
		})
	})
}
