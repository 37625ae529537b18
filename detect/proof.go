package detect

import (
	"maps"
	"slices"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// proof compares a home before and after steps of one kind.
type proof struct {
	*Doctor
	kind   stepKind
	intent map[subject]*wish
	before *dsh.Home
	// was are its profiles, chosen or not.
	was []*dsh.Profile
}

func (d *Doctor) newProof(before *dsh.Home, steps []*step) (*proof, error) {
	p := &proof{Doctor: d, kind: steps[0].kind, intent: map[subject]*wish{}, before: before}
	for _, s := range steps {
		if s.wish != nil {
			p.intent[s.about] = s.wish
		}
	}
	var err error
	p.was, err = before.AllProfiles()
	return p, err
}

// try resolves the patched bytes, and objects to the first difference that the
// steps were not meant to make.
func (p *proof) try(plan *patch.Plan) (after *dsh.Home, objection string, err error) {
	if after, err = p.before.Preview(plan); err != nil {
		return nil, "", err
	}
	profiles, err := after.AllProfiles()
	if err != nil {
		return nil, "", err
	}
	for _, was := range p.was {
		at := slices.IndexFunc(profiles, func(now *dsh.Profile) bool { return now.Name == was.Name })
		if at < 0 {
			return nil, "profile " + was.Name + " would be gone", nil
		}
		for _, compare := range []func(was, now *dsh.Profile) string{p.compareHealth, p.compareFiles, p.compareModels} {
			if objection := compare(was, profiles[at]); objection != "" {
				return nil, objection, nil
			}
		}
	}
	return after, "", nil
}

func (p *proof) compareHealth(was, now *dsh.Profile) string {
	rank := []dsh.Status{dsh.OK, dsh.Degraded, dsh.BootFailed}
	// A file that parses again may bring faults of its own to light.
	if slices.Index(rank, now.Status()) > slices.Index(rank, was.Status()) || p.kind != revives && len(now.Faults) > len(was.Faults) {
		return "dsh would reject the result: " + now.Faults[len(now.Faults)-1].Reason
	}
	if p.kind == wakes && (now.Default.Route != was.Default.Route || now.Default.ID != was.Default.ID) && now.DefaultModel() == nil {
		return "new sessions would start with a model that is not served"
	}
	return ""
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
		case p.kind == declares && !yamldoc.Keeps(old.Root, edited.Root, isDeclarationKey):
			return "the edit would disturb another value"
		}
	}
	return ""
}

func isDeclarationKey(key string) bool {
	return key == dsh.PiAI.InputKey() || key == dsh.DeepSeek.InputKey()
}

// compareModels goes by what is configured, served or not: a section that dsh
// drops today is served once its last fault is mended.
func (p *proof) compareModels(was, now *dsh.Profile) string {
	if len(now.Faults) == len(was.Faults) {
		// No section came back, so what stands in for a dropped one must hold too.
		if objection := p.compareLists(was.Models(), now.Models(), true); objection != "" {
			return objection
		}
	}
	if len(was.Faults) > 0 {
		if objection := p.compareLists(append(was.Models(), was.Unserved...), append(now.Models(), now.Unserved...), false); objection != "" {
			return objection
		}
	}
	if was.Import != nil && len(was.Import.Faults) == len(now.Import.Faults) {
		return p.compareLists(pendingModels(was), pendingModels(now), false)
	}
	return ""
}

// compareLists lets a later model of a list stand for an earlier one of its name.
func (p *proof) compareLists(was, now []*dsh.Model, mustAllStay bool) string {
	before, after := bySubject(was), bySubject(now)
	for _, old := range was {
		if mustAllStay && after[subjectOf(old)] == nil {
			return "dsh would no longer serve " + old.Name()
		}
	}
	for _, m := range now {
		if after[subjectOf(m)] != m {
			continue
		}
		judge := p.judgeRepaired
		if p.kind == declares {
			judge = p.judgeDeclared
		}
		if objection := judge(before[subjectOf(m)], m); objection != "" {
			return objection
		}
	}
	return ""
}

// judgeRepaired takes a nil old for a model that was not configured.
func (p *proof) judgeRepaired(old, m *dsh.Model) string {
	had := old != nil && old.TakesImages()
	switch {
	case had && !m.TakesImages():
		return "it would take image input away from " + m.Name()
	case had || !m.TakesImages() || old == nil && p.kind == revives:
		return "" // a file that parses again says only what the user wrote in it
	}
	switch sees := p.Weigh(p.before, m).Sees; {
	case sees == No:
		return "it would declare " + m.Name() + ", which does not see"
	case sees != Yes && p.kind == respells && m.Origin == dsh.RouteDefault:
		return "it would declare " + m.Name() + ", which is not known to see"
	}
	return ""
}

func (p *proof) judgeDeclared(old, m *dsh.Model) string {
	switch w := p.intent[subjectOf(m)]; {
	case old != nil && !sameEndpoint(old, m):
		return "it would change the endpoint of " + m.Name()
	case old != nil && slices.Equal(old.Input, m.Input):
	case w == nil || m.TakesImages() != w.image:
		return "it would also change " + m.Name()
	case w.image && !w.forced && p.Weigh(p.before, m).Sees == No:
		return "it would declare " + m.Name() + " in profile " + m.Route.Profile.Name + ", where it does not see"
	}
	return ""
}

func sameEndpoint(a, b *dsh.Model) bool {
	return a.API == b.API && a.BaseURL == b.BaseURL && a.Route.APIKeyEnv == b.Route.APIKeyEnv && maps.Equal(a.Headers(), b.Headers())
}
