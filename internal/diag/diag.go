// Package diag holds the findings that doctor and lint report.
package diag

import (
	"cmp"
	"slices"

	"github.com/dsh-vision/dsh-vision/patch"
)

// Severity says whether a finding fails the run.
type Severity string

// An error makes the exit status 1; a warning leaves it 0.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one thing that a check has to say. Its text never holds a secret.
type Finding struct {
	Code     string // stable, and documented
	Severity Severity
	Message  string // leads with the consequence
	Span     patch.Span
	Label    string // what is wrong at Span
	Notes    []Note
	Help     string // what to do; a command goes in backticks
	Fix      *patch.Fix
}

// Note adds a fact to a finding, optionally about another place.
type Note struct {
	Kind string // one word, such as "evidence"; "note" if empty
	Text string
	Span patch.Span
}

// Sorted orders findings by place and drops repeats, which aliases and files
// shared between profiles produce.
func Sorted(findings []Finding) []Finding {
	compare := func(a, b *Finding) int {
		return cmp.Or(
			cmp.Compare(a.Span.Path(), b.Span.Path()), cmp.Compare(a.Span.Start, b.Span.Start),
			cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
	}
	order := make([]*Finding, len(findings))
	for i := range findings {
		order[i] = &findings[i]
	}
	slices.SortStableFunc(order, compare)
	sorted := make([]Finding, 0, len(order))
	for i, f := range order {
		if i == 0 || compare(order[i-1], f) != 0 {
			sorted = append(sorted, *f)
		}
	}
	return sorted
}

// Tally counts findings.
type Tally struct{ Errors, Warnings, Fixable int }

// Count tallies findings.
func Count(findings []Finding) Tally {
	var t Tally
	for _, f := range findings {
		if f.Severity == Error {
			t.Errors++
		} else {
			t.Warnings++
		}
		if f.Fix != nil {
			t.Fixable++
		}
	}
	return t
}
