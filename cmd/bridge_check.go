package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/dsh-vision/dsh-vision/internal/probe"
	"github.com/dsh-vision/dsh-vision/internal/probe/results"
)

type bridgeTestJSON struct {
	Outcome results.Outcome `json:"outcome"`
	Model   string          `json:"model"`
	Origin  string          `json:"origin"`
	Reason  string          `json:"reason"`
}

func newBridgeTestCommand(a *app) *cobra.Command {
	var opts endpointOptions
	command := &cobra.Command{
		Use:   "test",
		Short: "Check that the bridge's model really sees",
		Long: `Show the bridge's vision model a generated image, and check its answer. Flags
try other settings without saving them.`,
		Example: `  dsh-vision bridge test
  dsh-vision bridge test --base-url http://localhost:11434 --model qwen3-vl`,
		Args: noOperands,
		RunE: func(command *cobra.Command, _ []string) error { return a.bridgeTest(command.Context(), &opts) },
	}
	opts.bind(a, command)
	opts.bindKeyStdin()
	a.bindJSONFlag(command)
	a.bindDshFlags(command)
	return command
}

func (a *app) bridgeTest(ctx context.Context, opts *endpointOptions) error {
	target, err := a.connect(ctx, opts)
	if err != nil {
		return err
	}
	spinner := startSpinner(a.Err, "testing "+target.model)
	report := probe.Check(ctx, target.client)
	spinner.stop()
	if report.Failure != nil {
		return target.explain(report.Failure)
	}

	verdict, status := "sees images", error(nil)
	if report.Outcome != results.Sees {
		verdict, status = "does not see images", exitStatus(statusBadNews)
	}
	if !a.json {
		a.report.Say("%s at %s %s: %s.", target.model, target.client.Origin(), verdict, report.Reason)
	} else if err := a.printJSON(bridgeTestJSON{report.Outcome, target.model, target.client.Origin(), report.Reason}); err != nil {
		return err
	}
	return status
}
