package npmrange

import "github.com/Masterminds/semver/v3"

// Bound is one end of an Interval. A nil Version leaves that end open.
type Bound struct {
	Version   *semver.Version
	Exclusive bool
}

// Interval is what remains of a branch's comparators: the tightest bound on each
// side. The looser ones can go even under the Default rule, since a prerelease
// that only they would unlock lies outside the interval.
type Interval struct {
	Min, Max Bound
}

// Contains reports whether v lies between the bounds by plain ordering.
func (in Interval) Contains(v *semver.Version) bool {
	return in.Min.allows(v, above) && in.Max.allows(v, below)
}

// Admits reports whether v satisfies the interval under rule.
func (in Interval) Admits(v *semver.Version, rule Rule) bool {
	unlocked := rule == IncludePrerelease || v.Prerelease() == "" || in.Min.Unlocks(v) || in.Max.Unlocks(v)
	return unlocked && in.Contains(v)
}

// Unlocks reports whether b is a prerelease on v's line, which is what the
// Default rule asks for before it admits the prereleases of that line.
func (b Bound) Unlocks(v *semver.Version) bool {
	return b.Version != nil && b.Version.Prerelease() != "" && SameLine(b.Version, v)
}

// SameLine reports whether a and b share their major.minor.patch.
func SameLine(a, b *semver.Version) bool {
	return a.Patch() == b.Patch() && a.Minor() == b.Minor() && a.Major() == b.Major()
}

// LineStart returns major.minor.patch-0, which sorts before every other version
// of that line.
func LineStart(major, minor, patch uint64) *semver.Version {
	return semver.New(major, minor, patch, "0", "")
}

// The side of a bound on which the admitted versions lie, as Compare signs it.
const (
	above = 1
	below = -1
)

func (b Bound) allows(v *semver.Version, side int) bool {
	if b.Version == nil {
		return true
	}
	order := v.Compare(b.Version)
	return order == side || order == 0 && !b.Exclusive
}

func (in Interval) intersect(other Interval) Interval {
	return Interval{tighter(in.Min, other.Min, above), tighter(in.Max, other.Max, below)}
}

func tighter(a, b Bound, side int) Bound {
	if b.Version != nil && a.allows(b.Version, side) {
		return b
	}
	return a
}
