package semverlint

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/jsondoc"
)

func lintText(content string, releases Releases) Report {
	return Lint([]*patch.File{{Path: manifestName, Data: []byte(content)}}, releases)
}

func declaring(section Section, name, spec string) string {
	return fmt.Sprintf(`{%q: {%q: %s}}`, section, name, jsondoc.Quote(spec))
}

func withDsh(tb testing.TB, versions string) Releases {
	tb.Helper()
	dsh, err := ParseVersions(strings.Fields(versions))
	if err != nil {
		tb.Fatal(err)
	}
	return Releases{dsh, BuiltinReleases().Cordis}
}

func codes(r Report) string {
	var found []string
	for _, f := range r.Findings {
		found = append(found, strings.TrimPrefix(f.Code, "range-"))
	}
	slices.Sort(found)
	return strings.Join(found, " ")
}

func TestBuiltinListsAreInOrder(t *testing.T) {
	for _, list := range []string{dshReleases, cordisReleases} {
		versions, err := ParseVersions(strings.Fields(list))
		if err != nil || !slices.Equal(versions.Strings(), strings.Fields(list)) {
			t.Errorf("%v: parsed as %v", err, versions)
		}
	}
}

func TestRanges(t *testing.T) {
	releases := withDsh(t, "0.0.1-rc.1 0.1.2-alpha.1 0.1.2-rc.1 0.1.5-rc.2 0.1.7-rc.1 0.2.0-rc.2 0.2.2-rc.5 0.2.3-alpha.1")
	const tools = DshPackage + "-tools"
	type row struct{ spec, codes, proposed string }
	for _, group := range []struct {
		section Section
		name    string
		rows    []row
	}{
		{PeerDependencies, tools, []row{
			{"^0.2.2-rc.1 || ^0.2.3-0", "", ""},
			{">=0.2.3-0 <0.3.0", "", ""},
			{"*", "", ""},
			{"workspace:^", "", ""},
			{"catalog:", "", ""},
			{"0.2.2-rc.5", "misses-newest", ""},
			{">=0.2.0-rc.1 <0.2.0", "misses-newest", ""},
			{">=0.2.0-0 <0.2.2-rc.9", "misses-newest", ""},
			{">=0.1.2-rc.1 <0.1.5", "misses-newest", ""}, // 0.1.5 has no gate to slip through

			{">=0.1.7", "no-release", "^0.1.7-0 || ^0.2.0-0 || ^0.2.2-0 || >=0.2.3-0"},
			{"^0.0.1", "no-release", "^0.0.1-0"},
			{"0.1.5", "no-release", ">=0.1.5-0 <=0.1.5"},
			{"0.1.x", "no-release", "^0.1.0-0 || ^0.1.2-0 || ^0.1.5-0 || ^0.1.7-0"},
			{">0.2.2", "no-release", ">=0.2.3-0"},
			{">=0.2.1 <1", "no-release", "^0.2.1 || ^0.2.2-0 || >=0.2.3-0 <1.0.0-0"},
			{"^0.1.7 || ^0.2.3", "no-release", "^0.1.7-0 || ^0.2.3-0"},
			{"workspace:^0.2.3", "no-release", "workspace:^0.2.3-0"},
			{"^0.3.0-rc.1", "no-release", ""},
			{">=0.2.0 <0.1.0", "no-release", ""},
			{">=0.1.2 <0.1.2-rc.2", "no-release", ""},
			{"^0.2.3 || ^0.1.7 || ^0.2.3", "no-release", "^0.1.7-0 || ^0.2.3-0"},
			{"^0.2.3-0 ||", "no-release", ""},

			{"^0.1.2-rc.1", "misses-lines misses-newest", "^0.1.2-rc.1 || ^0.1.5-0 || ^0.1.7-0"},
			{">=0.1.5-rc.1 <0.2.0", "leaks-prereleases misses-lines misses-newest", "^0.1.5-rc.1 || ^0.1.7-0"},
			{">=0.1.2-rc.1 <0.1.7", "leaks-prereleases misses-lines misses-newest", ">=0.1.2-rc.1 <0.1.7-0 || >=0.1.5-0 <0.1.7-0"},
			{">=0.1.7-rc.1 <0.2.0", "leaks-prereleases misses-newest", "^0.1.7-rc.1"},
			{"^0.2.0-rc.1 || ^0.2.3-0", "skips-lines", ""},
			{"0.2.0-rc.2 || 0.2.3-alpha.1", "skips-lines", ""},
			{">=0.1.2-rc.1 <0.2.0 || 0.2.3-alpha.1", "leaks-prereleases skips-lines", "^0.1.2-rc.1 || 0.2.3-alpha.1"},

			{">=0.1.0, <0.2.0", "invalid", ""},
			{"", "invalid", ""},
			{"latest", "invalid", ""},
			{"link:../dsh", "invalid", ""},
			{strings.Repeat("1||", maxRangeBytes), "invalid", ""},
		}},
		{DevDependencies, tools, []row{
			{"^0.1.2-rc.1", "", ""},
			{"", "", ""},
			{"next", "", ""},
			{"link:../dsh", "", ""},
			{"user/repo#main", "", ""},
			{"^0.1.7", "no-release", "^0.1.7-0"},
			{"0.1-rc.1", "invalid", ""},
		}},
		{Engines, "dsh", []row{
			{">=0.1.2", "", ""},
			{"^0.2.0", "", ""},
			{"*", "", ""},
			{"^0.2.3", "no-release", "^0.2.3-0"},
			{">=0.2.2", "skips-lines", ""},
			{">=0.2.0-0 <0.2.3", "leaks-prereleases misses-newest", ">=0.2.0-0 <0.2.3-0"},
			{">=0.2.1 <0.2.2", "leaks-prereleases misses-newest", ""},
			{"workspace:*", "invalid", ""},
			{"catalog:", "invalid", ""},
		}},
		{PeerDependencies, CordisPackage, []row{
			{"^4.0.1", "", ""},
			{"~4.0.6-alpha.1", "", ""},
			{"latest", "", ""},
			{"4.0.1", "misses-newest", ""},
			{"^0.1.2-rc.1", "no-release", ""},
		}},
	} {
		for _, want := range group.rows {
			report := lintText(declaring(group.section, group.name, want.spec), releases)
			if got := (row{want.spec, codes(report), report.Ranges[0].Proposed}); got != want {
				t.Errorf("%s %s:\n got %q\nwant %q", group.section, group.name, got, want)
			}
		}
	}
}

func TestReleasedVersionIsTakenAtItsWord(t *testing.T) {
	report := lintText(declaring(PeerDependencies, DshPackage, "^0.3.0"), withDsh(t, "0.3.0-rc.1 0.3.0 0.3.1-rc.1 0.3.1 0.3.2-rc.1"))
	if got, want := report.Ranges[0].Proposed, "^0.3.0 || ^0.3.1-0 || ^0.3.2-0"; got != want {
		t.Errorf("proposed %q, want %q", got, want)
	}
}

func TestRepairStaysWithinTheLengthLimit(t *testing.T) {
	spec := "^0.1.2"
	for i := 0; len(spec) < maxRangeBytes-len("||9999"); i++ {
		spec += fmt.Sprint("||", i+1)
	}
	report := lintText(declaring(PeerDependencies, DshPackage, spec), BuiltinReleases())
	if codes(report) != "no-release" || report.Findings[0].Fix != nil {
		t.Errorf("got %s, with a repair of %d bytes", codes(report), len(report.Ranges[0].Proposed))
	}
}

func TestManifests(t *testing.T) {
	const hostCopy = `"dependencies": {"@deepseek-ai/cordis": "^4.0.1"}`
	peers := func(a, b string) string {
		return fmt.Sprintf(`"peerDependencies": {"@deepseek-ai/dsh-a": %q, "@deepseek-ai/dsh-b": %q}`, a, b)
	}
	for _, tc := range []struct{ name, fields, codes string }{
		{"bundle", `"dsh": {"bundle": {}}, ` + hostCopy, CodeHostDependency},
		{"plugin by engine", `"engines": {"dsh": "*"}, ` + hostCopy, CodeHostDependency},
		{"plugin by keyword", `"keywords": ["dsh-plugin"], "optionalDependencies": {"@deepseek-ai/dsh": "*"}`, CodeHostDependency},
		{"app that embeds dsh", hostCopy, ""},
		{"profile", `"dsh": {"profile": {}}, ` + hostCopy, ""},
		{"dsh's own bundle", `"name": "@deepseek-ai/dsh-base", "dsh": {"bundle": {}}, ` + hostCopy, ""},
		{"other packages", `"dsh": {}, "dependencies": {"@deepseek-ai/schemastery": "9", "cordis": "9"}`, ""},
		{"disjoint peers", peers("0.2.3-alpha.1", "0.2.3-alpha.2"), "misses-newest " + CodeDisjointPeers},
		{"peers that meet", peers("*", "0.2.3-alpha.2"), ""},
		{"last of two keys", `"engines": {"dsh": "9", "dsh": "*"}, "peerDependencies": 1, "peerDependencies": {}`, ""},
		{"escaped key", `"devDependencies": {"@deepseek-ai\/d\u0073h": "9"}`, "no-release"},
		{"number for a range", `"engines": {"dsh": 0.2}`, "invalid"},
		{"engines list", `"dsh": {}, "engines": ["node"]`, CodeManifestInvalid},
		{"engines list outside dsh", `"engines": ["node"]`, ""},
		{"another peer's type", `"dsh": {}, "peerDependencies": {"react": 18}`, CodeManifestInvalid},
	} {
		if got := codes(lintText("{"+tc.fields+"}", BuiltinReleases())); got != tc.codes {
			t.Errorf("%s: got %q, want %q", tc.name, got, tc.codes)
		}
	}
}

func BenchmarkLint(b *testing.B) {
	for _, count := range []int{1, 100, 1000} {
		b.Run(fmt.Sprint(count, " manifests"), func(b *testing.B) {
			files := make([]*patch.File, count)
			for i := range files {
				// Each range differs, so that no verdict is reused.
				spec := fmt.Sprintf(">=0.1.0-rc.%d <0.3.0", i)
				files[i] = &patch.File{Path: fmt.Sprint(i), Data: []byte(declaring(PeerDependencies, DshPackage, spec))}
			}
			b.ReportAllocs()
			for b.Loop() {
				Lint(files, BuiltinReleases())
			}
		})
	}
}
