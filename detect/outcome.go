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
	// Remaining is what doctor will still find. Settled means that no error among
	// it bears on the request's models.
	Remaining []diag.Finding
	Settled   bool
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

// finish completes the outcome from the last examination.
func (f *fixer) finish(e *exam, chosen *selection) error {
	for _, selector := range f.request.Selectors {
		if len(dsh.Match(selector, f.Home.Candidates(selector))) > 0 || len(dsh.Match(selector, chosen.pending)) > 0 {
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
	for _, found := range e.findings {
		if found.step != nil && f.refused[found.step.key()] != "" {
			found.Fix = nil
		}
	}
	f.Remaining = e.report(nil)
	f.Settled = !slices.ContainsFunc(e.findings, func(found *finding) bool { return found.Severity == diag.Error && chosen.about.covers(found.about) })
	f.Restart = needRestart(f.original, f.Plan)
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
		unwatched := slices.ContainsFunc(append(slices.Clone(p.Layers), p.Patch), func(l *dsh.Layer) bool {
			return l.Editable() && changed[l.File.Target()] && (l.Kind == dsh.OverlayLayer || l.Kind != dsh.SettingsLayer && !p.ReloadsPatches())
		})
		if len(changed) > 0 && p.Status() != dsh.OK || unwatched {
			names = append(names, p.Name)
		}
	}
	return names
}
