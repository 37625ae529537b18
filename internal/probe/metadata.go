package probe

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dsh-vision/dsh-vision/internal/vision"
)

// Claim is what an endpoint's metadata says about a model's input. It is never
// proof: operators set it by hand, and services get it wrong.
type Claim string

// The claims that metadata can make.
const (
	NoClaim     Claim = ""
	ClaimsImage Claim = "image"
	ClaimsText  Claim = "text"
)

func claimOf(takesImages bool) Claim {
	if takesImages {
		return ClaimsImage
	}
	return ClaimsText
}

// source is a request that may describe models. It costs nothing and loads none.
type source struct {
	path string
	// about is set where a request describes one model. It returns its query and body.
	about func(model string) (query string, body []byte)
}

// sourcesUnder lists where to look, the likeliest first, for an API at basePath.
func sourcesUnder(basePath string) []source {
	root := strings.TrimSuffix(basePath, "/v1")
	sources := []source{
		{path: basePath + "/models"}, // OpenRouter, DeepSeek, Anthropic, llama.cpp, gateways
		{path: root + "/model/info"}, // LiteLLM
	}
	if root != "" { // local servers keep their API at the root
		return sources
	}
	return append(sources,
		source{path: "/api/v1/models"}, // LM Studio
		source{path: "/api/v0/models"},
		source{path: "/api/show", about: func(model string) (string, []byte) { // Ollama
			return "", fmt.Appendf(nil, `{"model":%s}`, gjson.AppendJSONString(nil, model))
		}},
		source{path: "/props", about: func(model string) (string, []byte) { // llama.cpp
			return "?autoload=false&model=" + url.QueryEscape(model), nil
		}},
	)
}

// mostMetadataRequests bounds the requests of readClaims.
func mostMetadataRequests(basePath string, models int) int {
	n := 0
	for _, s := range sourcesUnder(basePath) {
		if n++; s.about != nil {
			n += models - 1
		}
	}
	return n
}

// readClaims asks the sources in turn, until one has something to say. Failures
// are expected, since each server has only some of them.
func readClaims(ctx context.Context, client *vision.Client, models []string) map[string]Claim {
	for _, s := range sourcesUnder(client.BasePath()) {
		if claims := s.read(ctx, client, models); len(claims) > 0 {
			return claims
		}
	}
	return nil
}

func (s source) read(ctx context.Context, client *vision.Client, models []string) map[string]Claim {
	if s.about == nil {
		listing, err := client.Fetch(ctx, s.path, nil)
		if err != nil {
			return nil
		}
		return claimsInListing(gjson.ParseBytes(listing), models)
	}
	claims := map[string]Claim{}
	for _, model := range models {
		query, body := s.about(model)
		entry, err := client.Fetch(ctx, s.path+query, body)
		if err != nil && failureIn(err).Kind != vision.NoModel {
			break
		}
		if claim := claimIn(gjson.ParseBytes(entry)); claim != NoClaim {
			claims[model] = claim
		}
	}
	return claims
}

func claimsInListing(listing gjson.Result, models []string) map[string]Claim {
	claims := map[string]Claim{}
	for _, entries := range []gjson.Result{listing.Get("models"), listing.Get("data")} {
		entries.ForEach(func(key, entry gjson.Result) bool {
			for _, id := range []gjson.Result{key, entry.Get("id"), entry.Get("key"), entry.Get("model_name")} {
				if !slices.Contains(models, id.Str) {
					continue
				}
				if claim := claimIn(entry); claim != NoClaim {
					claims[id.Str] = claim
				}
			}
			return true
		})
	}
	return claims
}

// claimIn reads one model's entry in any of the known spellings. A missing field
// is no claim.
func claimIn(entry gjson.Result) Claim {
	for _, path := range []string{"architecture.input_modalities", "input_modalities", "inputModalities", "modalities.input", "input"} {
		if list := entry.Get(path); list.Get("#").Int() > 0 {
			return claimOf(lists(list, "image"))
		}
	}
	for _, path := range []string{
		"capabilities.vision", "capabilities.image_input.supported", "modalities.vision",
		"model_info.supports_vision", "supports_vision", "vision",
	} {
		if flag := entry.Get(path); flag.IsBool() {
			return claimOf(flag.Bool())
		}
	}
	if input, _, ok := strings.Cut(entry.Get("architecture.modality").Str, "->"); ok {
		return claimOf(strings.Contains(input, "image"))
	}
	// Ollama lists "vision" beside "completion". llama.cpp's
	// "multimodal" may mean audio.
	if list := entry.Get("capabilities"); lists(list, "vision") || lists(list, "completion") && !lists(list, "multimodal") {
		return claimOf(lists(list, "vision"))
	}
	if kind := entry.Get("type").Str; kind == "vlm" || kind == "llm" && entry.Get("compatibility_type").Exists() {
		return claimOf(kind == "vlm")
	}
	return NoClaim
}

func lists(list gjson.Result, word string) bool {
	return slices.ContainsFunc(list.Array(), func(item gjson.Result) bool {
		return strings.EqualFold(item.Str, word) || item.Get("type").Str == word
	})
}
