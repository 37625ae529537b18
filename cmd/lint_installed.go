package cmd

import (
	"context"

	"github.com/Masterminds/semver/v3"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/internal/ui"
	"github.com/dsh-vision/dsh-vision/semverlint"
	"github.com/dsh-vision/dsh-vision/semverlint/gate"
)

func (a *app) lintInstalled(ctx context.Context, options lintOptions) error {
	if len(options.paths) > 0 || options.write {
		return usageError("--installed only reads your profiles, so it takes neither a PATH nor --write")
	}
	releases, err := a.knownReleases(ctx, options)
	if err != nil {
		return err
	}
	home, err := dsh.Open(a.dsh)
	if err != nil {
		return err
	}
	for _, profile := range home.Profiles {
		if profile.Status() == dsh.BootFailed {
			a.notify("Profile %s does not start, so some of its plugins may be missing here. See `dsh-vision doctor`.", profile.Name)
		}
	}
	release, err := semver.StrictNewVersion(home.Release.Version)
	if err != nil {
		return err
	}
	report, err := semverlint.CheckInstalled(loadedModules(home), release, releases.Releases)
	if err != nil {
		return err
	}
	if a.json {
		err = a.printJSON(installedJSON{
			home.Release.Version, home.Release.Source,
			pluginsJSON(report.Plugins), rangesJSON(report.Ranges), diag.JSON(report.Findings),
		})
	} else {
		a.annotated(options.github, report.Findings, func() { a.printInstalled(report, home.Release, release) })
	}
	return lintStatus(report.Findings, err)
}

// loadedModules lists what each profile asks dsh to load.
func loadedModules(home *dsh.Home) []semverlint.Profile {
	var profiles []semverlint.Profile
	for _, p := range home.Profiles {
		profile := semverlint.Profile{Name: p.Name, Manifest: p.Manifest}
		for _, bundle := range p.Bundles {
			profile.Modules = append(profile.Modules, semverlint.Module{Specifier: bundle.Name, Dir: bundle.Dir, Span: bundle.Span})
		}
		for _, row := range p.Rows {
			if !row.Disabled && row.Name != "" {
				profile.Modules = append(profile.Modules, semverlint.Module{Specifier: row.Name, Span: row.Items[0].Get("name").Written()})
			}
		}
		profiles = append(profiles, profile)
	}
	return profiles
}

func pluginStatus(plugin semverlint.Plugin) ui.Cell {
	switch {
	case plugin.Skipped:
		return ui.Cell{Text: "skipped", Tone: ui.Bad}
	case plugin.Exempted:
		return ui.Cell{Text: "exempted", Tone: ui.Caution}
	}
	return ui.Cell{Text: "loads", Tone: ui.Good}
}

func (a *app) printInstalled(report semverlint.InstalledReport, release dsh.Release, version *semver.Version) {
	var rows [][]ui.Cell
	skipped := 0
	for _, plugin := range report.Plugins {
		rows = append(rows, []ui.Cell{{Text: plugin.Profile}, {Text: plugin.Name}, {Text: plugin.Version}, pluginStatus(plugin)})
		if plugin.Skipped {
			skipped++
		}
	}
	if len(rows) > 0 {
		a.report.Table([]string{"PROFILE", "PLUGIN", "VERSION", "ON " + release.Version}, rows)
		a.report.Line()
	}
	a.report.Findings(report.Findings)

	if release.Source == dsh.Inferred {
		a.report.Say("Found no dsh install, and assumed %s because %s.", release.Version, release.Clue)
	}
	switch {
	case len(rows) == 0:
		a.report.Say("Found no installed plugins.")
	case skipped > 0:
		a.report.Say("dsh %s skips %d of %s.", release.Version, skipped, text.Count(len(rows), "plugin"))
	case gate.BasisFor(version, false) == gate.NoGate:
		a.report.Say("dsh %s has no version gate; that came with %s.", release.Version, gate.FirstRelease)
	default:
		a.report.Say("Every plugin passes the gate of dsh %s.", release.Version)
	}
	if release.Source != dsh.FromFlag && len(rows) > 0 {
		a.report.Say("Before an upgrade, name the new release with --dsh-version.")
	}
}
