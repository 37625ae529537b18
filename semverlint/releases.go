package semverlint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/dsh-vision/dsh-vision/semverlint/npmrange"
)

// ListDate is the day of the newest release in the built-in lists.
const ListDate = "2026-11-23"

const dshReleases = `
	0.0.1-rc.1 0.0.1-rc.2 0.0.1-rc.3 0.0.1-rc.4 0.0.1-rc.5
	0.1.0-rc.1 0.1.0-rc.2 0.1.0-rc.3 0.1.0-rc.5 0.1.0-rc.6 0.1.0-rc.7 0.1.0-rc.8
	0.1.1-rc.1 0.1.1-rc.2
	0.1.2-alpha.1 0.1.2-alpha.2 0.1.2-alpha.3 0.1.2-alpha.4 0.1.2-alpha.5 0.1.2-rc.1
	0.1.3-alpha.1 0.1.3-alpha.2
	0.1.5-alpha.1 0.1.5-alpha.2 0.1.5-rc.1 0.1.5-rc.2 0.1.5-rc.3
	0.1.6-alpha.1 0.1.6-alpha.2
	0.1.7-alpha.1 0.1.7-alpha.2 0.1.7-rc.1 0.1.7-rc.2
	0.2.0-rc.1 0.2.0-rc.2
	0.2.1-alpha.1 0.2.1-alpha.2 0.2.1-alpha.3 0.2.1-alpha.4
	0.2.1-rc.1 0.2.1-rc.2 0.2.1-rc.3 0.2.1-rc.4 0.2.1-rc.5
	0.2.2-alpha.2 0.2.2-alpha.3 0.2.2-rc.1 0.2.2-rc.2 0.2.2-rc.3 0.2.2-rc.4 0.2.2-rc.5
	0.2.3-alpha.1 0.2.3-alpha.2`

const cordisReleases = `
	4.0.1-rc.1 4.0.1-rc.4 4.0.1 4.0.2 4.0.3 4.0.4 4.0.5-alpha.1 4.0.5
	4.0.6-alpha.1 4.0.6-alpha.2`

// Releases are the versions that ranges are judged against. cordis is numbered
// apart from dsh.
type Releases struct {
	Dsh, Cordis Versions
}

// BuiltinReleases returns the releases known on ListDate.
func BuiltinReleases() Releases {
	dsh, _ := ParseVersions(strings.Fields(dshReleases)) // a test parses both constants
	cordis, _ := ParseVersions(strings.Fields(cordisReleases))
	return Releases{dsh, cordis}
}

// Versions is a list in ascending order, without repeats.
type Versions []*semver.Version

// ParseVersions reads exact versions, given in any order.
func ParseVersions(texts []string) (Versions, error) {
	versions := make(Versions, len(texts))
	for i, text := range texts {
		v, err := semver.StrictNewVersion(strings.TrimPrefix(strings.TrimSpace(text), "v"))
		if err != nil {
			return nil, fmt.Errorf("%q is not an exact version such as 0.2.2-rc.5", text)
		}
		versions[i] = v
	}
	return versions.Union(nil), nil
}

// Union returns the versions that are in either list.
func (vs Versions) Union(other Versions) Versions {
	all := slices.Concat(vs, other)
	slices.SortStableFunc(all, (*semver.Version).Compare)
	return slices.CompactFunc(all, (*semver.Version).Equal)
}

// Strings returns the versions as written. The result is never nil.
func (vs Versions) Strings() []string {
	texts := make([]string, len(vs))
	for i, v := range vs {
		texts[i] = v.Original()
	}
	return texts
}

// Newest returns the last version of a list that is not empty.
func (vs Versions) Newest() *semver.Version { return vs[len(vs)-1] }

func (vs Versions) has(v *semver.Version) bool {
	_, found := slices.BinarySearchFunc(vs, v, (*semver.Version).Compare)
	return found
}

func (vs Versions) filter(keep func(*semver.Version) bool) Versions {
	return slices.DeleteFunc(slices.Clone(vs), func(v *semver.Version) bool { return !keep(v) })
}

// onLine returns the versions that share v's major.minor.patch.
func (vs Versions) onLine(v *semver.Version) Versions {
	start := slices.IndexFunc(vs, func(other *semver.Version) bool { return npmrange.SameLine(v, other) })
	if start < 0 {
		return nil
	}
	end := start + 1
	for end < len(vs) && npmrange.SameLine(v, vs[end]) {
		end++
	}
	return vs[start:end]
}

// lines returns the first version of each release line.
func (vs Versions) lines() Versions {
	return slices.CompactFunc(slices.Clone(vs), npmrange.SameLine)
}

func lineName(v *semver.Version) string {
	return fmt.Sprintf("%d.%d.%d", v.Major(), v.Minor(), v.Patch())
}

func lineStart(v *semver.Version) *semver.Version {
	return npmrange.LineStart(v.Major(), v.Minor(), v.Patch())
}

func isStable(v *semver.Version) bool { return v != nil && v.Prerelease() == "" }
