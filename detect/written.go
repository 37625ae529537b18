package detect

import (
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// writtenRoute is a route as one file has it, whether or not dsh serves it.
type writtenRoute struct {
	name    string
	adapter dsh.Adapter
	config  *yamldoc.Node
}

// writtenModel is an entry of a route's models or modelOverrides.
type writtenModel struct {
	subject
	entry *yamldoc.Node
}

func routesIn(adapter dsh.Adapter, config *yamldoc.Node) []writtenRoute {
	switch name := config.Get("provider"); {
	case adapter == dsh.DeepSeek:
		return []writtenRoute{{"deepseek-official", adapter, config}}
	case adapter == dsh.DeepSeekAccount:
		return []writtenRoute{{"deepseek-account", adapter, config}}
	case name.Is(yamldoc.String):
		return []writtenRoute{{name.Text, adapter, config}}
	}
	var routes []writtenRoute
	for _, pair := range config.Get("providers").Entries() {
		routes = append(routes, writtenRoute{pair.Key.Text, adapter, pair.Value})
	}
	return routes
}

func (r writtenRoute) models() []writtenModel {
	var models []writtenModel
	for _, entry := range r.config.Get("models").Elements() {
		if id := entry.Get("id"); id.Is(yamldoc.String) {
			models = append(models, writtenModel{subject{r.name, id.Text}, entry})
		}
	}
	for _, pair := range r.config.Get("modelOverrides").Entries() {
		models = append(models, writtenModel{subject{r.name, pair.Key.Text}, pair.Value})
	}
	return models
}

// declarations lists the entries that validly declare image input, with that pair.
func (r writtenRoute) declarations(yield func(subject, *yamldoc.Pair) bool) {
	for _, m := range r.models() {
		if pair := m.entry.Pair(r.adapter.InputKey()); pair != nil && pair.Value.Has(dsh.Image) && !yield(m.subject, pair) {
			return
		}
	}
}

// inheritingIDs lists a route's entries that would follow its defaultInput.
func inheritingIDs(route *yamldoc.Node) []string {
	var ids []string
	for _, m := range (writtenRoute{config: route}).models() {
		if len(m.entry.Get("input").Elements()) == 0 {
			ids = append(ids, m.id)
		}
	}
	return ids
}

// saysImage reports whether a value, of whatever shape, asks for images.
func saysImage(value *yamldoc.Node) bool {
	switch value.Kind {
	case yamldoc.Bool:
		return value.Truthy()
	case yamldoc.Map:
		return slices.ContainsFunc(value.Pairs, func(pair *yamldoc.Pair) bool { return isInputKey(pair.Key.Text) && saysImage(pair.Value) })
	default:
		words, _ := modalityWords(value)
		return slices.Contains(words, dsh.Image) || slices.Contains(words, "vision")
	}
}

// saysTextOnly reports whether a pair turns images off, in whatever words.
func saysTextOnly(pair *yamldoc.Pair) bool {
	if !meansInput(pair.Key.Text) {
		return false
	}
	words, _ := modalityWords(pair.Value)
	return pair.Value.Is(yamldoc.Bool) && !pair.Value.Truthy() || slices.Equal(words, []string{dsh.Text})
}

// modalityWords splits a string, or a list of strings, into lower-case words.
func modalityWords(value *yamldoc.Node) (words []string, ok bool) {
	items := value.Items
	if value.Kind != yamldoc.List {
		items = []*yamldoc.Node{value}
	}
	for _, item := range items {
		if item.IsSet() && item.Kind != yamldoc.String {
			return nil, false
		}
		words = append(words, strings.FieldsFunc(strings.ToLower(item.Str()), func(r rune) bool { return strings.ContainsRune(" ,，、+|[]'\"", r) })...)
	}
	return words, true
}

// isInputKey reports whether people use a key to say that a model takes images.
func isInputKey(key string) bool {
	return meansInput(key) || slices.Contains([]string{"modalities", "modality", "capabilities", "image", "images", "multimodal"}, squash(key))
}

// meansInput is false for the keys that could as well be about making images.
func meansInput(key string) bool {
	switch squash(key) {
	case "input", "inputs", "inputmodalities", "inputmodality", "inputtypes", "imageinput", "vision", "supportsvision", "supportsimage", "supportsimages":
		return true
	}
	return false
}

// holdsUnjudged reports whether config has values that dsh may reject without our knowing.
func holdsUnjudged(config *yamldoc.Node) bool {
	return config.Get("compat") != nil || config.Get("reasoningEfforts") != nil || slices.ContainsFunc(config.Elements(), holdsUnjudged) ||
		slices.ContainsFunc(config.Entries(), func(pair *yamldoc.Pair) bool { return holdsUnjudged(pair.Value) })
}

const unjudged = "it would bring `compat` or `reasoningEfforts` into force, which only dsh can judge"

// squash drops what people get wrong in a name: its case and its separators.
func squash(name string) string {
	return strings.ToLower(strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return r
	}, name))
}
