package cmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/detect"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/baseurl"
	"github.com/dsh-vision/dsh-vision/internal/ui"
)

// printChains explains each selected model in full.
func (v doctorView) printChains() {
	out := v.a.report
	for _, p := range v.Home.Profiles {
		for _, m := range v.modelsOf(p) {
			evidence := v.doctor.Weigh(v.Home, m)
			mark := verdictMark(detect.Judge(m, evidence))
			out.Line(mark, ui.Cell{Text: " " + m.Name(), Tone: ui.Strong}, ui.Cell{Text: " in profile " + p.Name})
			fact := func(name, value string) {
				out.Hang(ui.Cell{Text: fmt.Sprintf("  %-10s", name), Tone: ui.Faint}, ui.Cell{Text: value}, 12)
			}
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
			fact("images", string(v.bridges[p].state(m))+"; "+v.bridges[p].mountCell().Text)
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
