package semverlint

import (
	"github.com/Masterminds/semver/v3"

	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/semverlint/gate"
	"github.com/dsh-vision/dsh-vision/semverlint/npmrange"
)

// subject is everything that the verdict on one range depends on.
type subject struct {
	text      string
	section   Section
	cordis    bool
	hasEngine bool // the manifest declares engines.dsh
	notString bool
}

// rule is the rule that the range must satisfy. npm does not read engines.dsh.
func (s subject) rule() npmrange.Rule {
	if s.section == Engines {
		return npmrange.IncludePrerelease
	}
	return npmrange.Default
}

// gated reports whether some dsh reads the range at its gate.
func (s subject) gated() bool { return !s.cordis && s.section.describesHost() }

// gatedBy reports whether release reads the range at its gate.
func (s subject) gatedBy(release *semver.Version) bool {
	basis := gate.Peers
	if s.section == Engines {
		basis = gate.Engine
	}
	return s.gated() && gate.BasisFor(release, s.hasEngine) == basis
}

// judgement is the verdict on a range, wherever it stands.
type judgement struct {
	subject
	kind     Kind
	coverage Coverage
	problems []problem
	// repaired mends every fixable problem at once.
	repaired string
}

// problem is a finding that lacks only its place.
type problem struct {
	diag.Finding
	fixable bool
}

func judge(s subject, releases Releases) judgement {
	versions := releases.Dsh
	if s.cordis {
		versions = releases.Cordis
	}
	value := spec{kind: KindInvalid, fault: "not a string"}
	if !s.notString {
		value = classify(s.text)
	}
	j := judgement{subject: s, kind: value.kind, coverage: cover(value.parsed, versions)}

	filledIn := (j.kind == KindWorkspace || j.kind == KindCatalog) && s.section != Engines
	switch {
	case filledIn:
		if j.kind == KindWorkspace && s.gated() {
			j.coverage.Gate = versions
		}
	case j.kind == KindInvalid, value.fault != "" && s.gated():
		j.kind, j.coverage = KindInvalid, Coverage{}
		j.reportInvalid(value.fault)
	case j.kind != KindRange:
	case len(j.coverage.admitted(s.rule())) == 0:
		j.reportNoRelease()
	case s.section.describesHost():
		// cordis has stable releases, so leaving out its prereleases is normal.
		if !s.cordis {
			j.checkLines()
			j.checkLeak()
		}
		j.checkNewest()
	}
	if len(j.repaired) > maxRangeBytes {
		j.repaired = ""
	}
	return j
}

func (j *judgement) report(finding diag.Finding, fixable bool) {
	j.problems = append(j.problems, problem{finding, fixable})
}

func (j *judgement) repair() string { return repair(j.coverage.parsed, j.coverage.releases, j.rule()) }
