package dsh

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

const deepSeekOrigin = "https://api.deepseek.com"

// BuiltInModels are the entries that a DeepSeek route serves until a models list
// replaces them. Entries of such a list inherit nothing from these.
func (r Release) BuiltInModels() []*yamldoc.Node {
	entry := func(id, name string, more ...*yamldoc.Pair) *yamldoc.Node {
		return yamldoc.MapOf(append([]*yamldoc.Pair{
			yamldoc.Field("id", yamldoc.Str(id)),
			yamldoc.Field("name", yamldoc.Str(name)),
			yamldoc.Field("contextWindow", yamldoc.Int(1_000_000)),
		}, more...)...)
	}
	sees := yamldoc.Field("inputModalities", yamldoc.Strings(Text, Image))
	prompts := yamldoc.Field("systemPromptUpdate", yamldoc.Str("in-history"))
	v4Flash, v4Pro := entry("deepseek-v4-flash", "DeepSeek-V4-Flash"), entry("deepseek-v4-pro", "DeepSeek-V4-Pro")
	experimental := entry("deepseek-v4-flash-vision-exp", "DeepSeek-V4-Flash-Vision-Exp", sees)
	switch {
	case !r.SettingsAreLive():
		tools := yamldoc.Field("toolUpdate", yamldoc.Str("addition-only"))
		return []*yamldoc.Node{entry("deepseek-flash", "DeepSeek-V41-Flash", sees, prompts, tools), v4Pro}
	case r.AtLeast("0.1.5-0"):
		return []*yamldoc.Node{entry("deepseek-flash", "DeepSeek-V41-Flash", sees, prompts), v4Flash, v4Pro, experimental}
	case r.AtLeast("0.1.1-0"):
		return []*yamldoc.Node{v4Flash, v4Pro, experimental}
	}
	return []*yamldoc.Node{v4Flash, v4Pro}
}

// deepSeek reads the config of either DeepSeek row, each of which serves one route.
func (r *reading) deepSeek(config *yamldoc.Node) {
	release := r.profile.home.Release
	route := &Route{
		Name: "deepseek-official", Adapter: DeepSeek, Profile: r.profile, Config: config, Row: r.row,
		APIKeyEnv: cmp.Or(config.Get("apiKeyEnv").Str(), "DEEPSEEK_API_KEY"), Dynamic: isExpression(config.Get("baseURL")),
		api: "openai-completions", baseURL: deepSeekOrigin,
	}
	if !release.SettingsAreLive() || config.Get("protocol").Str() == "messages" {
		route.api, route.baseURL = "anthropic-messages", deepSeekOrigin+"/anthropic"
	}
	if route.baseURL = cmp.Or(config.Get("baseURL").Str(), os.Getenv("DEEPSEEK_BASE_URL"), route.baseURL); route.Dynamic {
		route.baseURL = ""
	}
	if r.row.Name == deepSeekAccountPackage {
		route.Name, route.Adapter, route.APIKeyEnv = "deepseek-account", DeepSeekAccount, ""
		route.TakesOverrides = release.Generation == GenerationD
	}
	r.route, r.routes = route.Name, append(r.routes, route)
	r.checkDeepSeek(config)

	var models []*Model
	list := r.structure(config, "models", yamldoc.List)
	switch pair := config.Pair("models"); {
	case pair != nil && route.TakesOverrides:
		r.fail(BadOverrides, LosesSection, pair.Key.Span, "%s takes no `models`; adjust single models under `modelOverrides`", route.Adapter)
	case list != nil:
		models = r.listedModels(route, list, LosesSection, r.checkDeepSeekModel)
	case !isExpression(config.Get("models")):
		route.ListsLive = release.Generation == GenerationD && (route.TakesOverrides || strings.HasPrefix(route.baseURL+"/", deepSeekOrigin+"/"))
		for _, entry := range release.BuiltInModels() {
			models = append(models, &Model{Route: route, ID: entry.Get("id").Text})
		}
	}
	if route.TakesOverrides {
		r.accountOverrides(route, models)
	}
	builtIn := release.BuiltInModels()
	for _, m := range models {
		m.resolveDeepSeekInput(builtIn, list == nil)
	}
	route.serve(models)
}

func (r *reading) accountOverrides(route *Route, models []*Model) {
	for _, pair := range r.structure(route.Config, "modelOverrides", yamldoc.Map).Entries() {
		if r.id = pair.Key.Text; r.mapping(pair.Value, "an override") {
			r.modalities(pair.Value, "inputModalities", modalityRules{distinct: true})
			r.check(pair.Value, modelFieldRule)
		}
		if id := pair.Value.Pair("id"); id != nil {
			r.fail(BadOverrides, LosesSection, id.Key.Span, "an override takes no `id`, since its key is the id")
		}
		if at := slices.IndexFunc(models, func(m *Model) bool { return m.ID == r.id }); at >= 0 {
			models[at] = r.entryModel(route, pair.Key, pair.Value)
		}
	}
	r.id = ""
}

func (m *Model) resolveDeepSeekInput(builtIn []*yamldoc.Node, inherits bool) {
	m.API, m.BaseURL = m.Route.api, m.Route.baseURL
	for _, entry := range builtIn {
		if entry.Get("id").Text == m.ID {
			if m.Shipped = []string{Text}; entry.Get("inputModalities").Has(Image) {
				m.Shipped = []string{Text, Image}
			}
		}
	}
	switch {
	case !m.Route.Profile.home.Release.DeepSeekTakesImages():
		m.Input, m.Origin = []string{Text}, HardCoded
	case m.declare(m.Entry.Pair("inputModalities"), Declared):
	case inherits:
		m.Input, m.Origin = m.Shipped, BuiltIn
	default:
		m.Input, m.Origin = []string{Text}, Default
	}
}

// Unlisted is the text-only model that a DeepSeek route makes of an id outside
// its list. Other routes refuse such an id, and give nil.
func (r *Route) Unlisted(id string) *Model {
	if r.Adapter == PiAI || id == "" || r.Model(id) != nil {
		return nil
	}
	m := &Model{Route: r, ID: id}
	if chosen := r.Profile.Default; chosen.Route == r.Name && chosen.ID == id {
		m.Span = chosen.Span
	}
	if pair := r.Config.Get("modelOverrides").Pair(id); pair != nil && r.TakesOverrides {
		m.Entry, m.Span = pair.Value, pair.Key.Span
	}
	m.resolveDeepSeekInput(r.Profile.home.Release.BuiltInModels(), false)
	return m
}

func (r *reading) checkDeepSeek(config *yamldoc.Node) {
	r.checkRetryPolicy(config)
	r.check(config, func(key string) rule {
		switch key {
		case "baseURL":
			return isString
		case "apiKeyEnv":
			return isVariable
		case "maxTokens", "defaultContextWindow", "maxRequestImageBytes":
			return wholeNumber(1)
		case "streamIdleTimeoutMs":
			return isDelay
		case "thinking":
			return r.tuning("enabled", "disabled")
		case "reasoningEffort":
			return r.tuning("off", "low", "high", "max")
		}
		return nil
	})
	if effort := config.Pair("reasoningEffort"); effort != nil && config.Get("thinking").Str() == "disabled" && effort.Value.Str() != "off" && !isExpression(effort.Value) {
		r.failPair(BadValue, config, effort, "must be `off` while thinking is disabled")
	}
}

func (r *reading) checkDeepSeekModel(entry *yamldoc.Node) {
	release := r.profile.home.Release
	r.refuseEmpty(entry, "name", "contextWindow", "maxTokens")
	r.check(entry, modelFieldRule)
	r.check(entry, forKeys(isString, "description"))
	if description := entry.Pair("description"); description != nil && !description.Value.IsSet() {
		r.refuseOnUse(entry, description)
	}
	if !release.DeepSeekTakesImages() {
		return
	}
	r.modalities(entry, "inputModalities", modalityRules{nonEmpty: true, distinct: true})
	if input := entry.Get("inputModalities"); input.Has(Image) || isExpression(input) || !release.AtLeast("0.1.1-0") {
		return
	}
	for _, pair := range entry.Pairs {
		if slices.Contains([]string{"imagePixelBudget", "imageMaxBytes", "imageTargetBytes"}, pair.Key.Text) {
			r.fail(BadValue, LosesSection, pair.Key.Span, "a model without image input takes no `%s`", pair.Key.Text)
		}
	}
}
