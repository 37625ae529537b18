package detect

import (
	"strings"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// Link is one of the rules that dsh tries, in order, for a model's input.
type Link struct {
	Rule    string
	Says    string
	Span    patch.Span
	Decides bool
}

// Chain lists every rule for a model's input, with the one that decides marked.
func Chain(m *dsh.Model) []Link {
	if m.Origin == dsh.HardCoded {
		return []Link{{Rule: "the adapter", Says: dsh.Text, Decides: true}}
	}
	key := m.Route.Adapter.InputKey()
	chain := []Link{pairLink(m, "its own "+key, m.Entry.Pair(key))}
	shipped := Link{Rule: "pi-ai's catalog", Says: "not on this route", Decides: m.Origin == dsh.FromCatalog || m.Origin == dsh.BuiltIn}
	if m.Shipped != nil {
		shipped.Says = Modalities(m.Shipped)
	}
	if m.Route.Adapter == dsh.PiAI {
		chain = append(chain, shipped, pairLink(m, "the route's defaultInput", m.Route.Config.Pair("defaultInput")))
	} else {
		if shipped.Rule = "dsh's built-in list"; m.Route.Config.Get("models").IsSet() {
			shipped.Says, shipped.Span = "replaced by `models`", m.Route.Config.Pair("models").Key.Span
		}
		chain = append(chain, shipped)
	}
	return append(chain, Link{Rule: "the default", Says: dsh.Text, Decides: m.Origin == dsh.Default})
}

func pairLink(m *dsh.Model, rule string, pair *yamldoc.Pair) Link {
	if pair == nil {
		return Link{Rule: rule, Says: "not set"}
	}
	var words []string
	for _, item := range pair.Value.Items {
		words = append(words, item.Str())
	}
	link := Link{Rule: rule, Says: Modalities(words), Span: pair.Key.Span, Decides: pair == m.Declaration}
	switch {
	case link.Decides && m.Input == nil, pair.Value.Is(yamldoc.Expression):
		link.Says = "an expression"
	case len(words) == 0:
		link.Says = "empty"
	}
	return link
}

// Modalities words an input list.
func Modalities(input []string) string {
	if input == nil {
		return "cannot tell"
	}
	words := make([]string, len(input))
	for i, word := range input {
		if words[i] = word; word == "" {
			words[i] = "null"
		}
	}
	return strings.Join(words, ", ")
}
