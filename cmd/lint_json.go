package cmd

import (
	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/semverlint"
)

type lintJSON struct {
	Releases []string           `json:"releases"`
	Ranges   []rangeJSON        `json:"ranges"`
	Findings []diag.JSONFinding `json:"findings"`
	planJSON
}

type rangeJSON struct {
	File      string             `json:"file"`
	Line      int                `json:"line"`
	Column    int                `json:"column"`
	Section   semverlint.Section `json:"section"`
	Name      string             `json:"name"`
	Range     string             `json:"range"`
	Kind      semverlint.Kind    `json:"kind"`
	Published string             `json:"published,omitempty"`
	Proposed  string             `json:"proposed,omitempty"`
	NPM       []string           `json:"npm"`
	Gate      []string           `json:"gate"`
}

func (run lintRun) json() lintJSON {
	return lintJSON{run.releases.Dsh.Strings(), rangesJSON(run.Ranges), diag.JSON(run.Findings), run.applied}
}

func rangesJSON(ranges []semverlint.Range) []rangeJSON {
	out := make([]rangeJSON, len(ranges))
	for i, r := range ranges {
		out[i] = rangeJSON{
			File: r.Span.Path(), Section: r.Section, Name: r.Name, Range: r.Spec, Kind: r.Kind,
			Proposed: r.Proposed, NPM: r.NPM.Strings(), Gate: r.Gate.Strings(),
		}
		out[i].Line, out[i].Column = r.Span.Position()
		if r.Published != r.Spec {
			out[i].Published = r.Published
		}
	}
	return out
}
