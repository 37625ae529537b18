package dsh

import (
	"maps"
	"slices"

	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// The modalities that dsh knows.
const (
	Text  = "text"
	Image = "image"
)

// Adapter is the dsh plugin that serves a route.
type Adapter string

// The adapters, by the id of their row.
const (
	PiAI            Adapter = "llm-pi-ai"
	DeepSeek        Adapter = "llm-deepseek"
	DeepSeekAccount Adapter = "llm-deepseek-account"
)

// InputKey is the key that declares a model's input. Each adapter ignores the other's.
func (a Adapter) InputKey() string {
	if a == PiAI {
		return "input"
	}
	return "inputModalities"
}

// Route is a provider that dsh serves.
type Route struct {
	Name    string
	Adapter Adapter
	Profile *Profile
	// APIKeyEnv names the credential. People paste keys here, so check
	// IsVariableName before showing it.
	APIKeyEnv string
	Models    []*Model

	// Config is the route's mapping with settings merged in; nil if it has none.
	Config *yamldoc.Node
	// Span is where the route is named.
	Span patch.Span
	// Row serves the route. Path leads from that row's config, and from its
	// settings section, to the route's mapping.
	Row  *Row
	Path []string
	// Sources are that section and that config as written, the winner first.
	Sources []*yamldoc.Node
	// TakesOverrides means that a model is adjusted in modelOverrides, since a
	// models list would replace the catalog or is not allowed.
	TakesOverrides bool
	// ListsLive means that dsh asks the endpoint for modalities, and what is known
	// offline is only its fallback.
	ListsLive bool
	// Dynamic means that a `!!js` expression decides the endpoint or a header.
	Dynamic bool

	baseURL string
	api     string
	headers map[string]string
	byID    map[string]*Model
}

// Origin says which rule decided a model's input.
type Origin string

// The origins.
const (
	Declared     Origin = "declared"
	FromCatalog  Origin = "catalog"
	BuiltIn      Origin = "built-in"
	RouteDefault Origin = "defaultInput"
	Default      Origin = "default"
	HardCoded    Origin = "hard-coded"
	Computed     Origin = "expression"
)

// Model is a model on a route.
type Model struct {
	Route *Route
	ID    string
	// Input is what dsh resolves, or nil if an expression decides it. An empty
	// string stands for a null item, which dsh keeps.
	Input  []string
	Origin Origin
	// Shipped is the input that pi-ai's catalog or DeepSeek's built-in list gives
	// this id on this route, or nil.
	Shipped []string

	API     string // the wire protocol, such as "openai-completions"
	BaseURL string // "" if it cannot be told

	// Listed means that the user's own config has an entry for the model.
	Listed bool
	// Entry is its mapping in models or modelOverrides, or nil.
	Entry *yamldoc.Node
	// Declaration is the input or defaultInput pair that decided Input, or nil.
	Declaration *yamldoc.Pair
	// Span is the entry's id, or else the route's name. It is zero for a model
	// that no file mentions.
	Span patch.Span

	shippedHeaders map[string]string
}

// Name is the model as users select it: route/id.
func (m *Model) Name() string { return m.Route.Name + "/" + m.ID }

// TakesImages reports whether dsh lets images through to the model.
func (m *Model) TakesImages() bool { return slices.Contains(m.Input, Image) }

// Headers are the extra HTTP headers that dsh sends for the model. They may hold keys.
func (m *Model) Headers() map[string]string {
	headers := map[string]string{}
	maps.Copy(headers, m.shippedHeaders)
	maps.Copy(headers, m.Route.headers)
	return headers
}

// Model finds a served model by id.
func (r *Route) Model(id string) *Model { return r.byID[id] }

func (r *Route) serve(models []*Model) {
	r.Models, r.byID = models, make(map[string]*Model, len(models))
	for _, m := range models {
		r.byID[m.ID] = m
	}
}

// declare takes the model's input from a pair, if that holds a declaration.
func (m *Model) declare(pair *yamldoc.Pair, origin Origin) bool {
	switch {
	case pair == nil:
		return false
	case pair.Value.Is(yamldoc.Expression), slices.ContainsFunc(pair.Value.Items, isExpression):
		m.Input, m.Origin = nil, Computed
	case len(pair.Value.Items) == 0:
		return false
	default:
		m.Input, m.Origin = make([]string, len(pair.Value.Items)), origin
		for i, item := range pair.Value.Items {
			m.Input[i] = item.Str()
		}
	}
	m.Declaration = pair
	return true
}

func isExpression(n *yamldoc.Node) bool { return n.Is(yamldoc.Expression) }

func modelsOf(routes []*Route) []*Model {
	var models []*Model
	for _, route := range routes {
		models = append(models, route.Models...)
	}
	return models
}
