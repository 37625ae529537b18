package patch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/gofrs/flock"
)

const (
	mutexName       = "mutex"
	keptBackups     = 20
	journalPatience = 10 * time.Second
)

// ErrNothingToUndo reports an empty journal.
var ErrNothingToUndo = errors.New("there is no write to undo")

// Journal writes plans and keeps their backups in numbered folders under Dir.
type Journal struct {
	Dir string
	// Root is the folder that Dir moves with. Paths inside it are stored relative
	// to it, so that undo in a copy of it restores the copy.
	Root string
}

// Write carries out a plan as a whole, after checking under lock that each file
// is still as it was read. The backup is nil if nothing was left to write.
func (j Journal) Write(plan *Plan, command string) (backup *Backup, err error) {
	var swaps []swap
	var locks []string
	for _, c := range plan.Changes() {
		s := swap{target: c.File.Target(), mode: privateFile, from: content{c.File.Data, c.File.Missing}, to: content{c.After(), c.Remove}}
		if c.File.Lock != "" {
			s.lock = filepath.Join(resolve(filepath.Dir(c.File.Lock)), filepath.Base(c.File.Lock))
		}
		if len(s.to.data) > MaxFileBytes {
			return nil, writeError(s.target, ErrTooLarge)
		}
		swaps, locks = append(swaps, s), append(locks, s.lock)
	}
	if len(swaps) == 0 {
		return nil, nil
	}
	err = j.exclusively(func(numbers []int) error {
		err := withLocks(locks, func() error {
			pending, err := stillPending(swaps)
			if err != nil || len(pending) == 0 {
				return err
			}
			backup, err = j.backUpAndCommit(numbers, command, pending)
			return err
		})
		if err == nil {
			pruneFolders(swaps)
		}
		return err
	})
	return backup, err
}

// stillPending drops the swaps that another run has made meanwhile, and fails
// on any other change.
func stillPending(swaps []swap) ([]swap, error) {
	var pending []swap
	for _, s := range swaps {
		now, err := readContent(s.target)
		switch {
		case err != nil:
			return nil, err
		case now.equal(s.to):
			continue
		case !now.equal(s.from):
			return nil, fmt.Errorf("%w; run the command again", &ChangedError{Path: s.target, Since: "it was read"})
		}
		if err := s.adoptMode(); err != nil {
			return nil, err
		}
		pending = append(pending, s)
	}
	return pending, nil
}

func (j Journal) backUpAndCommit(numbers []int, command string, swaps []swap) (*Backup, error) {
	dir := j.folder(slices.Max(append(numbers, 0)) + 1)
	backup, err := saveBackup(dir, command, swaps, j.stored)
	if err == nil {
		err = commit(swaps)
	}
	if errors.Is(err, errHalfWritten) {
		return nil, err
	}
	if err != nil {
		return nil, errors.Join(err, discardBackup(dir))
	}
	for _, old := range numbers[:max(0, len(numbers)+1-keptBackups)] {
		_ = discardBackup(j.folder(old)) // the next write tries again
	}
	return backup, nil
}

// Undo takes back the last write, or refuses if one of its files has changed
// since or if veto, which may be nil, objects. It returns that write's record and
// the paths it had to restore.
func (j Journal) Undo(veto func(*Backup) error) (backup *Backup, restored []string, err error) {
	if _, err := os.Stat(j.Dir); errors.Is(err, fs.ErrNotExist) {
		return nil, nil, ErrNothingToUndo
	}
	err = j.exclusively(func(numbers []int) error {
		for _, number := range slices.Backward(numbers) {
			if backup, err = loadBackup(j.folder(number)); errors.Is(err, fs.ErrNotExist) {
				continue // a write that was killed before it touched anything
			} else if err != nil {
				return err
			}
			for i, file := range backup.Files {
				backup.Files[i].Path, backup.Files[i].Lock = j.located(file.Path), j.located(file.Lock)
			}
			if veto != nil {
				if err := veto(backup); err != nil {
					return err
				}
			}
			if restored, err = backup.restore(); err != nil {
				return err
			}
			return discardBackup(backup.Dir)
		}
		return ErrNothingToUndo
	})
	return backup, restored, err
}

func (b *Backup) restore() (restored []string, err error) {
	var locks []string
	for _, file := range b.Files {
		locks = append(locks, file.Lock)
	}
	var swaps []swap
	err = withLocks(locks, func() error {
		for _, file := range slices.Backward(b.Files) {
			s := swap{target: file.Path, mode: file.Mode}
			if s.from, err = readContent(file.Path); err != nil {
				return err
			}
			if s.from.digest() == file.Before {
				continue // the write was killed before it reached this file
			}
			if s.from.digest() != file.After {
				return fmt.Errorf("%w; its earlier content is in %s", &ChangedError{Path: file.Path, Since: "`" + b.Command + "` wrote it"}, b.Dir)
			}
			if s.to, err = b.original(file); err != nil {
				return err
			}
			if err := s.adoptMode(); err != nil {
				return err
			}
			swaps, restored = append(swaps, s), append(restored, file.Path)
		}
		return commit(swaps)
	})
	if err != nil {
		return nil, err
	}
	pruneFolders(swaps)
	slices.Reverse(restored)
	return restored, nil
}

// Forget drops the backups that the given commands made, and the journal's
// folder if it holds no other.
func (j Journal) Forget(commands ...string) error {
	others := false
	err := j.exclusively(func(numbers []int) error {
		for _, number := range numbers {
			if backup, err := loadBackup(j.folder(number)); err != nil || !slices.Contains(commands, backup.Command) {
				others = true
			} else if err := discardBackup(backup.Dir); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && !others {
		// Each of the folders stays, rightly, if something else is in it.
		for _, path := range []string{filepath.Join(j.Dir, mutexName), j.Dir, filepath.Dir(j.Dir)} {
			_ = os.Remove(path)
		}
	}
	return err
}

// exclusively runs work as the journal's only user, with the backups' numbers in
// order. The system releases this lock when a process dies.
func (j Journal) exclusively(work func(numbers []int) error) error {
	if err := makeFolders(j.Dir); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(j.Dir, mutexName))
	ctx, cancel := context.WithTimeout(context.Background(), journalPatience)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, firstRetry); errors.Is(err, context.DeadlineExceeded) {
		return &LockedError{Path: lock.Path()}
	} else if err != nil {
		return err
	}
	defer lock.Close()
	if err := inheritOwner(lock.Path()); err != nil {
		return err
	}

	entries, err := os.ReadDir(j.Dir)
	if err != nil {
		return err
	}
	var numbers []int
	for _, entry := range entries {
		if number, err := strconv.Atoi(entry.Name()); err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return work(numbers)
}

func (j Journal) stored(path string) string {
	if inside, err := filepath.Rel(resolve(j.Root), path); j.Root != "" && err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return path
}

func (j Journal) located(stored string) string {
	if stored == "" || filepath.IsAbs(stored) {
		return stored
	}
	return filepath.Join(resolve(j.Root), stored)
}

func (j Journal) folder(number int) string { return filepath.Join(j.Dir, fmt.Sprintf("%06d", number)) }
