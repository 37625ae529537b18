package bridgecfg

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/dsh-vision/dsh-vision/patch"
)

// DiscardBackups drops the backups that the given commands made, and the journal
// itself if it holds no other. Once the plugin is gone they would be its last
// copy in the home, and would stand between undo and the user's last fix.
func DiscardBackups(journal patch.Journal, commands ...string) error {
	entries, err := os.ReadDir(journal.Dir)
	if err != nil {
		return err
	}
	others := false
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		dir := filepath.Join(journal.Dir, entry.Name())
		var backup patch.Backup
		manifest, err := os.ReadFile(filepath.Join(dir, "manifest.json"))
		if err != nil || json.Unmarshal(manifest, &backup) != nil || !slices.Contains(commands, backup.Command) {
			others = true
		} else if err := os.RemoveAll(dir); err != nil {
			return err
		}
	}
	if !others {
		// Each of these fails, rightly, if another run has put something there.
		for _, path := range []string{filepath.Join(journal.Dir, "mutex"), journal.Dir, filepath.Dir(journal.Dir)} {
			_ = os.Remove(path)
		}
	}
	return nil
}
