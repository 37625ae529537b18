package cmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/detect"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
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
	bridges   map[*dsh.Profile]profileBridge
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
	for _, selector := range v.Unserved {
		out.Say("dsh does not serve %s at present.", selector)
		out.Line()
	}
	v.printFindings()
}

// printTables prints one table for the profiles that are alike.
func (v doctorView) printTables() {
	type table struct {
		names  []string
		status dsh.Status
		models int
		plugin string
		rows   [][]ui.Cell
	}
	var tables []*table
	for _, p := range v.Home.Profiles {
		models := v.modelsOf(p)
		next := &table{[]string{p.Name}, p.Status(), len(models), v.bridges[p].mountCell().Text, v.rows(models)}
		at := slices.IndexFunc(tables, func(t *table) bool {
			return t.status == next.status && t.plugin == next.plugin && slices.EqualFunc(t.rows, next.rows, slices.Equal)
		})
		if at < 0 {
			tables = append(tables, next)
		} else {
			tables[at].names = append(tables[at].names, p.Name)
		}
	}
	for _, t := range tables {
		heading, state := "profile "+t.names[0], ui.Cell{Text: ", " + text.Count(t.models, "model") + ", " + t.plugin}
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
			v.a.report.Table([]string{"", "MODEL", "DECLARED", "SEES", "IMAGES"}, t.rows)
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
			rows = append(rows, append(modelRow(m, evidence), stateCell(v.bridges[m.Route.Profile].state(m))))
		}
		if len(folded) > 0 && (i+1 == len(models) || models[i+1].Route != m.Route) {
			rows, folded = append(rows, v.foldedRow(folded)), nil
		}
	}
	return rows
}

func modelRow(m *dsh.Model, evidence detect.Evidence) []ui.Cell {
	declared, sees := detect.Modalities(m.Input), string(evidence.Sees)
	if m.Origin == dsh.Default {
		declared += " (default)"
	}
	switch {
	case evidence.RejectsWebP:
		sees = "yes, not WebP"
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

func (v doctorView) foldedRow(models []*dsh.Model) []ui.Cell {
	route := models[0].Route
	name := fmt.Sprintf("%s/* (%s: %s)", route.Name, text.Count(len(models), "model"), v.bridges[route.Profile].tally(models))
	return []ui.Cell{{Text: "·", Tone: ui.Faint}, {Text: name}}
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
