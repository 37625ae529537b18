package cmd

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dsh-vision/dsh-vision/detect"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/internal/ui"
)

type fixOptions struct {
	detect.Request
	write   bool
	probing probeOptions
}

type fixJSON struct {
	Changes []changeJSON `json:"changes"`
	Passed  []changeJSON `json:"passed"`
	planJSON
	Restart  []string           `json:"restart"`
	Findings []diag.JSONFinding `json:"findings"`
}

type changeJSON struct {
	Model  string `json:"model,omitempty"`
	Title  string `json:"change,omitempty"`
	Reason string `json:"reason"`
	File   string `json:"file,omitempty"`
}

func newFixCommand(a *app) *cobra.Command {
	var options fixOptions
	command := &cobra.Command{
		Use:   "fix [MODEL...]",
		Short: "Declare image input for the models that see",
		Long: `Show the edits that end dsh's refusal, and with --write make them. No other
byte changes, and undo takes the write back.

With no MODEL, fix acts on evidence, and repairs slips that have one meaning.
Naming a MODEL (route/id or a bare id) is your word that it sees. route/* is
your word for all of a route but the models known to be text-only.`,
		Example: `  dsh-vision fix                           # preview
  dsh-vision fix --write
  dsh-vision fix --probe --write           # test the models first
  dsh-vision fix gateway/my-vision --write
  dsh-vision fix gateway/chat --text-only --write`,
		ValidArgsFunction: a.completeModels,
		RunE: func(command *cobra.Command, args []string) error {
			options.Selectors, options.Probed = args, options.probing.enabled
			return a.fix(command.Context(), options)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&options.write, "write", false, "make the changes")
	flags.BoolVar(&options.TextOnly, "text-only", false, "take declarations back")
	flags.BoolVar(&options.Force, "force", false, "declare a named model against the evidence")
	options.probing.bind(command)
	a.bindJSONFlag(command)
	a.bindDshFlags(command)
	return command
}

func (a *app) fix(ctx context.Context, options fixOptions) error {
	if options.Force && len(options.Selectors) == 0 {
		return usageError("--force needs a MODEL to overrule the evidence for")
	}
	home, err := dsh.Open(a.dsh)
	if err != nil {
		return err
	}
	inconclusive := false
	if options.probing.enabled {
		// Repairs may bring models back, and those need probing too.
		repaired, err := a.newDoctor(home).Fix(home, options.Request)
		if err != nil {
			return err
		}
		if inconclusive, err = a.probeFirst(ctx, repaired.Home, options.Selectors, options.probing); err != nil {
			return err
		}
	}
	doctor := a.newDoctor(home)
	outcome, err := doctor.Fix(home, options.Request)
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	applied, err := a.applyPlan(outcome.Plan, options.write, "dsh-vision fix --write")
	if err != nil {
		return err
	}
	findings := slices.Concat(outcome.Refused, outcome.Remaining)
	if !a.json {
		a.printFix(doctor, outcome, applied)
	} else if err := a.printJSON(fixJSON{
		changesJSON(outcome.Changes), changesJSON(outcome.Passed), applied, append([]string{}, outcome.Restart...), diag.JSON(findings),
	}); err != nil {
		return err
	}
	if !options.write && len(applied.Files) > 0 && outcome.Settled {
		findings = outcome.Refused // a preview that does what was asked is a success
	}
	return statusFor(findings, inconclusive)
}

func changesJSON(changes []detect.Change) []changeJSON {
	out := make([]changeJSON, len(changes))
	for i, change := range changes {
		out[i] = changeJSON(change)
	}
	return out
}

func (a *app) printFix(doctor *detect.Doctor, outcome *detect.Outcome, applied planJSON) {
	out := a.report
	if release := outcome.Home.Release; release.Source == dsh.Inferred || release.IsNewerThanKnown() {
		out.Hang(ui.Cell{}, ui.Cell{Text: outcome.Home.Assumptions[0], Tone: ui.Faint}, 0)
		out.Line()
	}
	for _, change := range outcome.Changes {
		title := change.Title
		if change.Model != "" {
			title = change.Model + ": " + title
		}
		if len(applied.Files) > 1 {
			title += " in " + out.Path(change.File)
		}
		out.Hang(ui.Cell{Text: "* ", Tone: ui.Good}, ui.Cell{Text: title, Tone: ui.Strong}, 2)
		out.Hang(ui.Cell{Text: "  why: ", Tone: ui.Faint}, ui.Cell{Text: change.Reason}, 7)
	}
	for _, passed := range outcome.Passed {
		out.Hang(ui.Cell{Text: "  skipped ", Tone: ui.Caution}, ui.Cell{Text: passed.Model + ": " + passed.Reason}, 4)
	}
	if len(outcome.Changes)+len(outcome.Passed) > 0 {
		out.Line()
	}
	a.printDiff(outcome.Plan)
	out.Findings(outcome.Refused)
	out.Findings(slices.DeleteFunc(slices.Clone(outcome.Remaining), func(f diag.Finding) bool { return f.Severity != diag.Error }))

	changes := text.Count(len(outcome.Changes), "change") + " to " + text.Count(len(applied.Files), "file")
	switch {
	case len(applied.Files) == 0:
		out.Say("Nothing to change.")
	case !applied.Written:
		out.Say("%s. Nothing is written until you add --write.", changes)
	default:
		out.Say("Wrote %s. Take it back with `%s`.", changes, a.inHome("undo"))
		if len(outcome.Restart) > 0 {
			out.Say("Restart dsh if it is running (%s).", "profile "+text.List(outcome.Restart, 8))
		} else {
			out.Say("A running dsh picks this up with its next request.")
		}
	}
	if left := diag.Count(outcome.Remaining); left.Warnings > 0 {
		out.Say("`%s` has %s.", doctor.Command("doctor", ""), text.Count(left.Warnings, "warning"))
	}
}
