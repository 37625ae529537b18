package cmd

import (
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/internal/ui"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/semverlint"
)

func (a *app) printLint(run lintRun, paths []string) {
	a.printDiff(run.plan)
	var file *patch.File
	for _, ranges := range groupBy(run.Ranges, keyOfRange) {
		if ranges[0].Span.File != file {
			file = ranges[0].Span.File
			a.report.Line(ui.Cell{Text: a.report.Path(file.Path), Tone: ui.Strong})
			a.report.Line()
		}
		a.printRange(ranges)
	}
	a.report.Findings(mergeRepeats(run.Findings))

	a.report.Say("Checked %s in %s against %s, up to %s (from %s).",
		text.Count(len(run.Ranges), "range"), text.Count(run.manifests, "manifest"),
		text.Count(len(run.releases.Dsh), "dsh release"), run.releases.Dsh.Newest(), text.List(run.releases.sources, 3))
	if run.applied.Written {
		a.report.Say("Repaired %s. Take it back with `%s`.", text.Count(len(run.applied.Files), "manifest"), a.inHome("undo"))
	}
	switch tally := diag.Count(run.Findings); {
	case tally.Fixable > 0 && slices.Equal(paths, []string{"."}):
		a.report.Say("%s. Repair with `dsh-vision lint --write`.", ui.Tally(tally))
	case tally.Fixable > 0:
		a.report.Say("%s. Add --write to repair.", ui.Tally(tally))
	case len(run.Findings) > 0:
		a.report.Say("%s.", ui.Tally(tally))
	default:
		a.report.Say("No problems.")
	}
}

// rangeKey is equal for the ranges that can share a grid.
type rangeKey struct {
	file            *patch.File
	section         semverlint.Section
	spec, published string
	cordis          bool
}

func keyOfRange(r semverlint.Range) rangeKey {
	return rangeKey{r.Span.File, r.Section, r.Spec, r.Published, r.Name == semverlint.CordisPackage}
}

// groupBy gathers the items with equal keys, in order of first appearance.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		if i, seen := index[k]; seen {
			groups[i] = append(groups[i], item)
		} else {
			index[k], groups = len(groups), append(groups, []T{item})
		}
	}
	return groups
}

// mergeRepeats tells a finding once when several packages in a file share the range.
func mergeRepeats(findings []diag.Finding) []diag.Finding {
	type key struct {
		file                  *patch.File
		message, help, source string
	}
	var merged []diag.Finding
	for _, group := range groupBy(findings, func(f diag.Finding) key { return key{f.Span.File, f.Message, f.Help, f.Span.Text()} }) {
		finding := group[0]
		var places []string
		for _, repeat := range group[1:] {
			line, column := repeat.Span.Position()
			places = append(places, strconv.Itoa(line)+":"+strconv.Itoa(column))
		}
		if len(places) > 0 {
			finding.Notes = append(slices.Clip(finding.Notes), diag.Note{Kind: "also", Text: "at " + text.List(places, len(places))})
		}
		merged = append(merged, finding)
	}
	return merged
}

// printRange prints packages that share a range, and what it admits.
func (a *app) printRange(ranges []semverlint.Range) {
	r := ranges[0]
	names := make([]string, len(ranges))
	for i := range ranges {
		names[i] = ranges[i].Name
	}
	indent := ui.Cell{Text: "  "}
	a.report.Hang(ui.Cell{Text: "  " + string(r.Section) + ": ", Tone: ui.Faint}, ui.Cell{Text: strings.Join(names, ", ")}, 4)
	shown := quoteRange(r.Spec)
	if r.Published != r.Spec {
		shown += ", published as " + quoteRange(r.Published)
	}
	if r.Kind == semverlint.KindRange {
		a.report.Hang(indent, ui.Cell{Text: shown, Tone: ui.Accent}, 4)
		a.printGrid(r)
	} else {
		a.report.Hang(indent, ui.Cell{Text: shown + ": " + describeKind(r)}, 4)
	}
	a.report.Line()
}

// quoteRange cuts a value that is far longer than any range people write.
func quoteRange(spec string) string {
	return `"` + ansi.Truncate(text.Safe(spec), 8*ui.Width, "…") + `"`
}

func describeKind(r semverlint.Range) string {
	switch r.Kind {
	case semverlint.KindAny:
		if r.Section == semverlint.PeerDependencies || r.Section == semverlint.Engines {
			return "any installed release is accepted"
		}
		return "installs whatever is tagged latest"
	case semverlint.KindWorkspace:
		return "pnpm fills in the workspace's version when it publishes"
	case semverlint.KindCatalog:
		return "pnpm fills this in when it publishes; no catalog entry was found to check"
	case semverlint.KindTag:
		return "installs whatever has this tag"
	case semverlint.KindSource:
		return "installed from there, whatever its version"
	default:
		return "not a valid range"
	}
}

// printGrid prints a column for each release line, in as many blocks as it takes.
// It has a row for each rule that anything applies to the range.
func (a *app) printGrid(r semverlint.Range) {
	const labelWidth = len("  gate")
	lines := r.Lines()
	for len(lines) > 0 {
		header := []ui.Cell{{Text: "  line", Tone: ui.Faint}}
		npm, gate := []ui.Cell{{Text: "  npm "}}, []ui.Cell{{Text: "  gate"}}
		for used := labelWidth; len(lines) > 0 && (used == labelWidth || used+1+len(lines[0].Name) <= ui.Width); lines = lines[1:] {
			line := lines[0]
			used += 1 + len(line.Name)
			header = append(header, ui.Cell{Text: " " + line.Name, Tone: ui.Faint})
			npm, gate = append(npm, gridCell(line.NPM, line)), append(gate, gridCell(line.Gate, line))
		}
		a.report.Line(header...)
		if r.Section != semverlint.Engines {
			a.report.Line(npm...)
		}
		if r.Gated() {
			a.report.Line(gate...)
		}
	}
}

// gridCell says whether a rule admits all of a line's releases, some or none.
func gridCell(admitted int, line semverlint.Line) ui.Cell {
	cell := ui.Cell{Text: "some", Tone: ui.Caution}
	switch admitted {
	case 0:
		cell = ui.Cell{Text: "-", Tone: ui.Faint}
	case line.Releases:
		cell = ui.Cell{Text: "all", Tone: ui.Good}
	}
	cell.Text = strings.Repeat(" ", 1+len(line.Name)-len(cell.Text)) + cell.Text
	return cell
}
