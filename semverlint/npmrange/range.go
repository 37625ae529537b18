// Package npmrange reads version ranges as npm's semver 7.8 does, under both of
// its rules for prereleases.
//
// Masterminds/semver parses and orders the versions. Its Constraint is not used:
// it lets ^0.1.0-rc.6 match 0.1.1-rc.2, which npm refuses.
package npmrange

import (
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Rule says how a range treats prereleases.
type Rule int

const (
	// Default is npm's rule: a branch admits a prerelease only if one of its
	// bounds is a prerelease of the same major.minor.patch.
	Default Rule = iota
	// IncludePrerelease is plain ordering, the rule of dsh's version gate.
	IncludePrerelease
)

// Range is a list of branches, any of which may admit a version.
// The zero Range admits nothing.
type Range struct {
	branches []Branch
}

// Branch is one of the alternatives that || separates.
type Branch struct {
	// Text is the branch as written, with its white space normalised.
	Text string
	// The rules read partial versions differently, so each has its own bounds.
	intervals [2]Interval
}

// Parse reads a range in npm's strict grammar. Its error is a *SyntaxError.
func Parse(text string) (Range, error) {
	var r Range
	for alternative := range strings.SplitSeq(text, "||") {
		branch := Branch{Text: strings.Join(strings.FieldsFunc(alternative, isSpace), " ")}
		for rule := range branch.intervals {
			interval, err := parseBranch(branch.Text, Rule(rule))
			if err != nil {
				return Range{}, err
			}
			branch.intervals[rule] = interval
		}
		r.branches = append(r.branches, branch)
	}
	return r, nil
}

// Branches returns the alternatives in the order written.
func (r Range) Branches() []Branch { return r.branches }

// Admits reports whether v satisfies the range under rule.
func (r Range) Admits(v *semver.Version, rule Rule) bool {
	// npm reduces a range with an unbounded branch to that branch alone, so
	// "^0.1.0-rc.6 || *" admits no prerelease.
	if rule == Default && slices.ContainsFunc(r.branches, Branch.Unbounded) {
		return v.Prerelease() == ""
	}
	return slices.ContainsFunc(r.branches, func(b Branch) bool { return b.intervals[rule].Admits(v, rule) })
}

// Interval returns the branch's bounds as rule reads them.
func (b Branch) Interval(rule Rule) Interval { return b.intervals[rule] }

// Unbounded reports whether the branch is empty, "*" or another spelling of it.
func (b Branch) Unbounded() bool { return b.intervals[Default] == Interval{} }

// Blank reports whether text holds nothing but white space. npm reads such a
// range as "*", while dsh's gate rejects it.
func Blank(text string) bool { return strings.TrimFunc(text, isSpace) == "" }
