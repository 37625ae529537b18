package cmd

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/dsh-vision/dsh-vision/bridgecfg"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/patch"
)

func newUndoCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "undo",
		Short: "Take back the last write",
		Long: `Restore every file of the last write, byte for byte. If one of them has been
edited since, nothing is restored. Run it again to go one write further back.`,
		Example: `  dsh-vision fix --write
  dsh-vision undo`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.undo() },
	}
	a.bindDshFlags(command)
	a.bindJSONFlag(command)
	return command
}

// inHome spells a command for the whole of this run's home.
func (a *app) inHome(words ...string) string {
	if a.dsh.Home != "" {
		words = append(words, "--home", a.dsh.Home)
	}
	return text.Command(append([]string{"dsh-vision"}, words...)...)
}

func (a *app) undo() error {
	journal, err := a.journal()
	if err != nil {
		return err
	}
	backup, restored, err := journal.Undo(a.keepPluginInUse)
	if errors.Is(err, patch.ErrNothingToUndo) {
		return &failure{"nothing-to-undo", statusBadNews, err}
	}
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(struct {
			Command  string    `json:"command"`
			Time     time.Time `json:"time"`
			Restored []string  `json:"restored"`
		}{backup.Command, backup.Time, append([]string{}, restored...)})
	}
	a.reportUndo(backup, restored)
	return nil
}

// keepPluginInUse refuses to undo an install that other profiles have since come
// to depend on: before 0.1.7, dsh does not start without a bundle's files.
func (a *app) keepPluginInUse(backup *patch.Backup) error {
	if backup.Command != installCommand {
		return nil
	}
	home, err := dsh.Open(a.dsh)
	if err != nil {
		return err
	}
	stranded, err := bridgecfg.Stranded(home, backup)
	if err != nil || len(stranded) == 0 {
		return err
	}
	return &failure{"plugin-in-use", statusBadNews, fmt.Errorf(
		"undoing `%s` would delete the plugin, which is now also loaded by %s; remove it with `%s`",
		installCommand, text.List(stranded, 8), a.inHome("bridge", "uninstall"))}
}

func (a *app) reportUndo(backup *patch.Backup, restored []string) {
	if len(restored) == 0 {
		a.report.Say("The files were already as they had been before `%s`.", backup.Command)
		return
	}
	var removed []string
	for _, path := range restored {
		if backup.Created(path) {
			removed = append(removed, a.report.Path(path))
		} else {
			a.report.Say("Restored %s", a.report.Path(path))
		}
	}
	if len(removed) == 1 {
		a.report.Say("Removed %s", removed[0])
	} else if len(removed) > 1 {
		a.report.Say("Removed the %d files that it had made", len(removed))
	}
	a.report.Say("Took back `%s`.", backup.Command)
}
