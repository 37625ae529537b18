package semverlint

import (
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/dsh-vision/dsh-vision/semverlint/npmrange"
)

// Coverage is the releases that a range admits under each rule.
type Coverage struct {
	// NPM is by npm's default rule, and Gate by plain ordering.
	NPM, Gate Versions

	parsed   npmrange.Range
	releases Versions
	meant    Versions
}

func cover(r npmrange.Range, releases Versions) Coverage {
	var meant []npmrange.Interval
	for _, branch := range r.Branches() {
		meant = append(meant, meantBounds(branch, releases))
	}
	return Coverage{
		NPM:      releases.filter(func(v *semver.Version) bool { return r.Admits(v, npmrange.Default) }),
		Gate:     releases.filter(func(v *semver.Version) bool { return r.Admits(v, npmrange.IncludePrerelease) }),
		parsed:   r,
		releases: releases,
		meant: releases.filter(func(v *semver.Version) bool {
			return slices.ContainsFunc(meant, func(bounds npmrange.Interval) bool { return bounds.Contains(v) })
		}),
	}
}

// Line counts the releases of one major.minor.patch, and those that each rule admits.
type Line struct {
	Name                string
	Releases, NPM, Gate int
}

// Lines returns every release line, oldest first.
func (c Coverage) Lines() []Line {
	var lines []Line
	for _, v := range c.releases.lines() {
		lines = append(lines, Line{lineName(v), len(c.releases.onLine(v)), len(c.NPM.onLine(v)), len(c.Gate.onLine(v))})
	}
	return lines
}

func (c Coverage) admitted(rule npmrange.Rule) Versions {
	if rule == npmrange.Default {
		return c.NPM
	}
	return c.Gate
}

// missed returns the releases that the author meant, on lines where rule admits none.
func (c Coverage) missed(rule npmrange.Rule) Versions {
	return c.meant.filter(func(v *semver.Version) bool { return len(c.admitted(rule).onLine(v)) == 0 })
}

// gaps returns the releases on whole lines that lie between the branches.
func (c Coverage) gaps() Versions {
	return c.releases.filter(func(v *semver.Version) bool {
		return len(c.meant) > 0 && len(c.meant.onLine(v)) == 0 && v.GreaterThan(c.meant[0]) && v.LessThan(c.meant.Newest())
	})
}

// leaked returns the prereleases that only slip under an upper bound.
func (c Coverage) leaked() Versions {
	return c.Gate.filter(func(v *semver.Version) bool { return !c.meant.has(v) })
}

// swallowed reports whether an unbounded branch makes npm ignore the others.
func (c Coverage) swallowed() bool {
	branches := c.parsed.Branches()
	return len(branches) > 1 && slices.ContainsFunc(branches, npmrange.Branch.Unbounded)
}
