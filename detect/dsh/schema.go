package dsh

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// reading is one pass of an adapter over one config: the routes that it
// describes, and everything in it that dsh rejects.
type reading struct {
	profile *Profile
	row     *Row
	config  *yamldoc.Node
	routes  []*Route
	faults  []*Fault
	opaque  []*yamldoc.Node
	// unserved are the models that faults have taken out of routes.
	unserved []*Model

	catalogNames []string
	route, id    string // where the pass has got to
}

func (r *reading) fail(kind FaultKind, loss Loss, span patch.Span, format string, args ...any) *Fault {
	fault := newFault(kind, span, loss, format, args...)
	fault.Route, fault.ID = r.route, r.id
	r.faults = append(r.faults, fault)
	return fault
}

// failPair rejects a pair's value, which costs the whole section.
func (r *reading) failPair(kind FaultKind, owner *yamldoc.Node, pair *yamldoc.Pair, format string, args ...any) {
	span := pair.Value.Written()
	if span.Start == span.End {
		span = pair.Key.Span
	}
	fault := r.fail(kind, LosesSection, span, "`%s` %s", pair.Key.Text, fmt.Sprintf(format, args...))
	fault.Owner, fault.Pair = owner, pair
}

// typed returns a key's value if it has the given kind.
func (r *reading) typed(owner *yamldoc.Node, key string, kind yamldoc.Kind) *yamldoc.Node {
	switch pair := owner.Pair(key); {
	case pair == nil || !pair.Value.IsSet() || isExpression(pair.Value):
	case pair.Value.Kind != kind:
		r.failPair(BadValue, owner, pair, "must be %s, and this is %s", kind, pair.Value.Kind)
	default:
		return pair.Value
	}
	return nil
}

// structure is typed, for a value that decides what is served.
func (r *reading) structure(owner *yamldoc.Node, key string, kind yamldoc.Kind) *yamldoc.Node {
	if value := owner.Get(key); isExpression(value) {
		r.opaque = append(r.opaque, value)
	}
	return r.typed(owner, key, kind)
}

// mapping reports whether n can be read as a mapping. An empty value can.
func (r *reading) mapping(n *yamldoc.Node, what string) bool {
	switch {
	case n.Is(yamldoc.Expression):
		r.opaque = append(r.opaque, n)
	case n.IsSet() && n.Kind != yamldoc.Map:
		r.fail(BadValue, LosesSection, n.Written(), "%s must be a mapping, and this is %s", what, n.Kind)
	default:
		return true
	}
	return false
}

// A rule says what is wrong with a value that is neither empty nor an expression.
type rule func(*yamldoc.Node) string

// check applies the rule that ruleFor gives for each key. Other keys pass, as in dsh.
func (r *reading) check(owner *yamldoc.Node, ruleFor func(key string) rule) {
	for _, pair := range owner.Entries() {
		if rule := ruleFor(pair.Key.Text); rule != nil && pair.Value.IsSet() && !isExpression(pair.Value) {
			if complaint := rule(pair.Value); complaint != "" {
				r.failPair(BadValue, owner, pair, "%s", complaint)
			}
		}
	}
}

// refuseEmpty covers the keys that dsh uses without first checking for null.
func (r *reading) refuseEmpty(owner *yamldoc.Node, keys ...string) {
	for _, key := range keys {
		if pair := owner.Pair(key); pair != nil && (pair.Value.Kind == yamldoc.Null || pair.Value.Is(yamldoc.String) && pair.Value.Text == "") {
			r.failPair(BadValue, owner, pair, "is empty; give it a value or remove it")
		}
	}
}

// refuseOnUse covers a model's field that passes at boot, and fails each use of the model.
func (r *reading) refuseOnUse(entry *yamldoc.Node, pair *yamldoc.Pair) {
	fault := r.fail(BadValue, LosesModel, pair.Key.Span, "`%s` is empty, which fails every use of this model; give it a value or remove it", pair.Key.Text)
	fault.Owner, fault.Pair, fault.onUse = entry, pair, true
}

func isString(n *yamldoc.Node) string {
	if n.Kind != yamldoc.String {
		return fmt.Sprintf("must be a string, and this is %s; put it in quotes", n.Kind)
	}
	return ""
}

func wholeNumber(least float64) rule {
	return func(n *yamldoc.Node) string {
		if n.Kind != yamldoc.Number || n.Number != math.Trunc(n.Number) || n.Number < least || math.IsInf(n.Number, 0) {
			return fmt.Sprintf("must be a whole number from %g, without quotes, commas or units", least)
		}
		return ""
	}
}

func isDelay(n *yamldoc.Node) string {
	if n.Kind != yamldoc.Number || !(n.Number > 0 && n.Number <= math.MaxInt32) {
		return fmt.Sprintf("must be a number of milliseconds above 0 and up to %d", math.MaxInt32)
	}
	return ""
}

// forKeys gives one rule to the named keys.
func forKeys(shared rule, keys ...string) func(key string) rule {
	return func(key string) rule {
		if slices.Contains(keys, key) {
			return shared
		}
		return nil
	}
}

func oneOf(words ...string) rule {
	return func(n *yamldoc.Node) string {
		if !slices.Contains(words, n.Str()) {
			return "must be one of " + strings.Join(words, ", ")
		}
		return ""
	}
}

// tuning is oneOf where the release's words are known, and else any string.
func (r *reading) tuning(words ...string) rule {
	if r.profile.home.Release.Generation == GenerationA {
		return oneOf(words...)
	}
	return isString
}

func (r *reading) isHeaders(n *yamldoc.Node) string {
	if n.Kind != yamldoc.Map {
		return fmt.Sprintf("must be a mapping, and this is %s", n.Kind)
	}
	for _, pair := range n.Pairs {
		switch value := pair.Value; {
		case !value.IsSet() || isExpression(value):
		case value.Kind != yamldoc.String:
			return fmt.Sprintf("holds %s, and each of its values must be a string; put it in quotes", value.Kind)
		case r.profile.home.Release.checksHeaders() && !isSendable(pair.Key.Text, value.Text):
			return "holds a header that HTTP cannot carry; a name takes no spaces, and a value is one line of Latin-1 text"
		}
	}
	return ""
}

func isSendable(name, value string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) }) &&
		!strings.ContainsFunc(strings.Trim(value, " \t\r\n"), func(r rune) bool { return r == 0 || r == '\r' || r == '\n' || r > 0xff })
}

func isNumber(n *yamldoc.Node) string {
	if n.Kind != yamldoc.Number {
		return fmt.Sprintf("must be a number, and this is %s", n.Kind)
	}
	return ""
}

func isVariable(n *yamldoc.Node) string {
	name := n.Str()
	if name == "" || name[0] >= '0' && name[0] <= '9' || strings.Trim(strings.ToUpper(name), "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
		return "must name a variable, such as MY_API_KEY; the key itself belongs in that variable or in dsh's credentials"
	}
	return ""
}

// modalityRules are what an adapter demands of a list of modalities, beyond its words.
type modalityRules struct{ nonEmpty, distinct bool }

func (r *reading) modalities(owner *yamldoc.Node, key string, rules modalityRules) {
	pair := owner.Pair(key)
	if pair == nil || !pair.Value.IsSet() || isExpression(pair.Value) {
		return
	}
	list := pair.Value
	if list.Kind != yamldoc.List {
		r.failPair(BadModality, owner, pair, "must be a list, such as `[text, image]`, and this is %s", list.Kind)
		return
	}
	if len(list.Items) == 0 && rules.nonEmpty {
		r.failPair(BadModality, owner, pair, "must not be an empty list")
	}
	seen := map[string]bool{}
	for _, item := range list.Items {
		switch {
		case isExpression(item), item.Kind == yamldoc.Null && !rules.distinct:
		case item.Str() != Text && item.Str() != Image:
			r.failPair(BadModality, owner, pair, "may hold only `text` and `image`, in lower case")
			r.faults[len(r.faults)-1].Span = item.Written()
			return
		case rules.distinct && seen[item.Text]:
			r.failPair(BadModality, owner, pair, "must not name %s twice", item.Text)
			return
		default:
			seen[item.Text] = true
		}
	}
}

// listedModels reads the entries of a models list. It leaves out those without a
// usable id, and calls check on the rest.
func (r *reading) listedModels(route *Route, list *yamldoc.Node, repeatLoss Loss, check func(entry *yamldoc.Node)) []*Model {
	models := make([]*Model, 0, len(list.Elements()))
	seen := make(map[string]bool, len(list.Elements()))
	for _, entry := range list.Elements() {
		r.id = ""
		if !r.mapping(entry, "a model, as in `- id: my-model`,") {
			continue
		}
		switch id := entry.Get("id"); {
		case !id.IsSet():
			r.fail(BadValue, LosesSection, entry.Written(), "this model has no `id`")
		case isExpression(id):
			r.opaque = append(r.opaque, id)
		case id.Kind != yamldoc.String:
			r.failPair(BadValue, entry, entry.Pair("id"), "%s", isString(id))
		case id.Text == "":
			r.fail(BadValue, repeatLoss, id.Written(), "this model's `id` is empty")
		default:
			if r.id = id.Text; seen[id.Text] {
				r.fail(BadValue, repeatLoss, id.Written(), "%s lists %s twice", shown(route.Name), shown(id.Text))
			}
			seen[id.Text] = true
			check(entry)
			models = append(models, r.entryModel(route, id, entry))
		}
	}
	r.id = ""
	return models
}

func (r *reading) entryModel(route *Route, id, entry *yamldoc.Node) *Model {
	return &Model{Route: route, ID: id.Text, Entry: entry, Span: id.Span, Listed: r.profile.home.LayerOf(id.Span).Editable()}
}
