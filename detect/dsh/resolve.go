package dsh

import (
	"fmt"
	"slices"

	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

const defaultModelSection = "agent-default-model"

// maxModels bounds the work for one profile, since one short row can serve a whole catalog.
const maxModels = 300_000

// Section is an adapter's config as one file has it.
type Section struct {
	Adapter Adapter
	Layer   *Layer
	Config  *yamldoc.Node
	Row     *Row
	// Replaced is the later config that takes this one's place, or nil.
	Replaced *yamldoc.Node
}

// rowKind is what a row of one package does.
type rowKind struct {
	section string // its namespace in settings.yaml
	adapter Adapter
	read    func(*reading, *yamldoc.Node)
}

func (p *Profile) kindOf(row *Row) (rowKind, bool) {
	switch row.Name {
	case piAIPackage:
		return rowKind{string(PiAI), PiAI, (*reading).piAI}, true
	case piAIProviderPackage:
		return rowKind{row.ID, PiAI, (*reading).piAIProvider}, p.home.Release.Generation == GenerationD
	case deepSeekPackage, deepSeekKeyPackage:
		return rowKind{string(DeepSeek), DeepSeek, (*reading).deepSeek}, true
	case deepSeekAccountPackage:
		return rowKind{string(DeepSeekAccount), DeepSeekAccount, (*reading).deepSeek}, true
	case defaultModelPackage:
		return rowKind{defaultModelSection, "", (*reading).defaultModel}, true
	}
	return rowKind{}, false
}

// resolve reads each row that matters, and settles what is served and what is lost.
func (p *Profile) resolve() error {
	mounted := map[string]bool{}
	for _, row := range p.Rows {
		kind, ok := p.kindOf(row)
		if !ok {
			p.checkInstalled(row)
			continue
		}
		p.recordSections(row, kind)
		if row.Disabled {
			continue
		}
		if row.Uncertain && p.home.LayerOf(row.decider.Span).Editable() {
			p.Opaque = append(p.Opaque, row.decider)
		}
		if mounted[kind.section] {
			p.Faults = append(p.Faults, newFault(BadRow, row.Items[0].Span, p.rowLoss(), "%s is inserted a second time; patch the first row instead", row.Name))
			continue
		}
		mounted[kind.section] = true
		if p.resolveRow(row, kind); p.modelsRead > maxModels {
			return fmt.Errorf("profile %s has more than the limit of %d models", p.Name, maxModels)
		}
	}
	if !p.running[piAIPackage] { // provider rows wait for the adapter
		p.Routes = slices.DeleteFunc(p.Routes, func(route *Route) bool { return route.Adapter == PiAI })
	}
	p.Routes = lastOfEachName(p.Routes)
	if p.Import != nil {
		p.checkImportTargets()
	}
	if p.Status() == BootFailed {
		p.Routes, p.Unserved = nil, append(p.Models(), p.Unserved...)
	}
	return nil
}

// lastOfEachName settles provider rows that name one route: the last wins whole.
func lastOfEachName(routes []*Route) []*Route {
	last := routesByName(routes)
	return slices.DeleteFunc(routes, func(route *Route) bool { return last[route.Name] != route })
}

func routesByName(routes []*Route) map[string]*Route {
	byName := make(map[string]*Route, len(routes))
	for _, route := range routes {
		byName[route.Name] = route
	}
	return byName
}

// rowLoss is the cost of a row that cannot load. From 0.1.7 dsh boots without it.
func (p *Profile) rowLoss() Loss {
	if p.home.Release.SettingsAreLive() {
		return LosesBoot
	}
	return LosesSection
}

func (p *Profile) recordSections(row *Row, kind rowKind) {
	if kind.adapter == "" {
		return
	}
	for _, item := range row.Items {
		if config := item.Get("config"); config != nil {
			section := &Section{Adapter: kind.adapter, Layer: p.home.LayerOf(item.Span), Config: config, Row: row}
			if config != row.Config {
				section.Replaced = row.Config
			}
			p.Sections = append(p.Sections, section)
		}
	}
	if config := p.settingsFor(row, kind); config != nil {
		p.Sections = append(p.Sections, &Section{Adapter: kind.adapter, Layer: p.Settings, Config: config.Value, Row: row})
	}
}

// settingsFor finds a row's section. An import goes by the row's id, not its package.
func (p *Profile) settingsFor(row *Row, kind rowKind) *yamldoc.Pair {
	switch {
	case p.Settings == nil:
		return nil
	case p.home.Release.SettingsAreLive():
		return p.Settings.Root.Pair(kind.section)
	}
	return p.Settings.Root.Pair(row.ID)
}

// resolveRow reads a row's own config, which must be valid alone, and then that
// config with its settings section laid over it.
func (p *Profile) resolveRow(row *Row, kind rowKind) {
	served := p.read(row, kind, nil)
	sound := served.settle(kind, p.rowLoss(), nil)
	var dropped *reading
	if section := p.settingsFor(row, kind); section != nil {
		over := p.read(row, kind, section.Value)
		if !section.Value.IsSet() {
			over.fail(BadValue, LosesSection, section.Key.Span, "a section must be a mapping, and this one is empty")
		}
		switch {
		case p.Import != nil:
			p.previewImport(over, kind, section, sound)
		case !sound:
		case over.settle(kind, LosesSection, served.routes):
			served = over
		default:
			dropped = over
		}
	}
	for _, r := range [...]*reading{served, dropped} {
		if r != nil {
			p.Faults, p.Unserved = append(p.Faults, r.faults...), append(p.Unserved, r.unserved...)
		}
	}
	if !sound {
		return
	}
	if config := served.config; kind.section == defaultModelSection {
		p.Default = DefaultModel{config.Get("provider").Str(), config.Get("model").Str(), config.Get("model").Written()}
	}
	p.Opaque, p.Routes = append(p.Opaque, served.opaque...), append(p.Routes, served.routes...)
}

func (p *Profile) read(row *Row, kind rowKind, section *yamldoc.Node) *reading {
	r := &reading{profile: p, row: row, config: yamldoc.Overlay(row.Config, section)}
	if r.mapping(r.config, "the config of "+kind.section) {
		kind.read(r, r.config)
	}
	sources := slices.DeleteFunc([]*yamldoc.Node{section, row.Config}, func(n *yamldoc.Node) bool { return n == nil })
	for _, route := range r.routes {
		route.Sources = sources
		p.modelsRead += len(route.Models)
	}
	if kind.adapter == PiAI {
		r.checkRouteNames()
	}
	return r
}

// checkRouteNames finds a pi-ai route that takes a DeepSeek adapter's name.
func (r *reading) checkRouteNames() {
	running := r.profile.running
	for _, route := range r.routes {
		if route.Name == "deepseek-official" && (running[deepSeekPackage] || running[deepSeekKeyPackage]) ||
			route.Name == "deepseek-account" && running[deepSeekAccountPackage] {
			r.route = route.Name
			r.fail(BadValue, LosesSection, route.Span, "the DeepSeek adapter already serves a route named %s; rename this one", route.Name)
		}
	}
}

func (r *reading) defaultModel(config *yamldoc.Node) {
	for _, key := range []string{"provider", "model"} {
		if value := config.Get(key); !value.IsSet() {
			at := r.row.Items[len(r.row.Items)-1].Span
			if config.IsSet() {
				at = config.Span
			}
			r.fail(BadValue, LosesSection, at, "the default model needs both `provider` and `model`")
		}
	}
	r.check(config, forKeys(isString, "provider", "model"))
	if r.config != r.row.Config { // only the section's schema has this key
		r.check(config, forKeys(isString, "reasoningEffort"))
	}
}
