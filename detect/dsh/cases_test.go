package dsh_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
)

// A release of each generation.
const (
	oldest    = "0.1.0-rc.8" // which the oracle runs
	middle    = "0.1.5-rc.2"
	importing = "0.1.7-rc.2"
	current   = "0.2.2-rc.5"
)

var moreHomes = flag.String("homes", "", "a folder of further homes, each with the oracle's expected.json")

// answer is what real dsh 0.1.0-rc.8 resolved for a home.
type answer struct {
	Status    dsh.Status
	Profile   string
	Providers map[string]map[string][]string
}

func TestAgreesWithRealDsh(t *testing.T) {
	archives, err := filepath.Glob("testdata/cases/*.txtar")
	if err != nil || len(archives) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range archives {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			compareWithOracle(t, writeHome(t, string(archive)))
		})
	}
	if *moreHomes != "" {
		answers, _ := filepath.Glob(filepath.Join(*moreHomes, "*", "expected.json"))
		for _, path := range answers {
			t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) { compareWithOracle(t, filepath.Dir(path)) })
		}
	}
}

func compareWithOracle(t *testing.T, home string) {
	var oracle struct {
		answer
		Errors []struct{ Source string }
	}
	data, err := os.ReadFile(filepath.Join(home, "expected.json"))
	if err == nil {
		err = json.Unmarshal(data, &oracle)
	}
	if err != nil {
		t.Fatal(err)
	}
	want := oracle.answer
	profile := open(t, dsh.Options{Home: home, Profile: want.Profile, Version: oldest}).Profiles[0]
	got := answer{profile.Status(), profile.Name, map[string]map[string][]string{}}
	for _, route := range profile.Routes {
		got.Providers[route.Name] = map[string][]string{}
		for _, m := range route.Models {
			got.Providers[route.Name][m.ID] = m.Input
			if m.Origin == dsh.Computed { // "cannot tell" agrees with any answer
				got.Providers[route.Name][m.ID] = want.Providers[route.Name][m.ID]
			}
		}
	}
	for _, failure := range oracle.Errors { // a route that dsh cannot list shows no models there
		if _, isRoute := want.Providers[failure.Source]; isRoute {
			got.Providers[failure.Source] = want.Providers[failure.Source]
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-dsh +ours)\n%s", diff)
		for _, fault := range profile.Faults {
			t.Log(fault.Reason)
		}
	}
}

func writeHome(t testing.TB, archive string) string {
	t.Helper()
	home := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(archive)), home); err != nil {
		t.Fatal(err)
	}
	return home
}

func open(t testing.TB, options dsh.Options) *dsh.Home {
	t.Helper()
	home, err := dsh.Open(options)
	if err != nil {
		t.Fatal(err)
	}
	return home
}
