// Package cmd is the command line: a file per command, each binding its flags to
// options and rendering what the other packages return.
package cmd

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// version is set by the release build. Other builds report the module's version.
var version string

// Run runs one command line and returns the exit status.
func Run(args []string, streams Streams) int {
	// The first signal lets a request or a write wind down; a second one kills.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	a := newApp(streams)
	root := newRootCommand(a)
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err != nil && !a.started {
		a.json = asksForJSON(args)
		err = usageError("%w", err)
	}
	return a.finish(command, err)
}

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "dsh-vision",
		Short: "Make images work in DeepSeek Harness",
		Long: `dsh refuses images for any model whose config does not declare them.
dsh-vision finds those models, repairs the config, and lends sight to the rest.`,
		Example: `  dsh-vision doctor         # which models lack image input, and why
  dsh-vision fix --write    # declare the ones that see
  dsh-vision ask shot.png "What does the error say?"`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	cobra.EnableCommandSorting = false // they are listed in the order of use
	root.AddCommand(
		newDoctorCommand(a), newFixCommand(a), newUndoCommand(a), newProbeCommand(a),
		newAskCommand(a), newBridgeCommand(a), newLintCommand(a),
	)
	markStart(a, root)
	return root
}

// markStart notes when a command begins its work: cobra's errors up to then are
// mistakes in the command line. It also makes a group refuse unknown subcommands.
func markStart(a *app, parent *cobra.Command) {
	for _, command := range parent.Commands() {
		markStart(a, command)
		run := command.RunE
		if run == nil {
			command.Args = cobra.NoArgs
			run = func(command *cobra.Command, _ []string) error { return command.Help() }
		}
		command.RunE = func(command *cobra.Command, args []string) error {
			a.started = true
			return run(command, args)
		}
	}
}

// asksForJSON looks for the flag in a command line that did not parse.
func asksForJSON(args []string) bool {
	for _, arg := range args {
		switch arg {
		case "--":
			return false
		case "--json", "--json=true":
			return true
		}
	}
	return false
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
