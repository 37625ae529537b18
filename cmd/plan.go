package cmd

import (
	"path/filepath"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/patch"
)

// planJSON is embedded in the JSON of every command that changes files.
type planJSON struct {
	Files   []string `json:"files"`
	Diff    string   `json:"diff"`
	Written bool     `json:"written"`
	Backup  string   `json:"backup,omitempty"`
}

func (a *app) journal() (patch.Journal, error) {
	home, err := a.dsh.HomeDir()
	return patch.Journal{Dir: filepath.Join(home, dsh.StateDir, "backups"), Root: home}, err
}

// applyPlan writes a plan if write is set, with a backup that undo reports
// under the name command.
func (a *app) applyPlan(plan *patch.Plan, write bool, command string) (planJSON, error) {
	result := planJSON{Files: []string{}}
	for _, change := range plan.Changes() {
		result.Files = append(result.Files, change.File.Path)
	}
	if a.json {
		result.Diff = plan.Diff()
	}
	if !write || len(result.Files) == 0 {
		return result, nil
	}
	journal, err := a.journal()
	if err != nil {
		return result, err
	}
	backup, err := journal.Write(plan, command)
	if backup != nil {
		result.Backup = backup.Dir
	}
	result.Written = err == nil
	return result, err
}

// printDiff prints each file's diff, followed by a blank line.
func (a *app) printDiff(plan *patch.Plan) {
	for _, change := range plan.Changes() {
		a.report.Diff(change.Diff(a.report.Path(change.File.Path)))
		a.report.Line()
	}
}
