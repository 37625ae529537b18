package cmd

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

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

// undoCommand takes back what this run wrote.
func (a *app) undoCommand() string {
	if a.dsh.Home == "" {
		return "dsh-vision undo"
	}
	return text.Command("dsh-vision", "undo", "--home", a.dsh.Home)
}

func (a *app) undo() error {
	journal, err := a.journal()
	if err != nil {
		return err
	}
	backup, restored, err := journal.Undo()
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
	for _, path := range restored {
		a.report.Say("Restored %s", a.report.Path(path))
	}
	if len(restored) == 0 {
		a.report.Say("The files were already as they had been before `%s`.", backup.Command)
	} else {
		a.report.Say("Took back `%s`.", backup.Command)
	}
	return nil
}
