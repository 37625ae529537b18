package cmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/detect"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/baseurl"
	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/internal/ui"
)

// Past these counts, the table and the findings say "and so many more".
const (
	shownCatalogModels = 4
	shownUnverified    = 3
)

// doctorView lays out a report.
type doctorView struct {
	*detect.Report
	a         *app
	doctor    *detect.Doctor
	selectors []string
}

func (v doctorView) modelsOf(p *dsh.Profile) []*dsh.Model {
	if len(v.selectors) == 0 {
		return p.Models()
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(v.Selected), func(m *dsh.Model) bool {
		if m.Route.Profile != p || seen[m.Name()] {
			return true
		}
		seen[m.Name()] = true
		return false
	})
}

func (v doctorView) print() {
	out := v.a.report
	out.Line(ui.Cell{Text: "dsh " + v.Home.Release.Version, Tone: ui.Strong}, ui.Cell{Text: ", home " + out.Path(v.Home.Dir)})
	for _, assumption := range v.Home.Assumptions {
		out.Hang(ui.Cell{}, ui.Cell{Text: assumption, Tone: ui.Faint}, 0)
	}
	out.Line()
	if len(v.selectors) == 0 || slices.ContainsFunc(v.selectors, func(s string) bool { return strings.HasSuffix(s, "/*") }) {
		v.printTables()
	} else {
		v.printChains()
	}
	v.printFindings()
}

// printTables prints one table for the profiles that are alike.
func (v doctorView) printTables() {
	type table struct {
		names  []string
		status dsh.Status
		models int
		rows   [][]ui.Cell
	}
	var tables []*table
	for _, p := range v.Home.Profiles {
		models := v.modelsOf(p)
		next := &table{[]string{p.Name}, p.Status(), len(models), v.rows(models)}
		at := slices.IndexFunc(tables, func(t *table) bool {
			return t.status == next.status && slices.EqualFunc(t.rows, next.rows, slices.Equal)
		})
		if at < 0 {
			tables = append(tables, next)
		} else {
			tables[at].names = append(tables[at].names, p.Name)
		}
	}
	for _, t := range tables {
		heading, state := "profile "+t.names[0], ui.Cell{Text: ", " + text.Count(t.models, "model")}
		if len(t.names) > 1 {
			heading = "profiles " + text.List(t.names, len(t.names))
		}
		switch t.status {
		case dsh.Degraded:
			state = ui.Cell{Text: state.Text + "; dsh drops part of its config", Tone: ui.Caution}
		case dsh.BootFailed:
			state = ui.Cell{Text: ": dsh does not start", Tone: ui.Bad}
		case dsh.OK:
		}
		v.a.report.Hang(ui.Cell{Text: heading, Tone: ui.Strong}, state, 2)
		if len(t.rows) > 0 {
			v.a.report.Table([]string{"", "MODEL", "DECLARED", "SEES IMAGES"}, t.rows)
		}
		v.a.report.Line()
	}
}

// rows folds the models of a long catalog route that need no attention into one line.
func (v doctorView) rows(models []*dsh.Model) [][]ui.Cell {
	var rows [][]ui.Cell
	var folded []*dsh.Model
	for i, m := range models {
		evidence := v.doctor.Weigh(v.Home, m)
		isDefault := m.Route.Profile.Default.ID == m.ID && m.Route.Profile.Default.Route == m.Route.Name
		if m.Entry == nil && len(m.Route.Models) > shownCatalogModels && evidence.Source != detect.FromProbe && !isDefault && len(v.selectors) == 0 {
			folded = append(folded, m)
		} else {
			rows = append(rows, modelRow(m, evidence))
		}
		if len(folded) > 0 && (i+1 == len(models) || models[i+1].Route != m.Route) {
			rows, folded = append(rows, foldedRow(folded)), nil
		}
	}
	return rows
}

func modelRow(m *dsh.Model, evidence detect.Evidence) []ui.Cell {
	declared, sees := detect.Modalities(m.Input), string(evidence.Sees)
	if m.Origin != dsh.Declared {
		declared += " (" + string(m.Origin) + ")"
	}
	switch {
	case evidence.RejectsWebP:
		sees = "not WebP (probe)"
	case evidence.Source == detect.FromName:
		sees = "maybe (name)"
	case evidence.Sees != detect.Unknown:
		sees += " (" + string(evidence.Source) + ")"
	}
	return []ui.Cell{verdictMark(detect.Judge(m, evidence)), {Text: m.Name()}, {Text: declared}, {Text: sees}}
}

func verdictMark(verdict detect.Verdict) ui.Cell {
	switch verdict {
	case detect.Healthy:
		return ui.Cell{Text: "✓", Tone: ui.Good}
	case detect.Undeclared, detect.Overdeclared:
		return ui.Cell{Text: "✗", Tone: ui.Bad}
	case detect.Declined, detect.WebPRejected:
		return ui.Cell{Text: "!", Tone: ui.Caution}
	default:
		return ui.Cell{Text: "?", Tone: ui.Caution}
	}
}

func foldedRow(models []*dsh.Model) []ui.Cell {
	withImages := 0
	for _, m := range models {
		if m.TakesImages() {
			withImages++
		}
	}
	return []ui.Cell{
		{Text: "·", Tone: ui.Faint},
		{Text: fmt.Sprintf("%s/* (%s)", models[0].Route.Name, text.Count(len(models), "model"))},
		{Text: fmt.Sprintf("%d with image (catalog)", withImages)},
		{},
	}
}

func (v doctorView) printChains() {
	out := v.a.report
	for _, p := range v.Home.Profiles {
		for _, m := range v.modelsOf(p) {
			evidence := v.doctor.Weigh(v.Home, m)
			mark := verdictMark(detect.Judge(m, evidence))
			out.Line(mark, ui.Cell{Text: " " + m.Name(), Tone: ui.Strong}, ui.Cell{Text: " in profile " + p.Name})
			fact := func(name, value string) { out.Hang(ui.Cell{Text: fmt.Sprintf("  %-10s", name), Tone: ui.Faint}, ui.Cell{Text: value}, 12) }
			fact("adapter", string(m.Route.Adapter))
			if m.BaseURL != "" {
				fact("endpoint", m.API+" at "+baseurl.Display(m.BaseURL))
			}
			var layers []string
			for _, layer := range p.Layers {
				if !slices.Contains(layers, string(layer.Kind)) {
					layers = append(layers, string(layer.Kind))
				}
			}
			fact("layers", strings.Join(layers, " < "))
			if layer := v.Home.LayerOf(m.Span); m.Entry != nil && layer != nil {
				fact("entry", out.Place(m.Span)+" ("+string(layer.Kind)+")")
			}
			fact("input", detect.Modalities(m.Input))
			fact("sees", string(evidence.Sees)+": "+evidence.Reason)
			out.Line()
			out.Table([]string{"", "RULE, FIRST HIT WINS", "SAYS", ""}, v.chainRows(m))
			out.Line()
		}
	}
}

func (v doctorView) chainRows(m *dsh.Model) [][]ui.Cell {
	var rows [][]ui.Cell
	for _, link := range detect.Chain(m) {
		row := []ui.Cell{{}, {Text: link.Rule}, {Text: link.Says}, {}}
		if link.Decides {
			row[0], row[2].Tone = ui.Cell{Text: "→", Tone: ui.Accent}, ui.Strong
		}
		if !link.Span.IsZero() {
			row[3] = ui.Cell{Text: v.a.report.Place(link.Span), Tone: ui.Faint}
		}
		rows = append(rows, row)
	}
	return rows
}

func (v doctorView) printFindings() {
	out, tally := v.a.report, diag.Count(v.Findings)
	if len(v.Findings) == 0 {
		out.Line(ui.Cell{Text: "No problems found.", Tone: ui.Good})
		return
	}
	unverified := 0
	out.Findings(slices.DeleteFunc(slices.Clone(v.Findings), func(f diag.Finding) bool {
		if f.Code == detect.CodeUnverified {
			unverified++
		}
		return f.Code == detect.CodeUnverified && unverified > shownUnverified
	}))
	if unverified > shownUnverified {
		out.Say("Not shown: %d more of %s; the table marks each with a ?.", unverified-shownUnverified, detect.CodeUnverified)
	}
	switch {
	case tally.Fixable > 0:
		selector := ""
		if len(v.selectors) == 1 && tally.Errors > 0 && !strings.HasSuffix(v.selectors[0], "/*") && unverified == 0 {
			selector = v.selectors[0]
		}
		out.Say("%s. Preview with `%s`.", ui.Tally(tally), v.doctor.Command("fix", selector))
	case unverified > 0 && len(v.selectors) == 0:
		out.Say("%s. Settle the unknown ones with `%s`.", ui.Tally(tally), v.doctor.Command("probe", ""))
	default:
		out.Say("%s.", ui.Tally(tally))
	}
}
