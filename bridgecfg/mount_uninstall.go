package bridgecfg

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/jsondoc"
	"github.com/dsh-vision/dsh-vision/plugin"
)

// Removal is the plan of an uninstall.
type Removal struct {
	Plan     *patch.Plan
	Outcomes []Outcome
	// KeptFor names the profiles that would not start without the plugin's files.
	KeptFor []string
}

// Uninstall plans to take back what Install did to the chosen profiles of home.
// The plugin's files go last, and only once no profile needs them.
func Uninstall(home *dsh.Home) (*Removal, error) {
	c, err := openCopy(home)
	if err != nil {
		return nil, err
	}
	others, err := home.OtherProfiles()
	if err != nil {
		return nil, err
	}
	r := &Removal{Plan: &patch.Plan{}}
	for _, p := range home.Profiles {
		action, reason := uninstallAction(p)
		r.Outcomes = append(r.Outcomes, Outcome{p.Name, action, reason})
		if action != Removed {
			others = append(others, p)
		} else if err := c.planUnlisting(r.Plan, home, p); err != nil {
			return nil, err
		}
	}
	for _, p := range others {
		if needsCopy(home, p) {
			r.KeptFor = append(r.KeptFor, p.Name)
		}
	}

	switch {
	case c.receiptFile.Missing:
		r.KeptFor = nil // there is no copy to keep
	case len(r.KeptFor) > 0:
		c.planReceipt(r.Plan)
	default:
		err = c.planRemoval(r.Plan)
		r.Plan.Remove(c.receiptFile)
	}
	return r, err
}

func uninstallAction(p *dsh.Profile) (Action, string) {
	if !mentionsPlugin(p) {
		return Unchanged, ""
	}
	manifest, err := jsondoc.Parse(p.Manifest)
	_, listed := pluginBundle(p)
	switch {
	case err != nil:
		return Refused, err.Error()
	case hasOwnPackage(manifest):
		return Skipped, fmt.Sprintf("it has its own copy; remove that with `%s`", text.Command("dsh", "plugin", "--profile", p.Name, "remove", plugin.Name))
	case !listed:
		return Unchanged, ""
	}
	return Removed, ""
}

// mentionsPlugin also answers for a manifest that does not parse.
func mentionsPlugin(p *dsh.Profile) bool {
	return bytes.Contains(p.Manifest.Data, []byte(plugin.Name))
}

// needsCopy errs towards yes: only a profile that resolves another copy is safe.
func needsCopy(home *dsh.Home, p *dsh.Profile) bool {
	if bundle, listed := pluginBundle(p); listed {
		return sameFolder(bundle.Dir, copyDir(home))
	}
	if _, err := jsondoc.Parse(p.Manifest); err != nil && mentionsPlugin(p) {
		return true
	}
	return insertsRow(home, p)
}

// insertsRow reports whether a patch of the user's mounts the plugin by hand.
func insertsRow(home *dsh.Home, p *dsh.Profile) bool {
	return slices.ContainsFunc(p.Rows, func(row *dsh.Row) bool {
		return row.Name == plugin.Name && home.LayerOf(row.Items[0].Span).Editable()
	})
}

// Stranded names the profiles that would lose the plugin's files, and still need
// them, if the install that backup records were undone.
func Stranded(home *dsh.Home, backup *patch.Backup) ([]string, error) {
	receipt := patch.File{Path: filepath.Join(copyDir(home), receiptName)}
	if !backup.Created(receipt.Target()) {
		return nil, nil
	}
	profiles, err := home.AllProfiles()
	var names []string
	for _, p := range profiles {
		if needsCopy(home, p) && (!backup.Wrote(p.Manifest.Target()) || insertsRow(home, p)) {
			names = append(names, p.Name)
		}
	}
	return names, err
}

func (c *pluginCopy) planUnlisting(plan *patch.Plan, home *dsh.Home, p *dsh.Profile) error {
	file, err := withoutBundle(p.Manifest)
	if err != nil {
		return err
	}
	if i := slices.Index(c.receipt.Created, p.Name); i >= 0 {
		c.receipt.Created = slices.Delete(c.receipt.Created, i, i+1)
		if bytes.Equal(file.Data, newManifest(home, p)) {
			return planProfileRemoval(plan, p)
		}
	}
	plan.Put(p.Manifest, file.Data)
	return nil
}

// withoutBundle removes every listing of the plugin from a manifest.
func withoutBundle(file *patch.File) (*patch.File, error) {
	manifest, err := jsondoc.Parse(file)
	if err != nil {
		return nil, err
	}
	bundles := bundlesOf(manifest)
	at := slices.IndexFunc(bundles.Items(), func(item jsondoc.Value) bool { return item.Text() == plugin.Name })
	if at < 0 {
		return file, nil
	}
	return withoutBundle(edited(file, bundles.RemoveAt(at)))
}
