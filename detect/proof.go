package detect

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// maxTrials bounds the search for the steps at fault, each trial being a full resolve.
const maxTrials = 64

// applyProven adds to the plan the steps that pass their proof. It tries them all
// at once, and halves a batch that fails.
func (f *fixer) applyProven(steps []*step, round int) error {
	before, trials := f.Home, 0
	intent := intentOf(steps)
	var try func(batch []*step) error
	try = func(batch []*step) error {
		trials++
		plan := f.Plan.Clone()
		// A step that overlaps another comes up again in the next round.
		batch = slices.DeleteFunc(slices.Clone(batch), func(s *step) bool { return !plan.Add(s.Fix) })
		after, objection, err := f.prove(before, plan, batch, intent)
		switch {
		case err != nil:
			return err
		case objection == "":
			f.Plan, f.Home = plan, after
			for _, s := range batch {
				f.record(s, round)
			}
		case len(batch) > 1 && trials < maxTrials:
			if err := try(batch[:len(batch)/2]); err != nil {
				return err
			}
			return try(batch[len(batch)/2:])
		default:
			for _, s := range batch {
				f.refuse(s, objection)
			}
		}
		return nil
	}
	err := try(steps)
	f.Plan.Advance()
	return err
}

// withdrawUnprovenRepairs keeps doctor from calling fixable what fix would
// refuse. Only repairs above the level of one model can surprise in that way.
func (e *exam) withdrawUnprovenRepairs() {
	trials := 0
	for _, f := range e.findings {
		if f.repair == nil || f.repair.kind != activates || f.about.id != "" && f.Code != codeMergeIgnored || trials == maxTrials {
			continue
		}
		trials++
		plan := &patch.Plan{}
		plan.Add(f.repair.Fix)
		if _, objection, err := e.prove(e.home, plan, []*step{f.repair}, nil); err == nil && objection != "" {
			f.Fix, f.Help = nil, fmt.Sprintf("fix will not %s: %s", f.repair.Title, objection)
		}
	}
}

func intentOf(steps []*step) map[subject]*wish {
	intent := make(map[subject]*wish, len(steps))
	for _, s := range steps {
		if s.wish != nil {
			intent[s.about] = s.wish
		}
	}
	return intent
}

// proof compares a home before and after a batch of steps.
type proof struct {
	*Doctor
	after  *dsh.Home
	intent map[subject]*wish
	kinds  [activates + 1]bool
}

// prove resolves the patched bytes in every profile, chosen or not, and objects
// to the first difference that the batch was not meant to make.
func (d *Doctor) prove(before *dsh.Home, plan *patch.Plan, batch []*step, intent map[subject]*wish) (after *dsh.Home, objection string, err error) {
	if after, err = before.Preview(plan); err != nil {
		return nil, "", err
	}
	p := proof{Doctor: d, after: after, intent: intent}
	for _, s := range batch {
		p.kinds[s.kind] = true
	}
	others, err := before.OtherProfiles()
	if err != nil {
		return nil, "", err
	}
	othersAfter, err := after.OtherProfiles()
	if err != nil {
		return nil, "", err
	}
	now := slices.Concat(after.Profiles, othersAfter)
	for _, was := range slices.Concat(before.Profiles, others) {
		at := slices.IndexFunc(now, func(p *dsh.Profile) bool { return p.Name == was.Name })
		if at < 0 {
			return nil, "profile " + was.Name + " would be gone", nil
		}
		if objection := p.compare(was, now[at]); objection != "" {
			return nil, objection, nil
		}
	}
	return after, "", nil
}

func (p *proof) isRepair() bool { return p.kinds[revives] || p.kinds[activates] }

func (p *proof) compare(was, now *dsh.Profile) string {
	rank := []dsh.Status{dsh.OK, dsh.Degraded, dsh.BootFailed}
	if slices.Index(rank, now.Status()) > slices.Index(rank, was.Status()) || !p.isRepair() && len(now.Faults) > len(was.Faults) {
		return "dsh would reject the result: " + now.Faults[len(now.Faults)-1].Reason
	}
	if objection := p.compareFiles(was, now); objection != "" {
		return objection
	}
	// Once a dropped section is back, what it serves is what the user wrote.
	revived := len(now.Faults) < len(was.Faults) || was.Status() != now.Status()
	for _, old := range was.Models() {
		if servedModel(now, subjectOf(old)) == nil && !revived && (!p.isRepair() || old.Entry != nil || old.Route.Adapter == dsh.PiAI) {
			return "dsh would no longer serve " + old.Name()
		}
	}
	for _, m := range now.Models() {
		old := servedModel(was, subjectOf(m))
		if objection := p.compareModel(old, m, revived); objection != "" {
			return objection
		}
	}
	return ""
}

// compareModel takes a nil old for a model that was not served.
func (p *proof) compareModel(old, m *dsh.Model, revived bool) string {
	gainsImages := m.TakesImages() && (old == nil || !old.TakesImages())
	switch w := p.intent[subjectOf(m)]; {
	case p.isRepair():
		if gainsImages && p.kinds[activates] && p.Weigh(p.after, m).Sees == No {
			return "it would declare " + m.Name() + ", which does not see"
		}
		if old != nil && old.TakesImages() && !m.TakesImages() && !revived {
			return "it would take image input away from " + m.Name()
		}
	case old == nil && revived:
	case old != nil && !revived && !sameEndpoint(old, m):
		return "it would change the endpoint of " + m.Name()
	case old != nil && slices.Equal(old.Input, m.Input):
	case w == nil || m.TakesImages() != w.image:
		if !revived {
			return "it would also change " + m.Name()
		}
	case gainsImages && !w.forced && p.Weigh(p.after, m).Sees == No:
		return "it would declare " + m.Name() + " in profile " + m.Route.Profile.Name + ", where it does not see"
	}
	return ""
}

func sameEndpoint(a, b *dsh.Model) bool {
	return a.API == b.API && a.BaseURL == b.BaseURL && a.Route.APIKeyEnv == b.Route.APIKeyEnv && maps.Equal(a.Headers(), b.Headers())
}

// compareFiles shows that every file still parses, and that a declaration has
// left every other value in it as it was.
func (p *proof) compareFiles(was, now *dsh.Profile) string {
	layersNow := append(slices.Clone(now.Layers), now.Patch, now.Settings)
	for _, old := range append(slices.Clone(was.Layers), was.Patch, was.Settings) {
		at := slices.IndexFunc(layersNow, func(l *dsh.Layer) bool { return old != nil && l != nil && l.File.Path == old.File.Path })
		if at < 0 || layersNow[at] == old {
			continue
		}
		switch edited := layersNow[at]; {
		case edited.Broken != nil && old.Broken == nil:
			return "the edited file would not parse"
		case !p.isRepair() && !yamldoc.Keeps(old.Root, edited.Root, isDeclarationKey):
			return "the edit would disturb another value"
		}
	}
	return ""
}

func isDeclarationKey(key string) bool {
	return key == dsh.PiAI.InputKey() || key == dsh.DeepSeek.InputKey()
}
