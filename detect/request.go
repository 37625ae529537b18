package detect

import (
	"fmt"
	"slices"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/text"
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
	// incomplete means that dsh does not serve some named model yet.
	incomplete bool
}

func (e *exam) selectFor(request Request) (*selection, error) {
	s := &selection{}
	if len(request.Selectors) == 0 {
		s.wishes = e.wishesOnEvidence(request.TextOnly)
		return s, nil
	}
	for _, selector := range request.Selectors {
		served, lost := dsh.Match(selector, e.home.Candidates(selector)), dsh.Match(selector, unserved(e.home))
		s.incomplete = s.incomplete || len(served) == 0 || len(lost) > 0 || anyBootFailed(e.home)
		s.about.add(slices.Concat(served, lost)...)
		if err := e.checkAmbiguity(selector, served, request); err != nil {
			return nil, err
		}
		// A lost model's own declaration may be the fault, and the user's word then settles it.
		lost = slices.DeleteFunc(lost, func(m *dsh.Model) bool { return !hasBadDeclaration(m) })
		for _, m := range slices.Concat(served, lost) {
			s.consider(e, m, selector != m.Route.Name+"/*", request)
		}
	}
	for _, f := range e.findings {
		if f.Code == codeImportUndoes && f.wish != nil && s.about[f.about] && !request.TextOnly {
			s.wishes = append(s.wishes, f.wish)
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
	if m.Input != nil && m.TakesImages() == w.image && !hasBadDeclaration(m) {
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

func hasBadDeclaration(m *dsh.Model) bool {
	pair := m.Entry.Pair(m.Route.Adapter.InputKey())
	return pair != nil && slices.ContainsFunc(m.Route.Profile.Faults, func(f *dsh.Fault) bool { return f.Pair == pair })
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
