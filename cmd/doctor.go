package cmd

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/dsh-vision/dsh-vision/detect"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/internal/probe/results"
)

// probeOptions are the flags with which doctor and fix probe first.
type probeOptions struct {
	enabled bool
	timeout time.Duration
}

func (o *probeOptions) bind(command *cobra.Command) {
	command.Flags().BoolVar(&o.enabled, "probe", false, "test the models first (uses the network)")
	bindTimeoutFlag(command, &o.timeout)
}

func newDoctorCommand(a *app) *cobra.Command {
	var probing probeOptions
	command := &cobra.Command{
		Use:   "doctor [MODEL...]",
		Short: "Find the models that lack image input, and say why",
		Long: `Resolve each profile as dsh does, and set what each model declares against what
is known of it. With a MODEL, show every rule that bears on its input.

A MODEL is route/id, a bare id or route/*. Nothing is written.`,
		Example: `  dsh-vision doctor
  dsh-vision doctor gateway/gpt-4o
  dsh-vision doctor --profile headless --json`,
		ValidArgsFunction: a.completeModels,
		RunE:              func(command *cobra.Command, args []string) error { return a.doctor(command.Context(), args, probing) },
	}
	probing.bind(command)
	a.bindJSONFlag(command)
	a.bindDshFlags(command)
	return command
}

func (a *app) doctor(ctx context.Context, selectors []string, probing probeOptions) error {
	home, err := dsh.Open(a.dsh)
	if err != nil {
		return err
	}
	inconclusive, err := a.probeFirst(ctx, home, selectors, probing)
	if err != nil {
		return err
	}
	doctor := a.newDoctor(home)
	report, err := doctor.Examine(home, selectors...)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	view := doctorView{a: a, doctor: doctor, Report: report, selectors: selectors, bridges: a.bridgesIn(home)}
	if !a.json {
		view.print()
	} else if err := a.printJSON(view.json()); err != nil {
		return err
	}
	return statusFor(report.Findings, inconclusive)
}

// probeFirst runs the probes if asked to, and reports whether any was inconclusive.
func (a *app) probeFirst(ctx context.Context, home *dsh.Home, selectors []string, probing probeOptions) (bool, error) {
	if !probing.enabled {
		return false, nil
	}
	models, err := a.runProbes(ctx, home, selectors, probing.timeout)
	if err != nil {
		return false, err
	}
	models = slices.DeleteFunc(models, func(m *probedModel) bool { return m.Outcome != results.Unknown })
	for _, m := range models {
		a.notify("The probe of %s was inconclusive: %s", m.Name(), m.Reason)
	}
	return len(models) > 0, nil
}

// newDoctor loads the saved probe results. An unreadable one only means less evidence.
func (a *app) newDoctor(home *dsh.Home) *detect.Doctor {
	probes, err := results.Load(home.Dir)
	if err != nil {
		a.warn(err.Error())
	}
	return &detect.Doctor{Probes: probes, Suggester: a.suggest()}
}

func statusFor(findings []diag.Finding, inconclusive bool) error {
	switch {
	case diag.Count(findings).Errors > 0:
		return exitStatus(statusBadNews)
	case inconclusive:
		return exitStatus(statusUnfinished)
	}
	return nil
}
