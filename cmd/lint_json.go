package cmd

import (
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/semverlint"
	"github.com/dsh-vision/dsh-vision/semverlint/gate"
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

type installedJSON struct {
	DshVersion string             `json:"dshVersion"`
	Source     dsh.Source         `json:"dshVersionSource"`
	Plugins    []pluginJSON       `json:"plugins"`
	Ranges     []rangeJSON        `json:"ranges"`
	Findings   []diag.JSONFinding `json:"findings"`
}

type pluginJSON struct {
	Profile string     `json:"profile"`
	Name    string     `json:"name"`
	Version string     `json:"version"`
	File    string     `json:"file"`
	Status  string     `json:"status"`
	Basis   gate.Basis `json:"basis"`
	Reason  string     `json:"reason,omitempty"`
}

func pluginsJSON(plugins []semverlint.Plugin) []pluginJSON {
	out := make([]pluginJSON, len(plugins))
	for i, p := range plugins {
		out[i] = pluginJSON{p.Profile, p.Name, p.Version, p.File.Path, pluginStatus(p).Text, p.Basis, p.Reason}
	}
	return out
}
