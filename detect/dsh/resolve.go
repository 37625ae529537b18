package dsh

import (
	"slices"

	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

const defaultModelSection = "agent-default-model"

// Section is an adapter's config as one file has it.
type Section struct {
	Adapter Adapter
	Layer   *Layer
	Config  *yamldoc.Node
	Row     *Row
	// Replaced is the later config that takes this one's place, or nil.
	Replaced *yamldoc.Node
}

// Import is the effect of a settings.yaml that dsh 0.1.7 or later will merge into
// the next profile that starts.
type Import struct {
	// Routes are those of the accepted sections, as they will be afterwards.
	Routes []*Route
	Faults []*Fault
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
func (p *Profile) resolve() {
	mounted := map[string]bool{}
	for _, row := range p.Rows {
		kind, ok := p.kindOf(row)
		if !ok {
			continue
		}
		p.recordSections(row, kind)
		if row.Disabled {
			continue
		}
		for _, disabled := range row.switches {
			if isExpression(disabled) && p.home.LayerOf(disabled.Span).Editable() {
				p.Opaque = append(p.Opaque, disabled)
			}
		}
		if mounted[kind.section] {
			p.Faults = append(p.Faults, newFault(BadRow, row.Items[0].Span, p.rowLoss(), "%s is inserted a second time; patch the first row instead", row.Name))
			continue
		}
		mounted[kind.section] = true
		p.resolveRow(row, kind)
	}
	if p.Status() == BootFailed {
		p.Routes, p.Unserved = nil, append(p.Models(), p.Unserved...)
	}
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
	if config := p.settingsFor(kind); config != nil {
		p.Sections = append(p.Sections, &Section{Adapter: kind.adapter, Layer: p.Settings, Config: config.Value, Row: row})
	}
}

func (p *Profile) settingsFor(kind rowKind) *yamldoc.Pair {
	if p.Settings == nil {
		return nil
	}
	return p.Settings.Root.Pair(kind.section)
}

// resolveRow reads a row's own config, which must be valid alone, and then that
// config with its settings section laid over it.
func (p *Profile) resolveRow(row *Row, kind rowKind) {
	served := p.read(row, kind, nil)
	rowIsSound := served.settle(kind, p.rowLoss(), nil)
	p.Faults = append(p.Faults, served.faults...)

	if section := p.settingsFor(kind); section != nil {
		over := p.read(row, kind, section.Value)
		if !section.Value.IsSet() {
			over.fail(BadValue, LosesSection, section.Key.Span, "a section must be a mapping, and this one is empty")
		}
		switch {
		case p.Import != nil:
			p.previewImport(over, kind)
		case !rowIsSound:
		case over.settle(kind, LosesSection, served):
			served = over
			p.Faults = append(p.Faults, over.faults...)
		default:
			p.Faults = append(p.Faults, over.faults...)
		}
	}
	if !rowIsSound {
		return
	}
	if config := served.config; kind.section == defaultModelSection {
		p.Default = DefaultModel{config.Get("provider").Str(), config.Get("model").Str(), config.Get("model").Written()}
	}
	p.Opaque = append(p.Opaque, served.opaque...)
	for _, route := range served.routes {
		// Of provider rows that name one route, the last wins whole.
		p.Routes = append(slices.DeleteFunc(p.Routes, func(earlier *Route) bool { return earlier.Name == route.Name }), route)
	}
}

func (p *Profile) read(row *Row, kind rowKind, section *yamldoc.Node) *reading {
	r := &reading{profile: p, row: row, config: yamldoc.Overlay(row.Config, section)}
	if r.mapping(r.config, "the config of "+kind.section) {
		kind.read(r, r.config)
	}
	sources := slices.DeleteFunc([]*yamldoc.Node{section, row.Config}, func(n *yamldoc.Node) bool { return n == nil })
	for _, route := range r.routes {
		route.Sources = sources
	}
	if kind.adapter == PiAI {
		r.checkRouteNames()
	}
	return r
}

// checkRouteNames finds a pi-ai route that takes a DeepSeek adapter's name.
func (r *reading) checkRouteNames() {
	for _, route := range r.routes {
		taken := func(row *Row) bool {
			kind, _ := r.profile.kindOf(row)
			return !row.Disabled && (kind.adapter == DeepSeek && route.Name == "deepseek-official" || kind.adapter == DeepSeekAccount && route.Name == "deepseek-account")
		}
		if (route.Name == "deepseek-official" || route.Name == "deepseek-account") && slices.ContainsFunc(r.profile.Rows, taken) {
			r.route = route.Name
			r.fail(BadValue, LosesSection, route.Span, "the DeepSeek adapter already serves a route named %s; rename this one", route.Name)
		}
	}
}

// settle takes away what the faults cost, and reports whether the config stands.
// If it does not, its loss is whole, and fallback is what serves instead.
func (r *reading) settle(kind rowKind, whole Loss, fallback *reading) bool {
	p := r.profile
	if len(r.faults) == 0 {
		return true
	}
	if p.home.Release.containsFaults() && !slices.ContainsFunc(r.faults, func(f *Fault) bool { return f.Loss >= LosesSection }) {
		r.dropFaulty()
		return true
	}
	var lost []string
	for _, route := range r.routes {
		if fallback == nil || !slices.ContainsFunc(fallback.routes, func(kept *Route) bool { return kept.Name == route.Name }) {
			lost = append(lost, route.Name)
		}
	}
	for _, fault := range r.faults {
		fault.Loss, fault.Section, fault.Lost = whole, kind.section, lost
	}
	p.Unserved = append(p.Unserved, modelsOf(r.routes)...)
	return false
}

func (r *reading) dropFaulty() {
	type place struct{ route, id string }
	faulty := map[place]bool{}
	for _, fault := range r.faults {
		if fault.Loss == LosesRoute {
			faulty[place{route: fault.Route}] = true
		} else if fault.ID != "" {
			faulty[place{fault.Route, fault.ID}] = true
		}
	}
	for _, route := range r.routes {
		route.serve(slices.DeleteFunc(route.Models, func(m *Model) bool {
			lost := faulty[place{route: route.Name}] || faulty[place{route.Name, m.ID}]
			if lost {
				r.profile.Unserved = append(r.profile.Unserved, m)
			}
			return lost
		}))
	}
	r.routes = slices.DeleteFunc(r.routes, func(route *Route) bool { return len(route.Models) == 0 })
}

// previewImport is strict, as dsh is when it saves.
func (p *Profile) previewImport(over *reading, kind rowKind) {
	if layer := p.home.LayerOf(over.row.Config.Written()); layer != nil && (layer.Kind == HomeLayer || layer.Kind == OverlayLayer) {
		over.fail(BadRow, LosesSection, p.settingsFor(kind).Key.Span, "the %s sets this row, and outranks the profile", layer.Kind)
	}
	over.faults = slices.DeleteFunc(over.faults, func(f *Fault) bool { return f.Span.File != p.Settings.File })
	for _, fault := range over.faults {
		fault.Section = kind.section
	}
	if p.Import.Faults = append(p.Import.Faults, over.faults...); len(over.faults) == 0 {
		p.Import.Routes = append(p.Import.Routes, over.routes...)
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
	r.check(config, func(key string) rule {
		if key == "provider" || key == "model" {
			return isString
		}
		return nil
	})
}
