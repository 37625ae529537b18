//go:build unix

package patch

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestRootLeavesEverythingToTheOwner(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can write for another user")
	}
	const owner = 4321
	w := newWorkspace(t, map[string]string{"a": "a0"})
	w.Journal = Journal{Dir: w.path("state/backups")}
	for _, path := range []string{w.dir, w.path("a")} {
		if err := os.Chown(path, owner, owner); err != nil {
			t.Skip("this root cannot give files away: ", err)
		}
	}
	w.write(w.plan("1", "a", "sub/new"))
	w.check(filepath.Walk(w.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Sys().(*syscall.Stat_t).Uid != owner {
			t.Errorf("%s is not its user's", path)
		}
		return err
	}))
}
