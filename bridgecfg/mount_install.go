package bridgecfg

import (
	"fmt"
	"slices"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/jsondoc"
	"github.com/dsh-vision/dsh-vision/plugin"
)

// Action is what an install or an uninstall does to one profile.
type Action string

// The actions.
const (
	Added     Action = "added"
	Removed   Action = "removed"
	Unchanged Action = "unchanged"
	Skipped   Action = "skipped" // it is not ours to change
	Refused   Action = "refused" // the change could stop dsh from starting
)

// Outcome is an action with, for Skipped and Refused, its reason.
type Outcome struct {
	Profile string `json:"name"`
	Action  Action `json:"action"`
	Reason  string `json:"reason,omitempty"`
}

// Install plans to write the embedded plugin into home and to list it as a bundle
// in each profile. The plugin will look for dsh-vision at binary.
//
// A bundle, unlike an inserted row, cannot be mounted twice by a later
// `dsh plugin add`, which would stop dsh from starting.
func Install(home *dsh.Home, profiles []*dsh.Profile, binary string) (*patch.Plan, []Outcome, error) {
	c, err := openCopy(home)
	if err != nil {
		return nil, nil, err
	}
	c.receipt.Binary = binary

	var outcomes []Outcome
	var adding []*dsh.Profile
	needed := false
	for _, p := range profiles {
		action, reason := installAction(home, p)
		outcomes = append(outcomes, Outcome{p.Name, action, reason})
		needed = needed || action == Added || action == Unchanged
		if action != Added {
			continue
		}
		adding = append(adding, p)
		if p.Manifest.Missing && !slices.Contains(c.receipt.Created, p.Name) {
			c.receipt.Created = append(c.receipt.Created, p.Name)
		}
	}
	plan := &patch.Plan{}
	if !needed {
		return plan, outcomes, nil
	}

	// Files are written in this order, so a run that is killed leaves no profile
	// listing a bundle that is not there.
	c.planReceipt(plan)
	if err := c.planFiles(plan); err != nil {
		return nil, nil, err
	}
	for _, p := range adding {
		if err := planListing(plan, home, p); err != nil {
			return nil, nil, err
		}
	}
	return plan, outcomes, nil
}

func installAction(home *dsh.Home, p *dsh.Profile) (Action, string) {
	startOnce := fmt.Sprintf("dsh has yet to set this profile up; start it once with `%s`, then install again", text.Command("dsh", "--profile", p.Name))
	if p.Manifest.Missing && newManifest(home, p) == nil {
		return Skipped, startOnce
	}
	manifest, err := jsondoc.Parse(currentManifest(home, p))
	_, listed := pluginBundle(p)
	switch {
	case err != nil:
		return Refused, err.Error()
	case hasOwnPackage(manifest):
		return Skipped, "it has its own copy from `dsh plugin add`, which also upgrades it"
	case listed:
		return Unchanged, ""
	case !bundlesOf(manifest).IsArray():
		return Skipped, "its package.json has no dsh.profile.bundles list"
	case slices.ContainsFunc(p.Rows, func(row *dsh.Row) bool { return row.ID == plugin.RowID || row.Name == plugin.Name }):
		return Refused, "a patch already inserts a row for " + plugin.RowID + "; remove that row first"
	case awaitsMigration(p):
		return Skipped, startOnce
	}
	return Added, ""
}

// awaitsMigration reports the bundle list of an early headless profile. dsh
// corrects it at the next start, but only while it is exactly that list.
func awaitsMigration(p *dsh.Profile) bool {
	early := []string{"@deepseek-ai/dsh-base", "@deepseek-ai/dsh-web-app", "@deepseek-ai/dsh-headless"}
	return p.Name == "headless" && slices.EqualFunc(p.Bundles, early, func(b dsh.Bundle, name string) bool { return b.Name == name })
}

// currentManifest is the profile's manifest, or the one that dsh would give it.
func currentManifest(home *dsh.Home, p *dsh.Profile) *patch.File {
	if p.Manifest.Missing {
		return &patch.File{Path: p.Manifest.Path, Data: newManifest(home, p)}
	}
	return p.Manifest
}

func planListing(plan *patch.Plan, home *dsh.Home, p *dsh.Profile) error {
	file := currentManifest(home, p)
	manifest, err := jsondoc.Parse(file)
	if err != nil {
		return err
	}
	if p.Manifest.Missing {
		if err := planCompanions(plan, p); err != nil {
			return err
		}
	}
	plan.Put(p.Manifest, edited(file, bundlesOf(manifest).Append(jsondoc.Quote(plugin.Name))).Data)
	return nil
}

func bundlesOf(manifest jsondoc.Value) jsondoc.Value {
	return manifest.Get("dsh", "profile", "bundles")
}
