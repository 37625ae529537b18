package cmd

import (
	"github.com/dsh-vision/dsh-vision/bridgecfg"
	"github.com/dsh-vision/dsh-vision/detect"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/diag"
)

type doctorJSON struct {
	Dsh      dshJSON            `json:"dsh"`
	Profiles []profileJSON      `json:"profiles"`
	Findings []diag.JSONFinding `json:"findings"`
}

type dshJSON struct {
	Home        string     `json:"home"`
	Version     string     `json:"version"`
	Source      dsh.Source `json:"source"`
	Install     string     `json:"install,omitempty"`
	Assumptions []string   `json:"assumptions,omitempty"`
}

type profileJSON struct {
	Name         string          `json:"name"`
	Status       dsh.Status      `json:"status"`
	DefaultModel string          `json:"defaultModel,omitempty"`
	Plugin       bridgecfg.Mount `json:"plugin"`
	Models       []modelJSON     `json:"models"`
}

type modelJSON struct {
	Route    string          `json:"route"`
	ID       string          `json:"id"`
	Input    []*string       `json:"input"`
	Sees     detect.Sight    `json:"sees"`
	State    bridgecfg.State `json:"state"`
	Evidence string          `json:"evidence"`
	Key      string          `json:"key"`
	Origin   dsh.Origin      `json:"origin"`
	Layer    dsh.LayerKind   `json:"layer,omitempty"`
	File     string          `json:"file,omitempty"`
	Line     int             `json:"line,omitempty"`
	Next     string          `json:"next,omitempty"`
}

func (v doctorView) json() doctorJSON {
	home := v.Home
	out := doctorJSON{
		Dsh:      dshJSON{home.Dir, home.Release.Version, home.Release.Source, home.InstallDir, home.Assumptions},
		Findings: diag.JSON(v.Findings),
	}
	for _, p := range home.Profiles {
		models := v.modelsOf(p)
		profile := profileJSON{Name: p.Name, Status: p.Status(), Plugin: v.bridges[p].Plugin, Models: make([]modelJSON, len(models))}
		if p.Default.ID != "" {
			profile.DefaultModel = p.Default.Route + "/" + p.Default.ID
		}
		for i, m := range models {
			profile.Models[i] = v.modelJSON(m)
		}
		out.Profiles = append(out.Profiles, profile)
	}
	return out
}

func (v doctorView) modelJSON(m *dsh.Model) modelJSON {
	evidence := v.doctor.Weigh(v.Home, m)
	out := modelJSON{
		Route: m.Route.Name, ID: m.ID, Sees: evidence.Sees, State: v.bridges[m.Route.Profile].state(m), Evidence: evidence.Reason,
		Key: m.Route.Adapter.InputKey(), Origin: m.Origin, Next: v.doctor.Next(m, evidence),
	}
	for i, word := range m.Input {
		if out.Input = append(out.Input, nil); word != "" {
			out.Input[i] = &m.Input[i]
		}
	}
	span := m.Span
	if m.Origin == dsh.Declared {
		span = m.Declaration.Key.Span
	}
	if layer := v.Home.LayerOf(span); layer != nil && !layer.BuiltIn {
		out.Layer, out.File, out.Line = layer.Kind, span.Path(), span.File.LineAt(span.Start)
	}
	return out
}
