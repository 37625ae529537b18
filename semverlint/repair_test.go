package semverlint

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"
	"github.com/tidwall/gjson"

	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/semverlint/npmrange"
)

// universe holds versions on, between and beyond the lines of any release list,
// since a repair must also be safe for releases that lint has not heard of.
func universe(tb testing.TB) Versions {
	var texts []string
	for _, minor := range []string{"0.0", "0.1", "0.2", "0.3", "1.0", "1.1", "2.0"} {
		for patch := range 9 {
			for _, suffix := range []string{"-alpha.1", "-rc.2", "-rc.10", ""} {
				texts = append(texts, fmt.Sprint(minor, ".", patch, suffix))
			}
		}
	}
	// The prereleases of 0.0.0 are left out: npm's two rules disagree on their order.
	return withDsh(tb, strings.Join(texts[3:], " ")).Dsh
}

func answeredRanges(tb testing.TB) []string {
	var ranges []string
	for _, name := range []string{"published", "generated"} {
		data, err := os.ReadFile("npmrange/testdata/" + name + ".json")
		if err != nil {
			tb.Fatal(err)
		}
		for _, r := range gjson.GetBytes(data, "ranges.#.range").Array() {
			ranges = append(ranges, r.Str)
		}
	}
	return ranges
}

// checkRepair asserts what a repair promises, and reports whether there was one.
func checkRepair(t *testing.T, section Section, spec string, releases Releases, everything Versions) bool {
	t.Helper()
	name := DshPackage
	if section == Engines {
		name = "dsh"
	}
	report := lintText(declaring(section, name, spec), releases)
	old := report.Ranges[0]
	if old.Proposed == "" {
		return false
	}
	again := lintText(string(report.Plan().Changes()[0].After()), releases)
	repaired := again.Ranges[0]
	fail := func(format string, args ...any) {
		t.Helper()
		t.Fatalf("%s %q became %q with releases %v: %s", section, spec, repaired.Spec, releases.Dsh, fmt.Sprintf(format, args...))
	}
	if tally := diag.Count(again.Findings); tally.Errors+tally.Fixable > 0 {
		fail("it still has %s", codes(again))
	}
	for _, v := range everything.Union(releases.Dsh) {
		if old.parsed.Admits(v, npmrange.Default) && !repaired.parsed.Admits(v, npmrange.Default) {
			fail("npm loses %s", v)
		}
		// A prerelease is within the bounds if its line's own number is.
		line := semver.MustParse(lineName(v))
		within := old.parsed.Admits(v, npmrange.IncludePrerelease) || old.parsed.Admits(line, npmrange.IncludePrerelease)
		if !within && repaired.parsed.Admits(v, npmrange.IncludePrerelease) {
			fail("it gains %s", v)
		}
	}
	if diag.Count(report.Findings).Errors > 0 {
		if missed := repaired.missed(subject{section: section}.rule()); len(missed) > 0 || len(repaired.leaked()) > 0 {
			fail("it misses %v and leaks %v", missed, repaired.leaked())
		}
		if len(old.meant) != len(repaired.Gate) {
			fail("the gate admits %v, want %v", repaired.Gate, old.meant)
		}
	}
	return true
}

func someReleases(seed uint64, everything Versions) Releases {
	releases := BuiltinReleases()
	if seed > 0 {
		random := rand.New(rand.NewPCG(seed, 0))
		releases.Dsh = everything.filter(func(*semver.Version) bool { return random.IntN(8) == 0 }).Union(everything[:1])
	}
	return releases
}

func TestRepairKeepsItsPromises(t *testing.T) {
	everything, repairs := universe(t), 0
	for seed := range uint64(4) {
		releases := someReleases(seed, everything)
		for _, spec := range answeredRanges(t) {
			for _, section := range []Section{PeerDependencies, DevDependencies, Engines} {
				if checkRepair(t, section, spec, releases, everything) {
					repairs++
				}
			}
		}
	}
	if t.Logf("%d repairs", repairs); repairs < 500 {
		t.Error("too few ranges needed a repair to show anything")
	}
}

func FuzzRepair(f *testing.F) {
	for i, spec := range answeredRanges(f)[:200] {
		f.Add(spec, uint64(i%4))
	}
	everything := universe(f)
	f.Fuzz(func(t *testing.T, spec string, seed uint64) {
		checkRepair(t, PeerDependencies, spec, someReleases(seed, everything), everything)
	})
}
