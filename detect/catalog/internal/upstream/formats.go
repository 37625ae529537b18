package upstream

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"

	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/tally"
)

type reader = func(data []byte) ([]tally.Listing, error)

// collect decodes the JSON object that data starts with, and visits its
// members in the order of their keys.
func collect[V any](data []byte, visit func(key string, value V) []tally.Listing) ([]tally.Listing, error) {
	var object map[string]V
	if err := json.NewDecoder(bytes.NewReader(data)).Decode(&object); err != nil {
		return nil, err
	}
	var listings []tally.Listing
	for _, key := range slices.Sorted(maps.Keys(object)) {
		listings = append(listings, visit(key, object[key])...)
	}
	return listings, nil
}

func each[M any](models map[string]M, listing func(id string, model M) tally.Listing) []tally.Listing {
	var listings []tally.Listing
	for _, id := range slices.Sorted(maps.Keys(models)) {
		listings = append(listings, listing(id, models[id]))
	}
	return listings
}

func kind(chats, sees bool) tally.Kind {
	switch {
	case !chats:
		return tally.NotChat
	case sees:
		return tally.Vision
	}
	return tally.Text
}

// piModel is a model as pi-ai and its fork oh-my-pi describe it.
type piModel struct {
	ID, Provider, Type, Kind string
	Input                    []string
	ContextWindow            float64
}

// listings leaves out a text-only model without a context window: that is how
// oh-my-pi records an id of which a gateway told it nothing more.
func (m piModel) listings() []tally.Listing {
	task := cmp.Or(m.Type, m.Kind, "chat")
	chats := task == "chat" || task == "tiny"
	listing := tally.Listing{Provider: m.Provider, ID: m.ID, Kind: kind(chats, slices.Contains(m.Input, "image"))}
	if listing.Kind == tally.Text && m.ContextWindow == 0 {
		return nil
	}
	return []tally.Listing{listing}
}

// readPiAI reads {group: {key: model}}.
func readPiAI(data []byte) ([]tally.Listing, error) {
	return collect(data, func(_ string, models map[string]piModel) (listings []tally.Listing) {
		for _, key := range slices.Sorted(maps.Keys(models)) {
			listings = append(listings, models[key].listings()...)
		}
		return listings
	})
}

type modalities struct{ Input, Output []string }

func (m modalities) kind() tally.Kind {
	return kind(slices.Contains(m.Input, "text") && slices.Contains(m.Output, "text"), slices.Contains(m.Input, "image"))
}

// readModelsDev reads the api.json of models.dev.
func readModelsDev(data []byte) ([]tally.Listing, error) {
	type model struct{ Modalities modalities }
	return collect(data, func(name string, provider struct{ Models map[string]model }) []tally.Listing {
		return each(provider.Models, func(id string, m model) tally.Listing {
			return tally.Listing{Provider: name, ID: id, Kind: m.Modalities.kind()}
		})
	})
}

// readCline reads Cline's digest of models.dev, which leaves the modalities of
// an ordinary chat model to its capabilities.
func readCline(data []byte) ([]tally.Listing, error) {
	type model struct {
		Capabilities []string
		Modalities   *modalities
	}
	return collect(data, func(provider string, models map[string]model) []tally.Listing {
		return each(models, func(id string, m model) tally.Listing {
			listing := tally.Listing{Provider: provider, ID: id, Kind: kind(true, slices.Contains(m.Capabilities, "images"))}
			if m.Modalities != nil {
				listing.Kind = m.Modalities.kind()
			}
			return listing
		})
	})
}

// readLiteLLM reads LiteLLM's price table. Many of its vision models lack
// supports_vision, so a chat model without the field is not counted.
func readLiteLLM(data []byte) ([]tally.Listing, error) {
	type model struct {
		Provider string `json:"litellm_provider"`
		Mode     string
		Sees     *bool `json:"supports_vision"`
	}
	return collect(data, func(id string, m model) []tally.Listing {
		chats := m.Mode == "chat" || m.Mode == "responses"
		if id == "sample_spec" || m.Mode == "" || chats && m.Sees == nil {
			return nil
		}
		return []tally.Listing{{Provider: m.Provider, ID: id, Kind: kind(chats, chats && *m.Sees)}}
	})
}

func gzipped(read reader) reader {
	return func(data []byte) ([]tally.Listing, error) {
		plain, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		if data, err = io.ReadAll(plain); err != nil {
			return nil, err
		}
		return read(data)
	}
}

// script reads the JavaScript object literal that follows the pattern, by
// rewriting it as JSON instead of running it.
func script(pattern string, read reader) reader {
	return func(data []byte) ([]tally.Listing, error) {
		start := regexp.MustCompile(pattern).FindIndex(data)
		if start == nil {
			return nil, fmt.Errorf("nothing matches %s", pattern)
		}
		token := regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w$]+:|![01]|,\s*[}\]]`)
		return read(token.ReplaceAllFunc(data[start[1]:], jsonToken))
	}
}

func jsonToken(token []byte) []byte {
	last := len(token) - 1
	switch token[0] {
	case '"':
		return bytes.ReplaceAll(token, []byte(`\x`), []byte(`\u00`))
	case '\'': // only prose that holds a double quote is written so
		return []byte(`""`)
	case '!':
		return fmt.Append(nil, token[1] == '0')
	case ',':
		return token[last:]
	}
	return fmt.Appendf(nil, "%q:", token[:last])
}
