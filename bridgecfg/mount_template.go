package bridgecfg

import (
	"bytes"
	"fmt"
	"path/filepath"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/patch"
)

// dsh fills a profile's folder only when it has no manifest, so whoever writes
// the manifest first owes it the other two files.
const (
	manifestTemplate = `{
  "name": "dsh-profile-%s",
  "private": true,
  "dependencies": {},
  "dsh": {
    "profile": {
      "bundles": [
        "@deepseek-ai/dsh-base",
        "@deepseek-ai/%s"
      ]%s
    }
  }
}
`
	workspaceTemplate = "packages:\n  - .\n\nnodeLinker: hoisted\nautoInstallPeers: false\n"
	patchTemplate     = "[]\n"
)

// newManifest is the manifest that dsh gives a profile on first use. It is nil
// for the profiles whose template differs between releases.
func newManifest(home *dsh.Home, p *dsh.Profile) []byte {
	var app, reload string
	switch p.Name {
	case "web":
		app, reload = "dsh-web-app", "live"
	case "headless":
		app, reload = "dsh-headless", "startup"
	default:
		return nil
	}
	extra := ""
	if home.Release.Generation == dsh.GenerationB {
		extra = fmt.Sprintf(",\n      \"patchReload\": %q", reload)
	}
	return fmt.Appendf(nil, manifestTemplate, p.Name, app, extra)
}

// eachCompanion visits the files beside a new manifest, with their first content.
func eachCompanion(p *dsh.Profile, visit func(f *patch.File, content []byte)) error {
	workspace, err := patch.ReadOptional(filepath.Join(p.Dir, "pnpm-workspace.yaml"))
	if err != nil {
		return err
	}
	visit(workspace, []byte(workspaceTemplate))
	visit(p.Patch.File, []byte(patchTemplate))
	return nil
}

func planCompanions(plan *patch.Plan, p *dsh.Profile) error {
	return eachCompanion(p, func(f *patch.File, content []byte) {
		if f.Missing {
			plan.Put(f, content)
		}
	})
}

// planProfileRemoval takes back a created profile's files, except any that the
// user has changed. dsh makes them again on first use.
func planProfileRemoval(plan *patch.Plan, p *dsh.Profile) error {
	plan.Remove(p.Manifest)
	return eachCompanion(p, func(f *patch.File, content []byte) {
		if bytes.Equal(f.Data, content) {
			plan.Remove(f)
		}
	})
}
