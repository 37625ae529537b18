package cmd

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/internal/probe"
	"github.com/dsh-vision/dsh-vision/internal/probe/results"
	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/internal/ui"
)

type probeJSON struct {
	Results  []probeResultJSON  `json:"results"`
	Findings []diag.JSONFinding `json:"findings"`
}

type probeResultJSON struct {
	Route    string          `json:"route"`
	ID       string          `json:"id"`
	Outcome  results.Outcome `json:"outcome"`
	WebP     results.Outcome `json:"webp,omitempty"`
	Reason   string          `json:"reason"`
	Metadata probe.Claim     `json:"metadata,omitempty"`
	Input    []string        `json:"input"`
	Profiles []string        `json:"profiles"`
}

func newProbeCommand(a *app) *cobra.Command {
	var timeout time.Duration
	command := &cobra.Command{
		Use:   "probe [MODEL...]",
		Short: "Test which models really see images",
		Long: `Show each model a small generated image, and check that it reads the random
number in it. doctor and fix then use the results offline.

A MODEL is route/id, a bare id or route/*. With none, the models that are listed
in your config are probed. Your provider bills the requests as usual.`,
		Example: `  dsh-vision probe
  dsh-vision probe gateway/my-vision
  dsh-vision probe 'ollama/*' --timeout 10m`,
		ValidArgsFunction: a.completeModels,
		RunE:              func(command *cobra.Command, args []string) error { return a.probe(command.Context(), args, timeout) },
	}
	bindTimeoutFlag(command, &timeout)
	a.bindJSONFlag(command)
	a.bindDshFlags(command)
	return command
}

func (a *app) probe(ctx context.Context, selectors []string, timeout time.Duration) error {
	home, err := dsh.Open(a.dsh)
	if err != nil {
		return err
	}
	models, err := a.runProbes(ctx, home, selectors, timeout)
	if err != nil {
		return err
	}
	findings := append(a.probeFindings(models), a.unprobedFindings(home, selectors)...)
	if !a.json {
		a.printProbes(models, findings)
	} else if err := a.printJSON(probeJSON{probeResultsJSON(models), diag.JSON(findings)}); err != nil {
		return err
	}
	switch {
	case diag.Count(findings).Errors > 0:
		return exitStatus(statusBadNews)
	case slices.ContainsFunc(models, func(m *probedModel) bool { return m.Outcome == results.Unknown }):
		return exitStatus(statusUnfinished)
	}
	return nil
}

func probeResultsJSON(models []*probedModel) []probeResultJSON {
	list := make([]probeResultJSON, len(models))
	for i, m := range models {
		list[i] = probeResultJSON{m.Route.Name, m.ID, m.Outcome, m.WebP, m.Reason, m.Claim, m.Input, m.profiles}
	}
	return list
}

// contradicts reports whether the outcome is the opposite of what dsh believes.
func (m *probedModel) contradicts() bool {
	return m.Input != nil && m.Outcome != results.Unknown && m.TakesImages() != (m.Outcome == results.Sees)
}

func (a *app) printProbes(models []*probedModel, findings []diag.Finding) {
	if len(models) == 0 {
		a.report.Findings(findings)
		a.report.Say("dsh serves no model that your config lists. Name one, as in `%s`; `%s` shows them.",
			a.suggest().Command("probe", "ROUTE/ID"), a.suggest().Command("doctor", ""))
		return
	}
	copies, outcomes := map[string]int{}, map[results.Outcome]int{}
	for _, m := range models {
		copies[m.Name()]++
		outcomes[m.Outcome]++
	}
	var rows [][]ui.Cell
	for _, m := range models {
		mark, name, declared, outcome := ui.Cell{Text: "✓", Tone: ui.Good}, m.Name(), strings.Join(m.Input, ", "), string(m.Outcome)
		switch {
		case m.contradicts():
			mark = ui.Cell{Text: "✗", Tone: ui.Bad}
		case m.Outcome == results.Unknown:
			mark = ui.Cell{Text: "?", Tone: ui.Caution}
		}
		if copies[name] > 1 {
			name += " (" + strings.Join(m.profiles, ", ") + ")"
		}
		if m.Input == nil {
			declared = "unknown"
		}
		if m.WebP == results.Refuses || m.WebP == results.Blind {
			outcome += ", but not WebP"
		}
		rows = append(rows, []ui.Cell{mark, {Text: name}, {Text: declared}, {Text: outcome}, {Text: string(m.Claim), Tone: ui.Faint}})
	}
	a.report.Table([]string{"", "MODEL", "DECLARED", "OUTCOME", "METADATA"}, rows)
	a.report.Line()
	a.report.Findings(findings)

	summary := "Probed " + text.Count(len(models), "model")
	if unknown := outcomes[results.Unknown]; unknown > 0 {
		summary += fmt.Sprintf(", %d without a result", unknown)
	}
	switch {
	case slices.ContainsFunc(models, (*probedModel).contradicts):
		a.report.Say("%s. Each error names the command that previews its fix.", summary)
	case outcomes[results.Unknown] == len(models):
		a.report.Say("%s.", summary)
	default:
		a.report.Say("%s. No result contradicts a declaration.", summary)
	}
}
