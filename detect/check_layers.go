package detect

import (
	"fmt"
	"slices"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// checkHiddenDeclarations finds a declaration in a patch that a higher layer covers up.
func (e *exam) checkHiddenDeclarations() {
	p := e.profile
	if p.Status() != dsh.OK {
		return // then a fault explains what is missing
	}
	routes := map[string]*dsh.Route{}
	for _, route := range p.Routes {
		routes[route.Name] = route
	}
	for _, section := range p.Sections {
		if !section.Layer.Editable() || section.Layer.Kind == dsh.SettingsLayer || section.Row.Disabled {
			continue
		}
		winner, how := section.Replaced, "a later `config` replaces this one whole"
		if winner == nil && p.Import == nil && p.Settings != nil {
			winner, how = p.Settings.Root.Get(string(section.Adapter)), "a list or an empty value in settings replaces the one in a patch"
		}
		for _, route := range routesIn(section.Adapter, section.Config) {
			winner, how := winner, how
			if served := routes[route.name]; served != nil && served.Row != section.Row {
				winner, how = served.Config, "a later row declares this route whole"
			}
			for about, pair := range route.declarations {
				if winner != nil {
					e.checkHidden(about, pair, winner, how)
				}
			}
		}
	}
}

func (e *exam) checkHidden(about subject, pair *yamldoc.Pair, winner *yamldoc.Node, how string) {
	f := diag.Finding{
		Code: codeHidden, Severity: diag.Warning, Span: pair.Span(),
		Message: fmt.Sprintf("this declaration for %s has no effect, since a higher layer hides it", about),
		Notes:   []diag.Note{{Text: how, Span: winner.Written()}},
	}
	switch m := e.served[about]; {
	case m == nil:
		f.Help = "restate the model in that layer"
	case m.TakesImages() || m.Input == nil || choseText(m):
		return
	default:
		f.Help = fmt.Sprintf("declare it in that layer with `%s`", e.Command("fix", m.Name(), "--write"))
	}
	e.add(about, f)
}

// checkPendingImport explains a settings.yaml that dsh 0.1.7 and later no longer
// read as a layer.
func (e *exam) checkPendingImport() {
	p := e.profile
	if p.Import == nil {
		return
	}
	f := diag.Finding{
		Code: codeImportPending, Severity: diag.Warning, Span: p.Settings.File.Span(0, 0),
		Message: fmt.Sprintf("dsh %s does not read settings.yaml; the next profile to start imports it, alone and once", e.home.Release.Version),
		Help:    "start the profile that should have these settings, then run doctor again",
	}
	var arriving, undeclared []string
	for _, m := range pendingModels(p) {
		switch served := e.served[subjectOf(m)]; {
		case served == nil:
			arriving = append(arriving, m.Route.Name)
			if Judge(m, e.Weigh(e.home, m)) == Undeclared {
				undeclared = append(undeclared, m.Name())
			}
		case served.TakesImages() && !m.TakesImages() && m.Input != nil && e.Weigh(e.home, served).Sees != No:
			e.checkUndoneByImport(m)
		}
	}
	if len(arriving) > 0 {
		f.Notes = []diag.Note{{Text: "until then dsh lacks its models for " + text.List(slices.Compact(arriving), 8)}}
	}
	if len(undeclared) > 0 {
		f.Notes = append(f.Notes, diag.Note{Text: fmt.Sprintf("it lacks image input for %s; `%s` declares one there now",
			text.List(undeclared, 8), e.Command("fix", undeclared[0], "--write"))})
	}
	e.add(subject{}, f)

	for _, fault := range p.Import.Faults {
		lost := "any of settings.yaml"
		if fault.Section != "" {
			lost = "the " + fault.Section + " section"
		}
		e.repairFault(e.add(subject{}, diag.Finding{
			Code: codeImportFails, Severity: diag.Warning, Span: fault.Span,
			Message: "dsh will not import " + lost + ": " + fault.Reason,
		}), fault)
	}
}

func (e *exam) checkUndoneByImport(pending *dsh.Model) {
	f := e.add(subjectOf(pending), diag.Finding{
		Code: codeImportUndoes, Severity: diag.Warning, Span: pending.Span,
		Message: "the pending import will take image input away from " + pending.Name(),
		Label:   "this entry will replace the profile's",
	})
	if !choseText(pending) && pending.Span.File == e.profile.Settings.File {
		e.offer(f, &wish{model: pending, image: true, reason: "the pending import would undo the profile's declaration"})
	}
}

// checkImported finds declarations that stand only in settings.yaml.imported.
func (e *exam) checkImported() {
	if e.home.Release.SettingsAreLive() {
		return
	}
	imported := e.home.Imported()
	if imported == nil {
		return
	}
	// Only the profile that started first got the import, so one is enough.
	served := map[subject]*dsh.Model{}
	for _, p := range e.home.Profiles {
		for _, m := range p.Models() {
			if served[subjectOf(m)] == nil || m.TakesImages() || choseText(m) {
				served[subjectOf(m)] = m
			}
		}
	}
	for _, adapter := range []dsh.Adapter{dsh.PiAI, dsh.DeepSeek} {
		for _, route := range routesIn(adapter, imported.Get(string(adapter))) {
			for about, pair := range route.declarations {
				e.checkImportedDeclaration(about, pair, served[about])
			}
		}
	}
}

func (e *exam) checkImportedDeclaration(about subject, pair *yamldoc.Pair, served *dsh.Model) {
	help := "if you still want this model, add it on dsh's Models page or in the profile's cordis.patch.yml"
	if served != nil {
		if served.TakesImages() || choseText(served) {
			return
		}
		help = fmt.Sprintf("declare it where dsh reads it with `%s`", e.Command("fix", served.Name(), "--write"))
	}
	e.add(about, diag.Finding{
		Code: codeImportedEdit, Severity: diag.Warning, Span: pair.Span(), Help: help,
		Message: fmt.Sprintf("this declaration for %s has no effect, since dsh never reads this file again", about),
	})
}
