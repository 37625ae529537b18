package detect

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/patch"
)

// Outcome is a proven plan, and what it does and leaves.
type Outcome struct {
	Plan *patch.Plan
	// Home is as it will be with Plan written.
	Home    *dsh.Home
	Changes []Change
	// Passed are the selected models that evidence or their entry keeps as they are; only Model and Reason are set.
	Passed []Change
	// Refused are the changes that were asked for or called for, and are unsafe.
	Refused []diag.Finding
	// Remaining is what doctor will still find, within the request's scope.
	Remaining []diag.Finding
	// Restart names the profiles in which a running dsh will not notice the write.
	Restart []string
}

// Change is one thing that a plan does, with its grounds.
type Change struct {
	Model  string // route/id, or "" for a repair that is about no one model
	Title  string
	Reason string
	File   string
}

// stepKind says what a step's proof must show.
type stepKind int

const (
	declares  stepKind = iota // changes the input of its model, and nothing else
	prepares                  // changes nothing that dsh serves
	revives                   // mends config that dsh rejects
	activates                 // wakes config that dsh ignores
)

// step is a fix, before its proof.
type step struct {
	patch.Fix
	kind    stepKind
	about   subject
	span    patch.Span
	wish    *wish
	reason  string
	refusal string
}

// stepKey recognises a step in a later round, when its offsets have moved.
type stepKey struct {
	about               subject
	title, reason, file string
}

func (s *step) key() stepKey {
	key := stepKey{about: s.about, title: s.Title, reason: s.reason}
	if len(s.Edits) > 0 {
		key.file = s.Edits[0].Span.Path()
	}
	return key
}

// fixer works in rounds, since one change uncovers the next: a mended section
// brings its models back, and a restated list can then be edited.
type fixer struct {
	*Doctor
	request Request
	Outcome
	applied map[stepKey]int
	refused map[stepKey]bool
}

// maxRounds is far above what a real home needs, and ends a loop of steps that undo each other.
const maxRounds = 24

// Fix plans the changes for a request. Each is proven on the patched bytes; one
// that fails its proof is refused, and the rest stand.
func (d *Doctor) Fix(home *dsh.Home, request Request) (*Outcome, error) {
	f := &fixer{Doctor: d, request: request, applied: map[stepKey]int{}, refused: map[stepKey]bool{}}
	f.Plan, f.Home = &patch.Plan{}, home
	for round := 1; round <= maxRounds; round++ {
		e := d.examine(f.Home)
		chosen, err := e.selectFor(request)
		if err != nil {
			return nil, err
		}
		steps := f.nextSteps(e, chosen)
		if len(steps) == 0 {
			return &f.Outcome, f.finish(home, e, chosen)
		}
		if err := f.applyProven(steps, round); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("the changes did not settle within %d rounds, so nothing was written", maxRounds)
}

// nextSteps takes repairs before declarations, so that each is judged on the config that dsh will read.
func (f *fixer) nextSteps(e *exam, chosen *selection) []*step {
	var repairs []*step
	for _, found := range e.findings {
		wanted := len(f.request.Selectors) == 0 && !f.request.TextOnly || chosen.incomplete ||
			found.about.id != "" && chosen.about[found.about] && !f.request.TextOnly
		if found.repair != nil && wanted && !f.refused[found.repair.key()] {
			repairs = append(repairs, found.repair)
		}
	}
	if len(repairs) > 0 {
		return repairs
	}

	wished := map[subject]bool{}
	for _, w := range chosen.wishes {
		wished[subjectOf(w.model)] = w.image
	}
	steps := e.declare(chosen.wishes, func(m *dsh.Model, image bool) bool {
		direction, ok := wished[subjectOf(m)]
		return ok && direction == image
	})
	return slices.DeleteFunc(steps, func(s *step) bool {
		if s.reason = s.wish.reason; s.reason == "" {
			s.reason = f.Weigh(f.Home, s.wish.model).Reason
		}
		if s.refusal == "" && s.kind == declares && f.applied[s.key()] > 0 {
			s.refusal = "the edit has no effect on what dsh resolves"
		}
		if s.refusal != "" {
			f.refuse(s, s.refusal)
		}
		return f.refused[s.key()]
	})
}

func (f *fixer) refuse(s *step, why string) {
	if f.refused[s.key()] {
		return
	}
	f.refused[s.key()] = true
	refusal := diag.Finding{Code: codeUnsafe, Severity: diag.Error, Span: s.span, Message: "left " + s.about.route + "/" + s.about.id + " as it is: " + why}
	if s.wish == nil {
		// An ignored key harms nothing where it stands, so passing it by is no failure.
		refusal.Message = "did not " + s.Title + ": " + why
		if s.kind == activates {
			refusal.Severity = diag.Warning
		}
	}
	f.Refused = append(f.Refused, refusal)
}

func (f *fixer) record(s *step, round int) {
	key := s.key()
	if f.applied[key] == round {
		return // the same edit, as another profile sees it
	}
	f.applied[key] = round
	change := Change{Title: s.Title, Reason: s.reason, File: key.file}
	if s.about.id != "" {
		change.Model = s.about.route + "/" + s.about.id
	}
	f.Changes = append(f.Changes, change)
}

func (f *fixer) finish(original *dsh.Home, e *exam, chosen *selection) error {
	for _, selector := range f.request.Selectors {
		if len(dsh.Match(selector, f.Home.Candidates(selector))) > 0 {
			continue
		}
		if len(dsh.Match(selector, unserved(f.Home))) == 0 && !anyBootFailed(f.Home) {
			return f.Home.NoMatch(selector)
		}
		f.Refused = append(f.Refused, diag.Finding{
			Code: codeUnsafe, Severity: diag.Error, Help: "`" + f.Command("doctor", "") + "` says why",
			Message: "left " + selector + " as it is: dsh does not serve it yet",
		})
	}
	for _, w := range chosen.contrary {
		name := w.model.Name()
		f.Refused = append(f.Refused, diag.Finding{
			Code: codeContrary, Severity: diag.Error, Span: w.model.Span,
			Message: "left " + name + " as it is: it does not see, and an image in its history could fail every later turn",
			Notes:   []diag.Note{{Kind: "evidence", Text: w.reason}},
			Help:    fmt.Sprintf("check with `%s`, or overrule this with --force", f.Command("probe", name)),
		})
	}
	changed := map[string]bool{}
	for _, change := range f.Changes {
		changed[change.Model] = true
	}
	for _, w := range chosen.passed {
		if !changed[w.model.Name()] {
			f.Passed = append(f.Passed, Change{Model: w.model.Name(), Reason: w.reason})
		}
	}
	slices.SortStableFunc(f.Passed, func(a, b Change) int { return cmp.Compare(a.Model, b.Model) })
	f.Passed, f.Refused = slices.Compact(f.Passed), diag.Sorted(f.Refused)
	f.Remaining = e.report(chosen.about)
	for i := range f.Remaining {
		if len(f.request.Selectors) == 0 && !f.request.TextOnly {
			f.Remaining[i].Fix = nil // it was tried, and refused
		}
	}
	f.Restart = needRestart(original, f.Plan)
	return nil
}

// needRestart lists the profiles that do not reload what the plan changes. A dsh
// that booted with a section dropped does not pick up its repair.
func needRestart(home *dsh.Home, plan *patch.Plan) []string {
	changed := map[string]bool{}
	for _, change := range plan.Changes() {
		changed[change.File.Target()] = true
	}
	var names []string
	for _, p := range home.Profiles {
		patched := slices.ContainsFunc(append(slices.Clone(p.Layers), p.Patch), func(l *dsh.Layer) bool {
			return l.Editable() && l.Kind != dsh.SettingsLayer && changed[l.File.Target()]
		})
		if len(changed) > 0 && p.Status() != dsh.OK || patched && !p.ReloadsPatches() {
			names = append(names, p.Name)
		}
	}
	return names
}
