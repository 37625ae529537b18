package patch

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"
)

// dsh's own timing, so that neither side starves the other.
const (
	firstRetry   = 20 * time.Millisecond
	longestRetry = 200 * time.Millisecond
	lockPatience = 2 * time.Second
)

// LockedError reports a lock that another process kept holding.
type LockedError struct{ Path string }

func (e *LockedError) Error() string {
	return fmt.Sprintf("another process holds %s; try again, or delete that file if nothing is saving", e.Path)
}

// acquire takes a lock by dsh's protocol: a file created exclusively that holds
// the owner's pid. Removing the file releases it.
func acquire(path string) error {
	deadline := time.Now().Add(lockPatience)
	for wait := firstRetry; ; wait = min(2*wait, longestRetry) {
		late := time.Now().After(deadline)
		err := createLock(path)
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		if takeOver(path) {
			continue
		}
		if late {
			return &LockedError{Path: path}
		}
		time.Sleep(wait)
	}
}

func createLock(path string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, privateFile)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(f, "%d\n", os.Getpid())
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// takeOver removes an abandoned lock. It first claims the right to, as dsh does
// from 0.1.7, so that two waiters cannot remove each other's fresh lock.
func takeOver(path string) bool {
	content, ok := abandoned(path)
	if !ok {
		return false
	}
	sum := sha256.Sum256([]byte(content))
	claim := fmt.Sprintf("%s.takeover-%x", path, sum[:8])
	if createLock(claim) != nil {
		_, stale := abandoned(claim)
		return stale && os.Remove(claim) == nil
	}
	defer os.Remove(claim)
	again, ok := abandoned(path)
	return ok && again == content && os.Remove(path) == nil
}

// abandoned reports whether a lock's owner is gone, and the lock's content.
func abandoned(path string) (string, bool) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", false
	}
	if len(data) == 0 {
		// The owner was killed between creating the file and writing its pid.
		info, err := os.Stat(path)
		return "", err == nil && time.Since(info.ModTime()) > 2*lockPatience
	}
	digits, terminated := strings.CutSuffix(string(data), "\n")
	pid, err := strconv.ParseInt(digits, 10, 32)
	return string(data), terminated && err == nil && pid > 0 && !processExists(int(pid))
}
