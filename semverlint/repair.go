package semverlint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/dsh-vision/dsh-vision/semverlint/npmrange"
)

// meantBounds is what the author of a branch plainly meant. A bound such as
// 0.1.2 names a release line: ">=0.1.2" starts with that line's prereleases,
// unless 0.1.2 itself was released, and "<0.2.0" ends before them.
func meantBounds(branch npmrange.Branch, releases Versions) npmrange.Interval {
	bounds := tightBounds(branch)
	if floor := bounds.Min.Version; isStable(floor) && bounds.Contains(floor) {
		if line := releases.onLine(floor); len(line) > 0 && !isStable(line.Newest()) {
			bounds.Min.Version = lineStart(floor)
		}
	}
	return bounds
}

// tightBounds ends a branch before the prereleases of its upper bound, unless it
// starts among them, as ">=0.2.0-rc.1 <0.2.0" does.
func tightBounds(branch npmrange.Branch) npmrange.Interval {
	bounds := branch.Interval(npmrange.IncludePrerelease)
	if top := bounds.Max.Version; isStable(top) && bounds.Max.Exclusive && !bounds.Min.Unlocks(top) {
		bounds.Max.Version = lineStart(top)
	}
	return bounds
}

// tighten rewrites the branches whose upper bound lets one of leaked through.
func tighten(r npmrange.Range, leaked Versions) string {
	var branches []string
	for _, branch := range r.Branches() {
		if slices.ContainsFunc(leaked, branch.Interval(npmrange.IncludePrerelease).Contains) {
			branches = append(branches, spell(tightBounds(branch), nil)...)
		} else {
			branches = append(branches, branch.Text)
		}
	}
	return strings.Join(branches, " || ")
}

// repair rewrites a range so that rule admits every release within its meant
// bounds. The bounds stay put, so nothing is claimed for later releases either.
func repair(r npmrange.Range, releases Versions, rule npmrange.Rule) string {
	admitted := releases.filter(func(v *semver.Version) bool { return r.Admits(v, rule) })
	var branches []string
	for _, branch := range r.Branches() {
		bounds := meantBounds(branch, releases)
		missed := releases.filter(func(v *semver.Version) bool { return bounds.Contains(v) && !admitted.has(v) })
		written := branch.Interval(npmrange.IncludePrerelease)
		misstated := slices.ContainsFunc(releases, func(v *semver.Version) bool { return written.Contains(v) != bounds.Contains(v) })
		if len(missed) == 0 && !misstated {
			branches = append(branches, branch.Text)
			continue
		}
		locked := missed.filter(func(v *semver.Version) bool { return !bounds.Admits(v, rule) })
		branches = append(branches, spell(bounds, locked.lines())...)
		admitted = admitted.Union(missed)
	}
	if len(r.Branches()) > 1 {
		branches = inOrder(branches)
	}
	return strings.Join(branches, " || ")
}

// inOrder puts branches from the oldest start to the newest, each once.
func inOrder(branches []string) []string {
	starts := map[string]*semver.Version{}
	for _, branch := range branches {
		starts[branch] = cmp.Or(boundsOf(branch).Min.Version, npmrange.LineStart(0, 0, 0))
	}
	return slices.SortedFunc(maps.Keys(starts), func(a, b string) int {
		return cmp.Or(starts[a].Compare(starts[b]), strings.Compare(a, b))
	})
}

// spell writes bounds as branches: one from the lower bound, and one from the
// start of each of lines, which is what unlocks a line's prereleases for npm.
func spell(bounds npmrange.Interval, lines Versions) []string {
	starts := []npmrange.Bound{bounds.Min}
	for _, line := range lines {
		starts = append(starts, npmrange.Bound{Version: lineStart(line)})
	}
	// Nothing lies between ">0.1.2" and the start of 0.1.3.
	if floor := bounds.Min.Version; len(lines) > 0 && bounds.Min.Exclusive && isStable(floor) &&
		npmrange.SameLine(lines[0], new(floor.IncPatch())) {
		starts = starts[1:]
	}
	branches := make([]string, len(starts))
	for i, start := range starts {
		reach := bounds.Max
		if i+1 < len(starts) {
			reach = npmrange.Bound{Version: starts[i+1].Version, Exclusive: true}
		}
		branches[i] = spellBranch(start, reach, bounds.Max)
	}
	return branches
}

// spellBranch returns the shortest branch that begins at start and ends anywhere
// from reach to limit.
func spellBranch(start, reach, limit npmrange.Bound) string {
	for _, operator := range [...]string{"^", "~"} {
		if start.Version == nil || start.Exclusive {
			break
		}
		short := operator + start.Version.String()
		if end := boundsOf(short).Max; end.Version != nil && endsBy(reach, end) && endsBy(end, limit) {
			return short
		}
	}
	// An open start must be spelled out when it stands alone: npm reads an empty
	// branch, or >=0.0.0, as the whole range.
	if limit.Version == nil && (start.Version == nil || !start.Exclusive && start.Version.String() == "0.0.0") {
		return ">=0.0.0-0"
	}
	return strings.TrimSpace(comparator(">", start) + " " + comparator("<", limit))
}

// boundsOf reads one branch. It has no bounds if its numbers are too large for npm.
func boundsOf(branch string) npmrange.Interval {
	r, err := npmrange.Parse(branch)
	if err != nil {
		return npmrange.Interval{}
	}
	return r.Branches()[0].Interval(npmrange.IncludePrerelease)
}

// endsBy reports whether the upper bound a admits nothing that b does not.
func endsBy(a, b npmrange.Bound) bool {
	if a.Version == nil || b.Version == nil {
		return b.Version == nil
	}
	order := a.Version.Compare(b.Version)
	return order < 0 || order == 0 && (a.Exclusive || !b.Exclusive)
}

func comparator(operator string, bound npmrange.Bound) string {
	switch {
	case bound.Version == nil:
		return ""
	case bound.Exclusive:
		return operator + bound.Version.String()
	}
	return operator + "=" + bound.Version.String()
}

// wholeLine is a branch that admits v's line, and only that, under both rules.
func wholeLine(v *semver.Version) string {
	return fmt.Sprintf(">=%s <=%s", lineStart(v), lineName(v))
}
