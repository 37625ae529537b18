package detect

import (
	"fmt"
	"slices"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/diag"
)

// checkModels sets each model's declaration against the evidence.
func (e *exam) checkModels() {
	models, chosen := e.profile.Models(), e.profile.DefaultModel()
	if chosen != nil && e.isUnlistedChoice(chosen) {
		models = append(models, chosen)
	}
	for _, m := range models {
		evidence := e.Weigh(e.home, m)
		// A whole catalog is nobody's to-do list: of its models, doubt counts only for the one in use.
		if evidence.Sees != Unknown || evidence.RejectsWebP || m.Entry != nil || m == chosen {
			e.checkModel(m, evidence)
		}
	}
}

// isUnlistedChoice reports whether the user made m the default, outside a DeepSeek list.
func (e *exam) isUnlistedChoice(m *dsh.Model) bool {
	chosen := e.profile.Default
	return chosen.Route == m.Route.Name && chosen.ID == m.ID && e.home.LayerOf(chosen.Span).Editable() &&
		m.Route.Model(m.ID) == nil && !m.Route.ListsLive
}

func (e *exam) checkModel(m *dsh.Model, evidence Evidence) {
	verdict := Judge(m, evidence)
	if verdict == Healthy {
		return
	}
	f := diag.Finding{Severity: diag.Warning, Span: m.Span, Notes: []diag.Note{{Kind: "evidence", Text: evidence.Reason}}}
	declared := m.Span
	if m.Declaration != nil {
		declared = m.Declaration.Span()
	}
	next := "`" + e.Next(m, evidence) + "`"
	var wanted *wish

	switch verdict {
	case Undeclared:
		f.Code, f.Severity, f.Label = CodeUndeclared, diag.Error, Why(m)
		f.Message = m.Name() + " sees images, but dsh will refuse them"
		wanted = &wish{model: m, image: true}
	case Declined:
		f.Code, f.Span = codeDeclined, declared
		f.Message = m.Name() + " sees images, but its entry turns them off"
		f.Help = "to turn them on, run " + next
	case Overdeclared:
		f.Code, f.Span = CodeOverdeclared, declared
		f.Message = m.Name() + " is declared with image input, but does not see; an image in its history can fail every later turn"
		f.Help = fmt.Sprintf("settle it with %s, or take it back with `%s`", next, e.Command("fix", m.Name(), "--text-only", "--write"))
		if evidence.Source == FromProbe {
			f.Severity, f.Help = diag.Error, "take it back with "+next
		}
		if evidence.Refused {
			wanted, f.Help = &wish{model: m}, ""
		}
	case WebPRejected:
		f.Code, f.Span = CodeWebPRejected, declared
		f.Message = m.Name() + " sees, but newer dsh sends images with alpha as WebP, which its server fails on for the rest of the conversation"
		if f.Help = "to declare it all the same, run " + next; m.TakesImages() {
			f.Help = "to take the declaration back, run " + next
		}
	case Unverified:
		f.Code, f.Message, f.Help = CodeUnverified, unverifiedMessage(m, evidence), next
	case Untold:
		f.Code, f.Span = codeCannotTell, declared
		f.Message = "cannot tell whether dsh lets images reach " + m.Name()
		f.Label = "a `!!js` expression is never run here"
	case Healthy:
	}
	if m.Origin == dsh.HardCoded {
		if verdict != Undeclared {
			return
		}
		f.Code, f.Help, wanted = codeUnfixable, upgradeForDeepSeek, nil
	}
	e.offer(e.add(subjectOf(m), f), wanted)
}

func unverifiedMessage(m *dsh.Model, evidence Evidence) string {
	switch {
	case m.TakesImages():
		return m.Name() + " is declared with image input, but nothing shows that it sees"
	case evidence.Source == FromName:
		return m.Name() + " may see images, but only its name says so"
	}
	return "it is not known whether " + m.Name() + " sees images"
}

// offer makes a finding fixable by a wish, or says why it is not.
func (e *exam) offer(f *finding, wanted *wish) {
	if wanted == nil {
		return
	}
	f.wish = wanted
	f.step = e.declare([]*wish{wanted}, e.wouldBeWished)[0]
	if f.Fix = &f.step.Fix; f.step.refusal != "" {
		f.withhold(f.step.refusal)
	}
}

// wouldBeWished reports whether fix, unasked, changes a model in that direction.
func (e *exam) wouldBeWished(m *dsh.Model, image bool) bool {
	evidence := e.Weigh(e.home, m)
	verdict := Judge(m, evidence)
	return image && verdict == Undeclared || !image && verdict == Overdeclared && evidence.Refused
}

const upgradeForDeepSeek = "upgrade to dsh 0.1.0-rc.8 or later, or reach the model through an llm-pi-ai route"

// checkRoutes reports what concerns a route or the profile as a whole.
func (e *exam) checkRoutes() {
	p := e.profile
	for _, route := range p.Routes {
		if route.Adapter == dsh.PiAI {
			continue
		}
		if !e.home.Release.DeepSeekTakesImages() {
			e.add(subject{route: route.Name}, diag.Finding{
				Code: codeUnfixable, Severity: diag.Warning, Span: route.Config.Written(), Help: upgradeForDeepSeek,
				Message: fmt.Sprintf("no config can give %s image input on dsh %s", route.Name, e.home.Release.Version),
			})
		}
		e.checkBuiltIns(route)
	}
	for _, expression := range p.Opaque {
		e.add(subject{}, diag.Finding{
			Code: codeCannotTell, Severity: diag.Warning, Span: expression.Written(),
			Message: "cannot tell which models dsh serves here", Label: "a `!!js` expression is never run here",
		})
	}
	// A route that is not here may be some other plugin's.
	if p.Default.ID != "" && p.DefaultModel() == nil && p.Status() == dsh.OK && len(p.Opaque) == 0 && p.Route(p.Default.Route) != nil {
		e.add(subject{p.Default.Route, p.Default.ID}, diag.Finding{
			Code: codeDefaultModel, Severity: diag.Warning, Span: p.Default.Span,
			Message: fmt.Sprintf("new sessions start with %s/%s, which that route does not list", p.Default.Route, p.Default.ID),
		})
	}
}

// checkBuiltIns finds the built-in vision models that a saved DeepSeek list leaves out.
func (e *exam) checkBuiltIns(route *dsh.Route) {
	list := route.Config.Pair("models")
	if list == nil {
		return
	}
	for _, entry := range e.home.Release.BuiltInModels() {
		m := route.Unlisted(entry.Get("id").Text)
		if m == nil || e.isUnlistedChoice(m) || !slices.Contains(m.Shipped, dsh.Image) {
			continue
		}
		e.add(subjectOf(m), diag.Finding{
			Code: codeBuiltInHidden, Severity: diag.Warning, Span: list.Key.Span,
			Message: fmt.Sprintf("this list hides %s, a built-in model that sees images", m.ID),
			Label:   "it replaces dsh's own list",
			Help:    fmt.Sprintf("add it back with `%s`", e.Command("fix", m.Name(), "--write")),
		})
	}
}
