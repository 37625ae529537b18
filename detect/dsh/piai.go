package dsh

import (
	"cmp"
	"slices"

	"github.com/dsh-vision/dsh-vision/detect/catalog"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// piAI reads the config of the llm-pi-ai row, whose routes are the keys of `providers`.
func (r *reading) piAI(config *yamldoc.Node) {
	for _, pair := range r.structure(config, "providers", yamldoc.Map).Entries() {
		r.piAIRoute(pair.Key, pair.Value, []string{"providers", pair.Key.Text})
	}
}

// piAIProvider reads a row that holds one route.
func (r *reading) piAIProvider(config *yamldoc.Node) {
	if name := config.Get("provider"); name.Is(yamldoc.String) {
		r.piAIRoute(name, config, nil)
	} else {
		r.fail(BadValue, LosesSection, r.row.Items[0].Span, "a provider row needs `config.provider`, the name of its route")
	}
}

func (r *reading) piAIRoute(name, config *yamldoc.Node, path []string) {
	r.route, r.id = name.Text, ""
	if !r.mapping(config, "a route") {
		return
	}
	route := &Route{
		Name: name.Text, Adapter: PiAI, Profile: r.profile, Config: config, Span: name.Span, Row: r.row, Path: path,
		APIKeyEnv: config.Get("apiKeyEnv").Str(), api: config.Get("api").Str(), baseURL: config.Get("baseURL").Str(),
		Dynamic: isExpression(config.Get("baseURL")) || isExpression(config.Get("headers")), headers: map[string]string{},
	}
	for _, header := range config.Get("headers").Entries() {
		if header.Value.Is(yamldoc.String) {
			route.headers[header.Key.Text] = header.Value.Text
		}
		route.Dynamic = route.Dynamic || isExpression(header.Value)
	}
	r.routes = append(r.routes, route)
	r.checkPiAIRoute(route)

	shipped := r.shippedRoute(route.Name)
	byID := make(map[string]*catalog.Model, len(shipped.Models))
	for i := range shipped.Models {
		byID[shipped.Models[i].ID] = &shipped.Models[i]
	}
	list := r.structure(config, "models", yamldoc.List)
	models := r.listedModels(route, list, LosesModel, r.checkPiAIModel)
	route.TakesOverrides = len(list.Elements()) == 0
	overrides := r.piAIOverrides(route, byID)
	switch written := config.Get("models"); {
	case !route.TakesOverrides || written.IsSet() && written.Kind != yamldoc.List:
	case len(shipped.Models) == 0 && len(overrides) == 0:
		r.fail(BadValue, LosesRoute, route.Span, "%s has no `models`, and pi-ai's catalog has no route of that name", shown(route.Name))
	default:
		for _, known := range shipped.Models {
			models = append(models, cmp.Or(overrides[known.ID], &Model{Route: route, ID: known.ID, Span: route.Span}))
		}
	}

	sharedAPI := sharedAPI(shipped.Models)
	for _, m := range models {
		m.API, m.BaseURL = cmp.Or(route.api, sharedAPI), cmp.Or(route.baseURL, shipped.BaseURL)
		known := byID[m.ID]
		if known != nil {
			m.API, m.BaseURL = cmp.Or(route.api, known.API), cmp.Or(route.baseURL, known.BaseURL)
			m.Shipped, m.shippedHeaders = known.Input, known.Headers
		} else {
			r.requireEndpoint(m)
		}
		if isExpression(config.Get("baseURL")) {
			m.BaseURL = ""
		}
		m.resolvePiAIInput()
	}
	route.serve(models)
}

// shippedRoute asks the catalog for a route. Listing the catalog's routes costs
// more than asking for a few, and less than asking for thousands that it lacks.
func (r *reading) shippedRoute(name string) catalog.Route {
	const few = 100
	providers := r.profile.home.Providers
	if len(r.routes) == few {
		r.catalogNames = providers.Names()
	}
	if len(r.routes) >= few && !slices.Contains(r.catalogNames, name) {
		return catalog.Route{}
	}
	route, _ := providers.Route(name)
	return route
}

// resolvePiAIInput takes the first of: the entry, the catalog, the route's
// default, and text.
func (m *Model) resolvePiAIInput() {
	switch {
	case m.declare(m.Entry.Pair("input"), Declared):
	case isExpression(m.Entry) || m.Route.TakesOverrides && isExpression(m.Route.Config.Get("modelOverrides")):
		m.Origin = Computed
	case m.Shipped != nil:
		m.Input, m.Origin = m.Shipped, FromCatalog
	case m.declare(m.Route.Config.Pair("defaultInput"), RouteDefault):
	default:
		m.Input, m.Origin = []string{Text}, Default
	}
}

// requireEndpoint reports a missing api or baseURL once per model, at the route,
// since that is where it is mended.
func (r *reading) requireEndpoint(m *Model) {
	r.id = m.ID
	for _, field := range [...]struct{ key, value string }{{"api", m.API}, {"baseURL", m.BaseURL}} {
		if field.value == "" && m.Route.Config.Get(field.key) == nil {
			fault := r.fail(BadValue, LosesModel, m.Route.Span, "%s needs `%s` for the models that pi-ai's catalog lacks", shown(m.Route.Name), field.key)
			fault.Owner = m.Route.Config
		}
	}
	r.id = ""
}

// piAIOverrides returns the entries of modelOverrides, by id.
func (r *reading) piAIOverrides(route *Route, shipped map[string]*catalog.Model) map[string]*Model {
	overrides := map[string]*Model{}
	misplaced := ""
	switch {
	case len(shipped) == 0:
		misplaced = "`modelOverrides` works only on a route of pi-ai's catalog; list these under `models`"
	case !route.TakesOverrides:
		misplaced = "`modelOverrides` cannot stand beside `models`; set these fields on the list's entries"
	}
	entries := r.structure(route.Config, "modelOverrides", yamldoc.Map).Entries()
	if pair := route.Config.Pair("modelOverrides"); misplaced != "" && len(entries) > 0 {
		fault := r.fail(BadOverrides, LosesRoute, pair.Key.Span, "%s", misplaced)
		fault.Owner, fault.Pair = route.Config, pair
	}
	for _, pair := range entries {
		r.id = pair.Key.Text
		overrides[r.id] = r.entryModel(route, pair.Key, pair.Value)
		if r.mapping(pair.Value, "an override") {
			r.checkPiAIModel(pair.Value)
		}
		switch id := pair.Value.Pair("id"); {
		case misplaced != "":
		case shipped[r.id] == nil:
			r.fail(BadOverrides, LosesModel, pair.Key.Span, "pi-ai %s has no model %s on %s to override", r.profile.home.Providers.Version(), shown(r.id), route.Name)
		case id != nil:
			r.fail(BadOverrides, LosesRoute, id.Key.Span, "an override takes no `id`, since its key is the id")
		}
	}
	r.id = ""
	return overrides
}

func sharedAPI(models []catalog.Model) string {
	if len(models) == 0 || slices.ContainsFunc(models, func(m catalog.Model) bool { return m.API != models[0].API }) {
		return ""
	}
	return models[0].API
}

// checkPiAIRoute leaves compat unjudged, since its switches change with each release.
func (r *reading) checkPiAIRoute(route *Route) {
	config := route.Config
	if route.Name == "" {
		r.fail(BadValue, LosesSection, route.Span, "a route needs a name")
	}
	for _, pair := range config.Entries() {
		if key := pair.Key.Text; key == "maxRetries" || key == "maxRetryDelayMs" || key == "provider" && route.Path != nil {
			r.fail(BadValue, LosesSection, pair.Key.Span, "a route no longer takes `%s`; remove it", key)
		}
	}
	r.refuseEmpty(config, "baseURL", "displayName", "api")
	r.checkRetryPolicy(config)
	r.check(r.typed(config, "thinkingBudgets", yamldoc.Map), forKeys(isNumber, "minimal", "low", "medium", "high"))
	r.modalities(config, "defaultInput", modalityRules{nonEmpty: true})
	r.check(config, func(key string) rule {
		switch key {
		case "baseURL", "displayName":
			return isString
		case "apiKeyEnv":
			return isVariable
		case "api":
			return r.isProtocol
		case "headers":
			return r.isHeaders
		case "defaultContextWindow", "defaultMaxTokens", "maxRequestImageBytes":
			return wholeNumber(1)
		case "timeoutMs", "websocketConnectTimeoutMs":
			return wholeNumber(0)
		case "streamIdleTimeoutMs":
			return isDelay
		case "reasoning":
			return r.tuning("off", "minimal", "low", "medium", "high", "xhigh", "max")
		case "cacheRetention":
			return r.tuning("none", "short", "long")
		case "transport":
			return r.tuning("sse", "websocket", "websocket-cached", "auto")
		}
		return nil
	})
}

// isProtocol also admits pi-ai's other protocols in releases whose list was not run.
func (r *reading) isProtocol(n *yamldoc.Node) string {
	others := []string{"azure-openai-responses", "openai-codex-responses", "google-generative-ai", "google-vertex", "bedrock-converse-stream", "mistral-conversations"}
	if n.Is(yamldoc.String) && n.Text == "" || r.profile.home.Release.Generation > GenerationA && slices.Contains(others, n.Str()) {
		return ""
	}
	return oneOf("openai-completions", "openai-responses", "anthropic-messages")(n)
}

// checkPiAIModel leaves compat and reasoningEfforts unjudged.
func (r *reading) checkPiAIModel(entry *yamldoc.Node) {
	r.modalities(entry, "input", modalityRules{})
	r.check(entry, modelFieldRule)
	if name := entry.Pair("name"); name != nil && name.Value.Is(yamldoc.String) && name.Value.Text == "" {
		r.refuseOnUse(entry, name)
	}
	if limit := entry.Pair("maxTokens"); limit != nil && !limit.Value.IsSet() {
		r.refuseOnUse(entry, limit)
	}
}

func modelFieldRule(key string) rule {
	switch key {
	case "name":
		return isString
	case "contextWindow", "maxTokens":
		return wholeNumber(1)
	}
	return nil
}
