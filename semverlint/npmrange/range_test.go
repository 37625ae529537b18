package npmrange_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"

	"github.com/dsh-vision/dsh-vision/semverlint/npmrange"
)

// answers is what npm's semver says: a digit per version, or null for an invalid range.
type answers struct {
	Versions []*semver.Version
	Ranges   []struct {
		Range                      string
		Default, IncludePrerelease *string
	}
}

func readAnswers(tb testing.TB, path string) answers {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	var a answers
	if err := json.Unmarshal(data, &a); err != nil || len(a.Ranges) == 0 {
		tb.Fatalf("%s holds no answers: %v", path, err)
	}
	return a
}

func digits(r npmrange.Range, versions []*semver.Version, rule npmrange.Rule) string {
	out := []byte(strings.Repeat("0", len(versions)))
	for i, v := range versions {
		if r.Admits(v, rule) {
			out[i] = '1'
		}
	}
	return string(out)
}

func TestAgreesWithNpm(t *testing.T) {
	for name, path := range map[string]string{
		"published": "testdata/published.json",
		"generated": cmp.Or(os.Getenv("NPM_RANGE_ANSWERS"), "testdata/generated.json"),
	} {
		t.Run(name, func(t *testing.T) {
			a, valid := readAnswers(t, path), 0
			for _, row := range a.Ranges {
				r, err := npmrange.Parse(row.Range)
				wantValid := row.Default != nil && row.IncludePrerelease != nil
				if (err == nil) != wantValid {
					t.Errorf("Parse(%q) = %v; valid for npm: %t", row.Range, err, wantValid)
				}
				if err != nil || !wantValid {
					continue
				}
				valid++
				for rule, want := range []string{npmrange.Default: *row.Default, npmrange.IncludePrerelease: *row.IncludePrerelease} {
					if got := digits(r, a.Versions, npmrange.Rule(rule)); got != want {
						t.Errorf("%q under rule %d:\n got %s\nwant %s", row.Range, rule, got, want)
					}
				}
			}
			t.Logf("%d pairs under each rule, and %d invalid ranges", valid*len(a.Versions), len(a.Ranges)-valid)
		})
	}
}

// Typing mistakes on which a larger comparison with npm once found a difference.
func TestValidityOfMistypedRanges(t *testing.T) {
	for text, valid := range map[string]bool{
		">*= v0.2.2":      true,
		"~>+0.0.1 >1.0.1": true,
		"^ +1.1.X 0":      true,
		"=0.1.0+*b.7":     true,
		"~>+0.1.1 = 0":    false,
	} {
		if _, err := npmrange.Parse(text); (err == nil) != valid {
			t.Errorf("Parse(%q) = %v; valid for npm: %t", text, err, valid)
		}
	}
}

func TestSyntaxErrorNamesTheToken(t *testing.T) {
	for text, want := range map[string]string{
		">=0.1.0, <0.2.0":     ">=0.1.0,",
		"^0.1.0 || =>0.2.0":   "=>0.2.0",
		"0.1-rc.1":            "0.1-rc.1",
		"0.1.0 - 0.2.0 <1":    "0.1.0 - 0.2.0 <1",
		">=0.1.0\u0085<0.2.0": ">=0.1.0\u0085<0.2.0",
	} {
		_, err := npmrange.Parse(text)
		if syntax, ok := errors.AsType[*npmrange.SyntaxError](err); !ok || syntax.Token != want {
			t.Errorf("Parse(%q) = %v, want an error about %q", text, err, want)
		}
	}
}

// A range means the same when rebuilt from its branches, and the Default rule
// admits no more than plain ordering does.
func FuzzParse(f *testing.F) {
	published := readAnswers(f, "testdata/published.json")
	for _, row := range published.Ranges {
		f.Add(row.Range)
	}
	versions := readAnswers(f, "testdata/generated.json").Versions
	f.Fuzz(func(t *testing.T, text string) {
		r, err := npmrange.Parse(text)
		if err != nil {
			return
		}
		var branches []string
		for _, b := range r.Branches() {
			branches = append(branches, b.Text)
		}
		rebuilt, err := npmrange.Parse(strings.Join(branches, " || "))
		if err != nil || digits(rebuilt, versions, npmrange.Default) != digits(r, versions, npmrange.Default) {
			t.Errorf("%q changes when rebuilt from %q: %v", text, branches, err)
		}
		for _, v := range versions {
			if r.Admits(v, npmrange.Default) && !r.Admits(v, npmrange.IncludePrerelease) {
				t.Errorf("%q admits %s under the Default rule only", text, v)
			}
		}
	})
}
