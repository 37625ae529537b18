package detect

import (
	"fmt"
	"slices"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/patch"
)

const (
	// maxRounds is far above what a real home needs, and ends a loop of steps that undo each other.
	maxRounds = 64
	// maxTrials bounds a round's search for the steps at fault, each trial being a full resolve.
	maxTrials = 32
)

// fixer works in rounds, since one change uncovers the next: a mended section
// brings its models back, and a restated list can then be edited.
type fixer struct {
	*Doctor
	Outcome
	request  Request
	original *dsh.Home
	applied  map[stepKey]int    // in which round
	refused  map[stepKey]string // and why
}

// Fix plans the changes for a request. Each is proven on the patched bytes; one
// that fails its proof is refused, and the rest stand.
func (d *Doctor) Fix(home *dsh.Home, request Request) (*Outcome, error) {
	f := d.newFixer(home, request)
	return &f.Outcome, f.run()
}

func (d *Doctor) newFixer(home *dsh.Home, request Request) *fixer {
	return &fixer{
		Doctor: d, Outcome: Outcome{Plan: &patch.Plan{}, Home: home}, request: request, original: home,
		applied: map[stepKey]int{}, refused: map[stepKey]string{},
	}
}

func (f *fixer) run() error {
	for round := 1; round <= maxRounds; round++ {
		e := f.examine(f.Home)
		chosen, err := e.selectFor(f.request)
		if err != nil {
			return err
		}
		steps := f.repairs(e, chosen)
		if len(steps) == 0 {
			steps = f.declarations(e, chosen)
		}
		if len(steps) == 0 {
			return f.finish(e, chosen)
		}
		if err := f.applyProven(steps, round); err != nil {
			return err
		}
	}
	return fmt.Errorf("the changes did not settle within %d rounds, so nothing was written", maxRounds)
}

// repairs come first, so that a declaration is judged on the config that dsh will read.
func (f *fixer) repairs(e *exam, chosen *selection) []*step {
	for kind := range declares {
		var steps []*step
		for _, found := range e.findings {
			if s := found.step; s != nil && s.kind == kind && chosen.calls(s, f.request) && f.refused[s.key()] == "" {
				steps = append(steps, s)
			}
		}
		if kind == wakes {
			return steps[:min(len(steps), 1)] // a second would replace the config of the first
		}
		if len(steps) > 0 {
			return steps
		}
	}
	return nil
}

func (f *fixer) declarations(e *exam, chosen *selection) []*step {
	wished := map[subject]bool{}
	for _, w := range chosen.wishes {
		wished[subjectOf(w.model)] = w.image
	}
	steps := e.declare(chosen.wishes, func(m *dsh.Model, image bool) bool {
		direction, ok := wished[subjectOf(m)]
		return ok && direction == image
	})
	return slices.DeleteFunc(steps, func(s *step) bool {
		if s.refusal == "" && !s.prepares && f.applied[s.key()] > 0 {
			s.refusal = "the edit has no effect on what dsh resolves"
		}
		if s.refusal != "" {
			f.refuse(s, s.refusal)
		}
		return f.refused[s.key()] != ""
	})
}

// applyProven adds to the plan the steps that pass their proof. It tries them all
// at once, and halves a batch that fails.
func (f *fixer) applyProven(steps []*step, round int) error {
	proof, err := f.newProof(f.Home, steps)
	if err != nil {
		return err
	}
	for batches, trials := [][]*step{steps}, 1; len(batches) > 0; trials++ {
		plan := f.Plan.Clone()
		// A step that overlaps another comes up again in the next round.
		batch := slices.DeleteFunc(slices.Clone(batches[0]), func(s *step) bool { return !plan.Add(s.Fix) })
		batches = batches[1:]
		after, objection, err := proof.try(plan)
		switch {
		case err != nil:
			return err
		case objection == "":
			f.Plan, f.Home = plan, after
			for _, s := range batch {
				f.record(s, round)
			}
		case len(batch) > 1 && trials < maxTrials:
			batches = slices.Insert(batches, 0, batch[:len(batch)/2], batch[len(batch)/2:])
		default:
			for _, s := range batch {
				f.refuse(s, objection)
			}
		}
	}
	f.Plan.Advance()
	return nil
}

func (f *fixer) refuse(s *step, why string) {
	if f.refused[s.key()] != "" {
		return
	}
	f.refused[s.key()] = why
	refusal := diag.Finding{Code: codeUnsafe, Severity: diag.Error, Span: s.span, Message: "did not " + s.Title + ": " + why}
	switch s.kind {
	case declares:
		refusal.Message = fmt.Sprintf("left %s as it is: %s", s.about, why)
	case respells, wakes:
		refusal.Severity = diag.Warning // what dsh ignores does no harm where it stands
	case revives:
	}
	f.Refused = append(f.Refused, refusal)
}

func (f *fixer) record(s *step, round int) {
	key := s.key()
	if f.applied[key] == round {
		return // the same edit, as another profile sees it
	}
	f.applied[key] = round
	change := Change{Title: s.Title, Reason: s.message}
	if len(s.Edits) > 0 {
		change.File = s.Edits[0].Span.Path()
	}
	if s.about.id != "" {
		change.Model = s.about.String()
	}
	if s.wish != nil {
		if change.Reason = s.wish.reason; change.Reason == "" {
			change.Reason = f.Weigh(f.original, s.wish.model).Reason
		}
	}
	f.Changes = append(f.Changes, change)
}
