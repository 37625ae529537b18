//go:build unix

package patch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

func rename(from, to string) error { return os.Rename(from, to) }

// adoptOwner gives f the owner of the file that it replaces.
func adoptOwner(f *os.File, target string) error {
	if _, err := os.Stat(target); errors.Is(err, fs.ErrNotExist) {
		return inheritOwner(f.Name())
	}
	return copyOwner(target, f.Name())
}

// inheritOwner gives what root creates the owner of its folder, so that dsh can still use it.
func inheritOwner(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return copyOwner(filepath.Dir(path), path)
}

func copyOwner(from, to string) error {
	model, errFrom := os.Stat(from)
	own, errTo := os.Lstat(to)
	if err := errors.Join(errFrom, errTo); err != nil {
		return err
	}
	want, have := model.Sys().(*syscall.Stat_t), own.Sys().(*syscall.Stat_t)
	if want.Uid == have.Uid && want.Gid == have.Gid {
		return nil
	}
	return os.Lchown(to, int(want.Uid), int(want.Gid))
}

func processExists(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }
