package gate_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dsh-vision/dsh-vision/semverlint/gate"
)

func TestCheck(t *testing.T) {
	const (
		oldPeer     = `"peerDependencies": {"@deepseek-ai/dsh-tools": "0.1.0-rc.6"}`
		anyPeer     = `"peerDependencies": {"@deepseek-ai/dsh": "*"}`
		peersOnly   = gate.LastPeersOnlyRelease
		readsEngine = "0.2.1-alpha.4"
	)
	for _, tc := range []struct {
		name, fields, release string
		skippedFor            string // part of the reason; empty when the plugin loads
	}{
		{"before the gate", oldPeer, "0.1.7-alpha.2", ""},
		{"first gate", oldPeer, gate.FirstRelease, `@deepseek-ai/dsh-tools, "0.1.0-rc.6", does not admit 0.1.7-rc.1`},
		{"unknown release", oldPeer, "", ""},
		{"no declaration", `"private": true`, readsEngine, ""},
		{"plain ordering", `"peerDependencies": {"@deepseek-ai/dsh": "<0.2.0"}`, "0.2.0-rc.2", ""},
		{"prerelease below its line", `"peerDependencies": {"@deepseek-ai/dsh": "^0.1.7"}`, "0.1.7-rc.2", "^0.1.7"},
		{"other packages", `"peerDependencies": {"@deepseek-ai/cordis": "1", "@deepseek-ai/dshx": "1"}`, readsEngine, ""},
		{"keys are case-sensitive", `"PeerDependencies": {"@deepseek-ai/dsh": "1"}`, readsEngine, ""},
		{"optional peer", oldPeer + `, "peerDependenciesMeta": {"@deepseek-ai/dsh-tools": {"optional": true}}`, peersOnly, "dsh-tools"},
		{"several peers", `"peerDependencies": {"@deepseek-ai/dsh-b": "1", "@deepseek-ai/dsh-a": "1"}`, peersOnly, `dsh-a, "1", does not admit 0.2.1-alpha.3 (2 peers`},
		{"workspace peer", `"peerDependencies": {"@deepseek-ai/dsh": "workspace:^"}`, peersOnly, ""},
		{"catalog peer", `"peerDependencies": {"@deepseek-ai/dsh": "catalog:"}`, peersOnly, "catalog:"},
		{"URL peer", `"peerDependencies": {"@deepseek-ai/dsh": "https://token@host.test/dsh.tgz"}`, peersOnly, "a URL for"},
		{"blank peer", `"peerDependencies": {"@deepseek-ai/dsh": " "}`, peersOnly, `" "`},
		{"any peer of the wrong type", `"peerDependencies": {"react": 18}`, peersOnly, `"react" is not a string`},
		{"null peers", `"peerDependencies": null`, peersOnly, "not an object"},
		{"engine ignored", anyPeer + `, "engines": {"dsh": "1"}`, peersOnly, ""},
		{"engine refuses alone", anyPeer + `, "engines": {"dsh": "1"}`, readsEngine, "engines.dsh"},
		{"engine admits alone", `"peerDependencies": 1, "engines": {"dsh": "0.2"}`, readsEngine, ""},
		{"other engines", oldPeer + `, "engines": {"node": "24"}`, readsEngine, "dsh-tools"},
		{"workspace engine", `"engines": {"dsh": "workspace:*"}`, readsEngine, "workspace:*"},
		{"engines list ignored", `"engines": ["node"]`, peersOnly, ""},
		{"engines list", `"engines": ["node"]`, readsEngine, "not an object"},
		{"engine of the wrong type", `"engines": {"dsh": null}`, readsEngine, "not a string"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			m, err := gate.ParseManifest([]byte("{" + tc.fields + "}"))
			if err != nil {
				t.Fatal(err)
			}
			got := gate.Check(m, tc.release, nil)
			if got.Skipped != (tc.skippedFor != "") || !strings.Contains(got.Reason, tc.skippedFor) {
				t.Errorf("got %+v, want skipped for %q", got, tc.skippedFor)
			}
		})
	}
}

func TestExemptionIsExact(t *testing.T) {
	exemptions := gate.Exemptions{"p@1.0.0": {"0.2.0-rc.2"}}
	for _, tc := range []struct {
		version, release string
		exempted         bool
	}{
		{"1.0.0", "0.2.0-rc.2", true},
		{"1.0.1", "0.2.0-rc.2", false},
		{"1.0.0", "0.2.0-rc.1", false},
	} {
		m := gate.Manifest{Name: "p", Version: tc.version, Peers: map[string]string{"@deepseek-ai/dsh": "^0.1.0"}}
		if got := gate.Check(m, tc.release, exemptions); got.Exempted != tc.exempted || got.Skipped == tc.exempted {
			t.Errorf("%+v: got %+v", tc, got)
		}
	}
}

func TestParseExemptionsKeepsGoodRecords(t *testing.T) {
	got, problems := gate.ParseExemptions([]byte(`{
		"@a/b@1.0.0": ["0.2.0-rc.2"], "c@1.0.0+x": ["0.2.0-rc.1"],
		"Upper@1.0.0": [], "@a@1.0.0": [], "d@^1.0.0": [], "e": [],
		"f@1.0.0": ["0.2.0-rc.2", "v0.2.0"], "g@1.0.0": "0.2.0-rc.2"}`))
	want := gate.Exemptions{"@a/b@1.0.0": {"0.2.0-rc.2"}, "c@1.0.0+x": {"0.2.0-rc.1"}}
	if diff := cmp.Diff(want, got); diff != "" || len(problems) != 6 {
		t.Errorf("problems %q\n%s", problems, diff)
	}
}

func TestUnreadableFileExemptsNothing(t *testing.T) {
	for data, want := range map[string]string{
		"\uFEFF" + `{"p@1.0.0": ["0.2.0"]}`: "byte order mark",
		`{"p@1.0.0": ["0.2.0"],}`:           "not valid JSON",
		`null`:                              "not a JSON object",
	} {
		got, problems := gate.ParseExemptions([]byte(data))
		if len(got) != 0 || len(problems) != 1 || !strings.Contains(problems[0], want) {
			t.Errorf("%q: got %v, %q; want %q", data, got, problems, want)
		}
	}
}
