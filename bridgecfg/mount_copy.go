package bridgecfg

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/plugin"
)

const (
	receiptName    = "install.json"
	receiptVersion = 1
)

// ErrForeignCopy reports a plugin folder that this program must not change.
var ErrForeignCopy = errors.New("was not written by this dsh-vision")

// copyDir is where the embedded plugin goes. Node finds it from every profile,
// and neither dsh nor a profile's pnpm manages that folder.
func copyDir(home *dsh.Home) string {
	return filepath.Join(home.Dir, "node_modules", filepath.FromSlash(plugin.Name))
}

// receipt lies in the copy and marks it as ours.
type receipt struct {
	Version int `json:"version"`
	// Binary is where the plugin looks first for dsh-vision.
	Binary string `json:"binary"`
	// Created names the profiles that were made only to mount the plugin.
	Created []string `json:"createdProfiles,omitempty"`
}

// pluginCopy is the copy in a home, which need not exist.
type pluginCopy struct {
	dir         string
	receipt     receipt
	receiptFile *patch.File
}

func openCopy(home *dsh.Home) (*pluginCopy, error) {
	c := &pluginCopy{dir: copyDir(home), receipt: receipt{Version: receiptVersion}}
	var err error
	if c.receiptFile, err = patch.ReadOptional(filepath.Join(c.dir, receiptName)); err != nil {
		return nil, err
	}
	_ = json.Unmarshal(c.receiptFile.Data, &c.receipt) // a missing or damaged one is written anew
	_, err = os.Stat(filepath.Join(c.dir, "package.json"))
	if unmarked := c.receiptFile.Missing && err == nil; unmarked || c.receipt.Version != receiptVersion {
		return nil, fmt.Errorf("%s %w, so it is left alone", c.dir, ErrForeignCopy)
	}
	return c, nil
}

// Outdated reports whether the copy in home differs from the embedded plugin.
func Outdated(home *dsh.Home) bool {
	var plan patch.Plan
	c := pluginCopy{dir: copyDir(home)}
	return c.planFiles(&plan) != nil || len(plan.Changes()) > 0
}

func (c *pluginCopy) planReceipt(plan *patch.Plan) {
	data, _ := json.MarshalIndent(c.receipt, "", "  ") // strings and a number always encode
	plan.Put(c.receiptFile, append(data, '\n'))
}

// planFiles makes the copy equal to the embedded plugin.
func (c *pluginCopy) planFiles(plan *patch.Plan) error {
	if err := c.planRemoval(plan); err != nil {
		return err
	}
	return c.eachFile(plugin.Files(), func(name string, f *patch.File) error {
		data, err := fs.ReadFile(plugin.Files(), name)
		plan.Put(f, data)
		return err
	})
}

// planRemoval removes all of the copy but its receipt.
func (c *pluginCopy) planRemoval(plan *patch.Plan) error {
	err := c.eachFile(os.DirFS(c.dir), func(name string, f *patch.File) error {
		if name != receiptName {
			plan.Remove(f)
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// eachFile visits the copy's counterpart of each regular file in tree. Links are
// passed over, since a plan would change what they point to.
func (c *pluginCopy) eachFile(tree fs.FS, visit func(name string, f *patch.File) error) error {
	return fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		f, err := patch.ReadOptional(filepath.Join(c.dir, filepath.FromSlash(name)))
		if err != nil {
			return err
		}
		return visit(name, f)
	})
}
