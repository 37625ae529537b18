package patch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	privateFile fs.FileMode = 0o600
	privateDir  fs.FileMode = 0o700
)

// WriteFile replaces path's content atomically, through any symlink, at mode
// 0600. It creates missing folders at mode 0700 and keeps no backup.
func WriteFile(path string, data []byte) error {
	target := resolve(path)
	temp, err := stage(target, data, privateFile)
	if err != nil {
		return err
	}
	if err := rename(temp, target); err != nil {
		return errors.Join(err, os.Remove(temp))
	}
	return nil
}

// stage writes data to a new file beside target, with target's owner, and
// returns its path. Only a rename remains, which needs no disk space.
func stage(target string, data []byte, mode fs.FileMode) (string, error) {
	if err := makeFolders(filepath.Dir(target)); err != nil {
		return "", err
	}
	temp, err := os.CreateTemp(filepath.Dir(target), stagingPrefix(target)+"*")
	if err != nil {
		return "", writeError(target, err)
	}
	_, err = temp.Write(data)
	if err == nil {
		err = errors.Join(adoptOwner(temp, target), temp.Chmod(mode), temp.Sync())
	}
	if err = errors.Join(err, temp.Close()); err != nil {
		return "", errors.Join(writeError(target, err), os.Remove(temp.Name()))
	}
	return temp.Name(), nil
}

// makeFolders is os.MkdirAll for a home that sudo must not lock its owner out of.
func makeFolders(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := makeFolders(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, privateDir); err != nil {
		return err
	}
	return inheritOwner(dir)
}

func stagingPrefix(target string) string { return "." + filepath.Base(target) + ".dsh-vision-" }

// sweepStaged removes what a killed run staged beside target, since it may hold
// keys. What cannot be removed does no harm to the write at hand.
func sweepStaged(target string) {
	entries, _ := os.ReadDir(filepath.Dir(target))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), stagingPrefix(target)) {
			_ = os.Remove(filepath.Join(filepath.Dir(target), entry.Name()))
		}
	}
}

// writeError names the user's file in place of a temporary one.
func writeError(target string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &fs.PathError{Op: "write", Path: target, Err: err}
}
