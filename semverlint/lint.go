// Package semverlint checks and repairs the ranges that a package.json declares
// for dsh. Every dsh release is a prerelease, which npm and dsh's own version
// gate match by different rules, so each range is judged under both.
package semverlint

import (
	"errors"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/internal/mask"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/jsondoc"
)

// Report is the result of linting a set of manifests.
type Report struct {
	Ranges   []Range
	Findings []diag.Finding
}

// Range is one declared range and what it admits.
type Range struct {
	Section Section
	Name    string
	// Spec is the value as written, at Span.
	Spec string
	Span patch.Span
	// Published is Spec, or the range that pnpm publishes in its place.
	Published string
	// Proposed is what a fix puts in place of Spec, if there is one.
	Proposed string
	Kind     Kind
	Coverage
}

// Gated reports whether dsh's gate reads the range, in some release.
func (r Range) Gated() bool {
	return subject{section: r.Section, cordis: r.Name == CordisPackage}.gated()
}

// Plan gathers the fixes of the report's findings.
func (r Report) Plan() *patch.Plan {
	plan := new(patch.Plan)
	for _, finding := range r.Findings {
		if finding.Fix != nil {
			plan.Add(*finding.Fix) // the findings on one range share one fix, so none overlap
		}
	}
	return plan
}

// Lint judges manifests against releases, whose lists must not be empty.
func Lint(manifests []*patch.File, releases Releases) Report {
	l := linter{releases: releases, workspaces: workspaces{}, judgements: map[subject]judgement{}}
	for _, file := range manifests {
		first := len(l.report.Findings)
		l.lintFile(file)
		// A stable sort keeps each range's error ahead of its warnings.
		slices.SortStableFunc(l.report.Findings[first:], func(a, b diag.Finding) int { return a.Span.Start - b.Span.Start })
	}
	return l.report
}

type linter struct {
	releases   Releases
	workspaces workspaces
	// A monorepo repeats a few ranges many times.
	judgements map[subject]judgement
	report     Report
}

func (l *linter) lintFile(file *patch.File) {
	root, err := jsondoc.Parse(file)
	if syntax, ok := errors.AsType[*patch.SyntaxError](err); ok {
		l.add(unreadableManifest(syntax.Span, syntax.Reason))
		return
	}
	if !root.IsObject() {
		l.add(unreadableManifest(root.Span(), "not a JSON object"))
		return
	}
	m := readManifest(root)
	if m.isProfile() {
		file.Lock = file.Path + ".lock" // dsh saves a profile under this lock
	}
	first, hasEngine := len(l.report.Ranges), m.hasEngine()
	for _, d := range m.declarations {
		l.lintDeclaration(d, hasEngine)
	}
	l.add(checkSharedRelease(l.report.Ranges[first:])...)
	if m.isPlugin() {
		l.add(checkHostCopies(m)...)
		l.add(checkFieldTypes(m)...)
	}
}

func (l *linter) add(findings ...diag.Finding) {
	l.report.Findings = append(l.report.Findings, findings...)
}

func (l *linter) lintDeclaration(d declaration, hasEngine bool) {
	r := Range{Section: d.section, Name: d.Key, Spec: d.Value.Text(), Span: d.Value.Span()}
	if !d.Value.IsString() {
		r.Spec = r.Span.Text()
	}
	r.Spec = string(mask.Text([]byte(r.Spec)))
	prefix, inCatalog := l.resolve(&r)
	j := l.judge(subject{
		text: r.Published, section: d.section,
		cordis: d.Key == CordisPackage, hasEngine: hasEngine, notString: !d.Value.IsString(),
	})
	r.Kind, r.Coverage = j.kind, j.coverage

	var fix *patch.Fix
	if j.repaired != "" && !inCatalog {
		r.Proposed = prefix + j.repaired
		source := jsondoc.Quote(r.Proposed)
		fix = &patch.Fix{Title: "change the range to " + source, Edits: []patch.Edit{d.Value.Replace(source)}}
	}
	for _, p := range j.problems {
		finding := p.Finding
		finding.Span = r.Span
		if p.fixable {
			finding.Fix = fix
		}
		if inCatalog {
			finding.Notes = []diag.Note{{Text: workspaceFile + " sets this to " + jsondoc.Quote(r.Published)}}
			if p.fixable && j.repaired != "" {
				finding.Help = "change it there to " + jsondoc.Quote(j.repaired)
			}
		}
		l.add(finding)
	}
	l.report.Ranges = append(l.report.Ranges, r)
}

// resolve sets r.Published, and returns the prefix that a repair must keep.
func (l *linter) resolve(r *Range) (prefix string, inCatalog bool) {
	r.Published = r.Spec
	if r.Section == Engines {
		return "", false
	}
	if inner, ok := strings.CutPrefix(r.Spec, workspacePrefix); ok && classify(inner).kind == KindRange {
		r.Published = inner
		return workspacePrefix, false
	}
	if strings.HasPrefix(r.Spec, catalogPrefix) {
		if entry := l.workspaces.catalogRange(r.Span.File, r.Spec, r.Name); entry != "" {
			r.Published = string(mask.Text([]byte(entry)))
			return "", true
		}
	}
	return "", false
}

func (l *linter) judge(s subject) judgement {
	j, known := l.judgements[s]
	if !known {
		j = judge(s, l.releases)
		l.judgements[s] = j
	}
	return j
}
