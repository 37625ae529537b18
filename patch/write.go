package patch

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// ChangedError reports a file that is no longer what a write or an undo expected.
type ChangedError struct {
	Path  string
	Since string
}

func (e *ChangedError) Error() string {
	return fmt.Sprintf("%s has changed since %s, so nothing was written", e.Path, e.Since)
}

// content is what a path holds: bytes, or no file at all.
type content struct {
	data   []byte
	absent bool
}

func (c content) equal(other content) bool {
	return c.absent == other.absent && bytes.Equal(c.data, other.data)
}

func readContent(path string) (content, error) {
	f, err := ReadOptional(path)
	if err != nil {
		return content{}, err
	}
	return content{f.Data, f.Missing}, nil
}

// swap moves one file from one content to another.
type swap struct {
	target   string
	lock     string
	mode     fs.FileMode
	from, to content
}

// withLocks runs work while holding every lock, taken in a fixed order.
func withLocks(locks []string, work func() error) (err error) {
	slices.Sort(locks)
	for _, lock := range slices.Compact(locks) {
		if _, statErr := os.Stat(filepath.Dir(lock)); lock == "" || errors.Is(statErr, fs.ErrNotExist) {
			continue // nobody can be saving into a folder that is not there
		}
		if err := acquire(lock); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.Remove(lock)) }()
	}
	return work()
}

// adoptMode keeps the mode of an existing file. A rename would get past a
// read-only mode or replace a broken link, so both are refused here.
func (s *swap) adoptMode() error {
	info, err := os.Lstat(s.target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return writeError(s.target, errors.New("it is a broken link or a special file"))
	case info.Mode()&0o200 == 0:
		return writeError(s.target, errors.New("the file is read-only"))
	}
	s.mode = info.Mode().Perm()
	return nil
}

// commit carries out every swap or, on a failure, none.
func commit(swaps []swap) error {
	done, err := land(swaps)
	if err == nil {
		return nil
	}
	var back []swap
	for _, s := range slices.Backward(swaps[:done]) {
		back = append(back, swap{target: s.target, mode: s.mode, from: s.to, to: s.from})
	}
	if _, backErr := land(back); backErr != nil {
		return errors.Join(err, errHalfWritten, backErr)
	}
	return err
}

var errHalfWritten = errors.New("some files could not be put back; run `dsh-vision undo`")

// land stages all files before it renames any, so that a full disk stops it
// with nothing changed. It returns how many files it did change.
func land(swaps []swap) (done int, err error) {
	staged := make([]string, len(swaps))
	defer func() {
		for _, temp := range staged[done:] {
			_ = os.Remove(temp)
		}
	}()
	for i, s := range swaps {
		sweepStaged(s.target)
		if !s.to.absent {
			if staged[i], err = stage(s.target, s.to.data, s.mode); err != nil {
				return 0, err
			}
		}
	}
	for i, s := range swaps {
		if s.to.absent {
			err = os.Remove(s.target)
		} else {
			err = rename(staged[i], s.target)
		}
		if err != nil {
			return done, err
		}
		done++
		if now, err := readContent(s.target); err != nil || !now.equal(s.to) {
			return done, errors.Join(writeError(s.target, errors.New("it reads back differently")), err)
		}
	}
	return done, nil
}

// pruneFolders removes the folders that deleting files left empty.
func pruneFolders(swaps []swap) {
	for _, s := range swaps {
		for dir := filepath.Dir(s.target); s.to.absent && os.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
	}
}
