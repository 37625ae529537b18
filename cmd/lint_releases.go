package cmd

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/semverlint"
)

// knownReleases are the releases of a run, with where dsh's came from.
type knownReleases struct {
	semverlint.Releases
	sources []string
}

func (a *app) knownReleases(ctx context.Context, options lintOptions) (knownReleases, error) {
	known := knownReleases{semverlint.BuiltinReleases(), []string{"the list of " + semverlint.ListDate}}
	given, err := semverlint.ParseVersions(options.versions)
	if err != nil {
		return known, usageError("--versions: %w", err)
	}
	if options.refresh {
		if err := a.refreshReleases(ctx, &known, len(given) == 0); err != nil {
			return known, err
		}
	}
	if len(given) > 0 {
		known.Dsh, known.sources = given, []string{"--versions"}
		return known, nil
	}
	err = a.addLocalRelease(&known)
	return known, err
}

// refreshReleases adds to the built-in lists rather than replacing them: a mirror
// may hold only a few versions, and not every dsh reached npm.
func (a *app) refreshReleases(ctx context.Context, known *knownReleases, withDsh bool) error {
	var group errgroup.Group
	if withDsh {
		group.Go(func() error {
			published, err := semverlint.Published(ctx, semverlint.DshPackage)
			known.Dsh, known.sources = known.Dsh.Union(published), append(known.sources, "npm")
			return err
		})
	}
	cordis, cordisErr := semverlint.Published(ctx, semverlint.CordisPackage)
	if err := group.Wait(); err != nil {
		return &failure{"refresh-failed", statusUnfinished, err}
	}
	if cordisErr != nil && ctx.Err() == nil {
		a.notify("Using the built-in list for cordis, since %v.", cordisErr)
	}
	known.Cordis = known.Cordis.Union(cordis)
	return ctx.Err()
}

// addLocalRelease adds the release that --dsh-version names, or else the installed one.
func (a *app) addLocalRelease(known *knownReleases) error {
	version, source := a.dsh.Version, "--dsh-version"
	if version == "" {
		installed, err := a.dsh.InstalledVersion()
		if isA[*dsh.OptionError](err) {
			return err
		}
		if installed == "" {
			return nil // a plugin's ranges can be judged on a machine without dsh
		}
		version, source = installed, "the installed dsh"
	}
	local, err := semverlint.ParseVersions([]string{version})
	if err != nil {
		return usageError("%s: %w", source, err)
	}
	if all := known.Dsh.Union(local); len(all) > len(known.Dsh) {
		known.Dsh, known.sources = all, append(known.sources, source)
	}
	return nil
}
