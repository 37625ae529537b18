package detect

import (
	"fmt"
	"slices"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// Request is what the user asks of fix. The zero Request acts on evidence alone.
type Request struct {
	// Selectors name the models that the user vouches for.
	Selectors []string
	// TextOnly takes declarations back: those named, or else those that evidence contradicts.
	TextOnly bool
	// Force takes the user's word against contrary evidence.
	Force bool
	// Probed means that the selectors chose what to probe, and vouch for nothing.
	Probed bool
}

// selection is a request's models in one state of the home.
type selection struct {
	wishes []*wish
	// contrary are the named models that evidence speaks against, and passed the
	// ones that a route/* leaves as they are.
	contrary, passed []*wish
	about            scope
	// pending are the models that a settings.yaml has yet to bring in.
	pending []*dsh.Model
	// lost means that a fault keeps some named model from being served, and
	// missing that one is not configured in any way that dsh reads.
	lost, missing bool
	faultyPairs   map[*yamldoc.Pair]bool
	faultyRoutes  map[string]bool
}

func (e *exam) selectFor(request Request) (*selection, error) {
	s := &selection{}
	if len(request.Selectors) == 0 {
		s.wishes = e.wishesOnEvidence(request.TextOnly)
		return s, nil
	}
	s.faultyPairs, s.faultyRoutes = map[*yamldoc.Pair]bool{}, map[string]bool{}
	for _, p := range e.home.Profiles {
		for _, fault := range p.Faults {
			s.faultyPairs[fault.Pair], s.faultyRoutes[fault.Route] = fault.Pair != nil, true
		}
		s.pending = append(s.pending, slices.DeleteFunc(pendingModels(p), func(m *dsh.Model) bool { return m.Span.File != p.Settings.File })...)
	}
	for _, selector := range request.Selectors {
		served, lost := dsh.Match(selector, e.home.Candidates(selector)), dsh.Match(selector, unserved(e.home))
		s.lost, s.missing = s.lost || len(lost) > 0 || anyBootFailed(e.home), s.missing || len(served)+len(lost) == 0
		s.about.add(slices.Concat(served, lost)...)
		if err := e.checkAmbiguity(selector, slices.Concat(served, lost), request); err != nil {
			return nil, err
		}
		// A lost model's own declaration may be the fault, and the user's word then settles it.
		lost = slices.DeleteFunc(lost, func(m *dsh.Model) bool { return !s.hasBadDeclaration(m) })
		// The import will replace the profile's entry, so the user's word holds there too.
		for _, m := range slices.Concat(served, lost, dsh.Match(selector, s.pending)) {
			s.consider(e, m, selector != m.Route.Name+"/*", request)
		}
	}
	return s, nil
}

func (e *exam) wishesOnEvidence(textOnly bool) []*wish {
	var wishes []*wish
	for _, f := range e.findings {
		if f.wish != nil && !textOnly {
			wishes = append(wishes, f.wish)
		}
	}
	for _, p := range e.home.Profiles {
		for _, m := range p.Models() {
			if textOnly && Judge(m, e.Weigh(e.home, m)) == Overdeclared {
				wishes = append(wishes, &wish{model: m})
			}
		}
	}
	return wishes
}

func (s *selection) consider(e *exam, m *dsh.Model, named bool, request Request) {
	w := &wish{model: m, image: !request.TextOnly, named: named, forced: request.Force}
	evidence := e.Weigh(e.home, m)
	if request.Probed && evidence.Refused && m.TakesImages() && !request.Force {
		s.wishes = append(s.wishes, &wish{model: m, named: named})
		return
	}
	if m.Input != nil && m.TakesImages() == w.image && !s.hasBadDeclaration(m) {
		return
	}
	if !w.image || evidence.Sees != Yes {
		w.reason = "you asked for it"
	}
	switch {
	case !w.image:
	case !named && choseText(m):
		w.reason, s.passed = "its entry turns images off", append(s.passed, w)
		return
	case !named && (evidence.Sees == No || evidence.RejectsWebP):
		w.reason, s.passed = evidence.Reason, append(s.passed, w)
		return
	case request.Probed && evidence.Sees != Yes && !evidence.RejectsWebP && !request.Force:
		w.reason, s.passed = evidence.Reason, append(s.passed, w)
		return
	case evidence.Sees == No && !request.Force:
		w.reason, s.contrary = evidence.Reason, append(s.contrary, w)
		return
	}
	s.wishes = append(s.wishes, w)
}

func (s *selection) hasBadDeclaration(m *dsh.Model) bool {
	return s.faultyPairs[m.Entry.Pair(m.Route.Adapter.InputKey())]
}

// calls reports whether a request calls for a repair. With models named, it calls
// only for those without which they cannot be served or declared.
func (s *selection) calls(repair *step, request Request) bool {
	switch {
	case len(request.Selectors) == 0:
		return !request.TextOnly
	case repair.kind == revives:
		return s.lost || s.missing
	case repair.kind == wakes || repair.about == subject{}:
		return s.missing
	case repair.about.id == "":
		return s.lost && s.faultyRoutes[repair.about.route]
	}
	return s.about[repair.about] && !request.TextOnly
}

// checkAmbiguity stops a bare id that would put the user's word on several
// routes. One gateway may pass images on where another does not.
func (e *exam) checkAmbiguity(selector string, models []*dsh.Model, request Request) error {
	var names []string
	onWordAlone := false
	for _, m := range models {
		if m.ID == selector && m.TakesImages() == request.TextOnly && !slices.Contains(names, m.Name()) {
			names = append(names, m.Name())
			sees := e.Weigh(e.home, m).Sees
			onWordAlone = onWordAlone || request.TextOnly && sees != No || !request.TextOnly && sees != Yes
		}
	}
	if len(names) < 2 || !onWordAlone || request.Probed {
		return nil
	}
	return &dsh.OptionError{Reason: fmt.Sprintf("%q is on several routes; name the ones you mean: %s",
		selector, text.List(names, 6))}
}
