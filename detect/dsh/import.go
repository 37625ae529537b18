package dsh

import (
	"slices"

	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// Import is the effect of a settings.yaml that dsh 0.1.7 or later will merge into
// the next profile that starts.
type Import struct {
	// Routes are those of the accepted sections, as they will be afterwards.
	Routes []*Route
	Faults []*Fault
}

// previewImport is strict, as dsh is when it saves.
func (p *Profile) previewImport(over *reading, kind rowKind, section *yamldoc.Pair, rowLoads bool) {
	over.route, over.id = "", ""
	switch layer := p.home.LayerOf(over.row.Config.Written()); {
	case layer != nil && (layer.Kind == HomeLayer || layer.Kind == OverlayLayer):
		over.fail(BadRow, LosesSection, section.Key.Span, "the %s sets this row, and outranks the profile", layer.Kind)
	case !rowLoads:
		over.fail(BadRow, LosesSection, section.Key.Span, "the row does not load, so it takes no import")
	}
	for _, pair := range section.Value.Pairs {
		if over.row.Name == piAIPackage && pair.Key.Text != "providers" {
			over.fail(BadValue, LosesSection, pair.Key.Span, "only `providers` can be imported into this row; check this key's indentation")
		}
	}
	over.faults = slices.DeleteFunc(over.faults, func(f *Fault) bool { return f.onUse || f.Span.File != p.Settings.File })
	for _, fault := range over.faults {
		fault.Section = kind.section
	}
	if p.Import.Faults = append(p.Import.Faults, over.faults...); len(over.faults) == 0 {
		p.Import.Routes = append(p.Import.Routes, over.routes...)
	}
}

// checkImportTargets finds the model sections that have no row to go to.
func (p *Profile) checkImportTargets() {
	for _, id := range []string{string(PiAI), string(DeepSeek), defaultModelSection} {
		if section, row := p.Settings.Root.Pair(id), p.Row(id); section != nil && (row == nil || row.Disabled) {
			fault := newFault(BadRow, section.Key.Span, LosesSection, "the profile has no running row with id %s", id)
			fault.Section = id
			p.Import.Faults = append(p.Import.Faults, fault)
		}
	}
}
