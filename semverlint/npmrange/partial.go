package npmrange

import (
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
)

const (
	identifierCharacters = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-"
	// maxNumber is JavaScript's largest safe integer, npm's limit on each number.
	maxNumber = 1<<53 - 1
)

// partial is a version that may stop early or hold wildcards: 1.2.3-rc.1, 1.2, 1.x.
type partial struct {
	prefix              string    // the run of "v", "=" and spaces before it
	numbers             [3]uint64 // zero from the first wildcard on
	given               int       // how many numbers come before any wildcard
	prerelease          string
	numberAfterWildcard bool
}

func parsePartial(text string) (partial, bool) {
	bare := strings.TrimLeft(text, "v= ")
	p := partial{prefix: text[:len(text)-len(bare)]}
	core, prerelease, hasPrerelease := strings.Cut(bare, "-")
	fields := strings.SplitN(core, ".", len(p.numbers))
	for i, field := range fields {
		if field == "x" || field == "X" || field == "*" {
			continue
		}
		n, err := strconv.ParseUint(field, 10, 64)
		if err != nil || len(field) > 1 && field[0] == '0' {
			return partial{}, false
		}
		if p.given < i {
			p.numberAfterWildcard = true
			continue
		}
		p.numbers[i] = min(n, maxNumber+1) // still too large, and safe to add 1 to
		p.given++
	}
	if !hasPrerelease {
		return p, true
	}
	if p.complete() {
		p.prerelease = prerelease
	}
	v, err := semver.StrictNewVersion("0.0.0-" + prerelease)
	return p, err == nil && v.Metadata() == "" && len(fields) == len(p.numbers)
}

func (p partial) complete() bool { return p.given == len(p.numbers) }

func (p partial) stable() bool { return p.complete() && p.prerelease == "" }

// plainPrefix reports whether the prefix is one that a complete version may have
// in a comparison. Everywhere else npm allows any.
func (p partial) plainPrefix() bool { return p.prefix == "" || p.prefix == "v" }

func (p partial) version() *semver.Version {
	return semver.New(p.numbers[0], p.numbers[1], p.numbers[2], p.prerelease, "")
}

// floor is the lowest version that p stands for.
func (p partial) floor(rule Rule) Bound {
	switch {
	case rule == IncludePrerelease && !p.complete():
		p.prerelease = "0"
	case rule == Default && p.numbers == [3]uint64{} && p.prerelease == "":
		return Bound{} // npm reads >=0.0.0 as no bound at all
	}
	return Bound{Version: p.version()}
}

// next is the first version beyond those that share p's first n numbers.
func (p partial) next(n int) partial {
	following := partial{given: n}
	copy(following.numbers[:], p.numbers[:n])
	following.numbers[n-1]++
	return following
}

// ceiling is the bound that keeps p's first n numbers fixed.
func (p partial) ceiling(n int) Bound {
	if n == 0 {
		return Bound{}
	}
	return p.next(n).before()
}

// before is the upper bound that leaves out p's line and all later ones.
func (p partial) before() Bound {
	return Bound{LineStart(p.numbers[0], p.numbers[1], p.numbers[2]), true}
}

func (p partial) tilde(rule Rule) Interval {
	return Interval{p.floor(rule), p.ceiling(min(p.given, 2))}
}

// caret fixes every number up to the first that is not zero.
func (p partial) caret(rule Rule) Interval {
	fixed := min(p.given, 1)
	for fixed < p.given && p.numbers[fixed-1] == 0 {
		fixed++
	}
	return Interval{p.floor(rule), p.ceiling(fixed)}
}

// compare applies <, <=, >, >=, = or no operator.
func (p partial) compare(operator string, rule Rule) Interval {
	if p.complete() {
		return p.compareExactly(operator, rule)
	}
	switch {
	case operator == "<", operator == ">" && p.given == 0:
		return Interval{Max: p.before()}
	case operator == "<=":
		return Interval{Max: p.ceiling(p.given)}
	case operator == ">":
		return Interval{Min: p.next(p.given).floor(rule)}
	case operator == ">=":
		return Interval{Min: p.floor(rule)}
	}
	return Interval{p.floor(rule), p.ceiling(p.given)}
}

func (p partial) compareExactly(operator string, rule Rule) Interval {
	bound := Bound{p.version(), operator == "<" || operator == ">"}
	switch {
	case operator == ">=" && p.prefix == "":
		return Interval{Min: p.floor(rule)}
	case operator == ">=", operator == ">":
		return Interval{Min: bound}
	case operator == "<=", operator == "<":
		return Interval{Max: bound}
	}
	return Interval{bound, bound}
}

// representable reports whether npm could hold both bounds.
func (in Interval) representable() bool {
	for _, v := range [...]*semver.Version{in.Min.Version, in.Max.Version} {
		if v != nil && max(v.Major(), v.Minor(), v.Patch()) > maxNumber {
			return false
		}
	}
	return true
}
