package cmd

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/semverlint"
)

type lintOptions struct {
	paths     []string
	versions  []string
	write     bool
	refresh   bool
	installed bool
	github    bool
}

func newLintCommand(a *app) *cobra.Command {
	var options lintOptions
	command := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Check and repair a plugin's dsh version ranges",
		Long: `Check the ranges that a package.json declares for dsh and cordis. Every dsh
release is a prerelease, which npm and dsh's own gate match by different rules,
so each range is judged under both.

PATH is a package.json or a folder to search, by default the current one.`,
		Example: `  dsh-vision lint            # the plugin or monorepo in this folder
  dsh-vision lint --write    # repair its ranges
  dsh-vision lint --installed --dsh-version 0.2.2-rc.5    # before an upgrade`,
		RunE: func(command *cobra.Command, args []string) error {
			options.paths = args
			if command.Flags().Changed("versions") && len(options.versions) == 0 {
				return usageError("--versions needs at least one version")
			}
			if options.installed {
				return a.lintInstalled(command.Context(), options)
			}
			return a.lint(command.Context(), options)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&options.write, "write", false, "write the repaired ranges")
	flags.StringSliceVar(&options.versions, "versions", nil, "judge against only the dsh releases `V,V,...`")
	flags.BoolVar(&options.refresh, "refresh", false, "add the releases that npm view lists")
	flags.BoolVar(&options.installed, "installed", false, "tell which installed plugins dsh would skip")
	flags.BoolVar(&options.github, "github", os.Getenv("GITHUB_ACTIONS") == "true", "add annotations (on in GitHub Actions)")
	a.bindDshFlags(command)
	a.bindJSONFlag(command)
	return command
}

// lintRun is the outcome of linting manifests. After a write, its report is of
// the files as they now are.
type lintRun struct {
	semverlint.Report
	manifests int
	releases  knownReleases
	plan      *patch.Plan
	applied   planJSON
}

func (a *app) lint(ctx context.Context, options lintOptions) error {
	releases, err := a.knownReleases(ctx, options)
	if err != nil {
		return err
	}
	if len(options.paths) == 0 {
		options.paths = []string{"."}
	}
	files, err := semverlint.ReadManifests(options.paths)
	if err != nil {
		return err
	}
	run := lintRun{Report: semverlint.Lint(files, releases.Releases), manifests: len(files), releases: releases, plan: new(patch.Plan)}
	if options.write {
		run.plan = run.Plan()
	}
	if run.applied, err = a.applyPlan(run.plan, options.write, "lint --write"); err != nil {
		return err
	}
	if run.applied.Written {
		for i, file := range files {
			files[i] = run.plan.Preview(file)
		}
		run.Report = semverlint.Lint(files, releases.Releases)
	}

	if a.json {
		err = a.printJSON(run.json())
	} else {
		a.annotated(options.github, run.Findings, func() { a.printLint(run, options.paths) })
	}
	return lintStatus(run.Findings, err)
}

func lintStatus(findings []diag.Finding, printErr error) error {
	if printErr == nil && diag.Count(findings).Errors > 0 {
		return exitStatus(statusBadNews)
	}
	return printErr
}
