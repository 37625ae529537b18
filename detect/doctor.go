// Package detect finds why images do not reach a model, and plans the edits that
// mend it. Package dsh says what a config means, and package catalog which models
// see; this one weighs the two against each other.
package detect

import (
	"slices"

	"github.com/dsh-vision/dsh-vision/detect/catalog"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/internal/probe/results"
	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// Doctor examines a home. It works offline, and is not safe for concurrent use.
type Doctor struct {
	// Probes outrank the catalog. It may be nil.
	Probes *results.Store
	Suggester

	matches map[string]catalog.Match
}

// Report is what an examination found.
type Report struct {
	Home *dsh.Home
	// Selected are the models that the selectors name, or nil if there were none.
	Selected []*dsh.Model
	// Unserved are the selectors that name only models which dsh does not serve now.
	Unserved []string
	Findings []diag.Finding
}

// Examine checks a home. With selectors it keeps only what bears on those models.
func (d *Doctor) Examine(home *dsh.Home, selectors ...string) (*Report, error) {
	e := d.examine(home)
	if err := e.withholdWhatFixRefuses(); err != nil {
		return nil, err
	}
	report := &Report{Home: home}
	var about scope
	for _, selector := range selectors {
		served, lost := dsh.Match(selector, home.Candidates(selector)), dsh.Match(selector, unserved(home))
		if len(served)+len(lost) == 0 && !anyBootFailed(home) {
			return nil, home.NoMatch(selector)
		}
		report.Selected = append(report.Selected, served...)
		about.add(slices.Concat(served, lost)...)
		if len(served) == 0 {
			report.Unserved = append(report.Unserved, selector)
		}
	}
	report.Findings = e.report(about)
	return report, nil
}

// withholdWhatFixRefuses keeps doctor from calling fixable what would fail its
// proof. A declaration on an entry of its own cannot, so most runs prove nothing.
func (e *exam) withholdWhatFixRefuses() error {
	if !slices.ContainsFunc(e.findings, func(f *finding) bool { return f.step != nil && (f.wish == nil || !isPlainEntry(f.wish.model.Entry)) }) {
		return nil
	}
	trial := e.newFixer(e.home, Request{})
	if err := trial.run(); err != nil {
		return err
	}
	for _, f := range e.findings {
		if f.step != nil && trial.refused[f.step.key()] != "" {
			f.withhold(trial.refused[f.step.key()])
		}
	}
	return nil
}

func isPlainEntry(entry *yamldoc.Node) bool {
	return entry != nil && !entry.Shared() && !slices.ContainsFunc(entry.Pairs, func(pair *yamldoc.Pair) bool { return pair.Value.Shared() })
}

// exam is one run of every check over a home.
type exam struct {
	*Doctor
	home     *dsh.Home
	findings []*finding

	// profile is the one being checked.
	profile *dsh.Profile
	profileIndex

	// sharers are the models of each anchored entry, found on first use.
	sharers map[*yamldoc.Node][]*dsh.Model
}

// finding adds to a diag.Finding what fix needs to know.
type finding struct {
	diag.Finding
	about   subject
	profile string
	// wish is the model that should be declared anew, and step the fix, if one is safe.
	wish *wish
	step *step
}

func (d *Doctor) examine(home *dsh.Home) *exam {
	e := &exam{Doctor: d, home: home}
	for _, e.profile = range home.Profiles {
		e.profileIndex = indexOf(e.profile)
		e.checkFaults()
		e.checkSkippedItems()
		e.checkIgnoredKeys()
		e.checkModels()
		e.checkRoutes()
		e.checkHiddenDeclarations()
		e.checkPendingImport()
	}
	e.profile = nil
	e.checkImported()
	return e
}

func (e *exam) add(about subject, f diag.Finding) *finding {
	if layer := e.home.LayerOf(f.Span); layer != nil && layer.BuiltIn {
		f.Span = patch.Span{}
	}
	added := &finding{Finding: f, about: about}
	if e.profile != nil {
		added.profile = e.profile.Name
	}
	e.findings = append(e.findings, added)
	return added
}

// report merges the findings that several profiles share, and names the profiles
// of those that some lack.
func (e *exam) report(about scope) []diag.Finding {
	type identity struct {
		span          patch.Span
		code, message string
	}
	var findings []diag.Finding
	var profiles [][]string
	index := make(map[identity]int, len(e.findings))
	for _, f := range e.findings {
		if !about.covers(f.about) {
			continue
		}
		key := identity{f.Span, f.Code, f.Message}
		at, seen := index[key]
		if !seen {
			at, index[key] = len(findings), len(findings)
			findings, profiles = append(findings, f.Finding), append(profiles, nil)
		}
		if f.profile != "" && !slices.Contains(profiles[at], f.profile) {
			profiles[at] = append(profiles[at], f.profile)
		}
	}
	for i, names := range profiles {
		if len(names) > 0 && len(names) < len(e.home.Profiles) {
			findings[i].Notes = append(findings[i].Notes, diag.Note{Kind: "profile", Text: text.List(names, len(names))})
		}
	}
	return diag.Sorted(findings)
}
