package patch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

type workspace struct {
	*testing.T
	dir string
	Journal
}

func newWorkspace(t *testing.T, files map[string]string) workspace {
	w := workspace{T: t, dir: t.TempDir(), Journal: Journal{Dir: filepath.Join(t.TempDir(), "backups")}}
	for name, text := range files {
		w.put(name, text)
	}
	return w
}

func (w workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w workspace) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w workspace) put(name, text string) { w.check(os.WriteFile(w.path(name), []byte(text), 0o644)) }

// plan gives each named file a new content, under a lock beside it.
func (w workspace) plan(text string, names ...string) *Plan {
	plan := &Plan{}
	for _, name := range names {
		f, err := ReadOptional(w.path(name))
		w.check(err)
		f.Lock = f.Path + ".lock"
		plan.Put(f, []byte(text))
	}
	return plan
}

func (w workspace) write(plan *Plan) *Backup {
	w.Helper()
	backup, err := w.Write(plan, "test")
	w.check(err)
	return backup
}

// expect compares everything in the folder, so a stray lock or temporary file fails too.
func (w workspace) expect(want string) {
	w.Helper()
	var got []string
	w.check(filepath.WalkDir(w.dir, func(path string, _ fs.DirEntry, err error) error {
		if name, _ := filepath.Rel(w.dir, path); err == nil && name != "." {
			data, _ := os.ReadFile(path)
			got = append(got, filepath.ToSlash(name)+"="+string(data))
		}
		return err
	}))
	if joined := strings.Join(got, " "); joined != want {
		w.Errorf("the folder holds %q, want %q", joined, want)
	}
}

func TestUndoWalksBackAcrossFiles(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a": "a0", "gone": "g0"})
	w.write(w.plan("1", "a", "sub/new"))
	second := w.plan("2", "a")
	gone, err := Read(w.path("gone"))
	w.check(err)
	second.Remove(gone)
	w.write(second)
	w.expect("a=2 sub= sub/new=1")

	for _, want := range []string{"a=1 gone=g0 sub= sub/new=1", "a=a0 gone=g0"} {
		_, _, err := w.Undo(nil)
		w.check(err)
		w.expect(want)
	}
	if _, _, err := w.Undo(nil); !errors.Is(err, ErrNothingToUndo) {
		t.Errorf("a third undo gives %v", err)
	}
}

func TestUndoInACopyRestoresTheCopy(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a": "a0"})
	w.Journal = Journal{Dir: w.path("backups"), Root: w.dir}
	w.write(w.plan("1", "a"))
	moved := newWorkspace(t, nil)
	w.check(os.CopyFS(moved.dir, os.DirFS(w.dir)))

	_, _, err := Journal{Dir: moved.path("backups"), Root: moved.dir}.Undo(nil)
	w.check(errors.Join(err, os.RemoveAll(w.Dir), os.RemoveAll(moved.path("backups"))))
	w.expect("a=1")
	moved.expect("a=a0")
}

func TestUndoRefusesAfterAnEdit(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a": "a0", "b": "b0"})
	w.write(w.plan("1", "a", "b"))
	w.put("a", "edited")
	if _, _, err := w.Undo(nil); !isError[*ChangedError](err) {
		t.Errorf("Undo gives %v", err)
	}
	w.expect("a=edited b=1")
}

func TestUndoFinishesAKilledWrite(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a": "a0", "b": "b0"})
	w.write(w.plan("1", "a", "b"))
	w.put("b", "b0") // as if the second rename had never happened
	w.check(os.MkdirAll(w.folder(9), privateDir))
	_, restored, err := w.Undo(nil)
	w.check(err)
	if len(restored) != 1 {
		t.Errorf("restored %v", restored)
	}
	w.expect("a=a0 b=b0")
}

func TestUndoRefusesADamagedOrNewerBackup(t *testing.T) {
	for name, damage := range map[string][2]string{"altered": {"1-a.bak", "junk"}, "format version 2": {manifestName, `{"version": 2}`}} {
		w := newWorkspace(t, map[string]string{"a": "a0"})
		backup := w.write(w.plan("1", "a"))
		w.check(os.WriteFile(filepath.Join(backup.Dir, damage[0]), []byte(damage[1]), privateFile))
		if _, _, err := w.Undo(nil); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("Undo gives %v, want %q", err, name)
		}
		w.expect("a=1")
	}
}

// The manifest is spelt out, so that a change to the format cannot pass unseen.
func TestUndoReadsFormatVersion1(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a": "new"})
	w.check(WriteFile(filepath.Join(w.folder(1), "1-a.bak"), []byte("old")))
	w.check(WriteFile(filepath.Join(w.folder(1), "manifest.json"), fmt.Appendf(nil, `{
  "version": 1, "command": "dsh-vision fix --write", "time": "2027-01-04T10:00:00Z",
  "files": [{"path": %q, "lock": %q, "mode": 420, "copy": "1-a.bak",
    "before": "cba06b5736faf67e54b07b561eae94395e774c517a7d910a54369e1263ccfbd4",
    "after": "11507a0e2f5e69d5dfa40a62a1bd7b6ee57e6bcd85c67c9b8431b36fff21c437"}]}`, w.path("a"), w.path("a.lock"))))
	_, _, err := w.Undo(nil)
	w.check(err)
	w.expect("a=old")
}

func TestWriteRefusesAFileThatChangedSinceItWasRead(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a": "a0", "b": "b0"})
	plan := w.plan("1", "a", "b")
	w.put("b", "b1")
	if _, err := w.Write(plan, "test"); !isError[*ChangedError](err) {
		t.Errorf("Write gives %v", err)
	}
	w.expect("a=a0 b=b1")
}

func TestWriteRefusesAReadOnlyFile(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a": "a0", "b": "b0"})
	w.check(os.Chmod(w.path("b"), 0o444))
	if _, err := w.Write(w.plan("1", "a", "b"), "test"); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("Write gives %v", err)
	}
	w.expect("a=a0 b=b0")
}

func TestAFailureMidwayPutsFilesBack(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a": "a0"})
	w.check(os.MkdirAll(w.path("folder/inside"), privateDir))
	err := commit([]swap{
		{target: w.path("a"), mode: 0o644, from: content{data: []byte("a0")}, to: content{data: []byte("1")}},
		{target: w.path("folder"), mode: 0o644, to: content{data: []byte("1")}}, // staging works, and the rename cannot
	})
	if err == nil || errors.Is(err, errHalfWritten) {
		t.Errorf("commit gives %v", err)
	}
	w.expect("a=a0 folder= folder/inside=")
}

func TestWriteKeepsLinkAndModeAndBacksUpPrivately(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("modes and symlinks are not available to every Windows user")
	}
	w := newWorkspace(t, map[string]string{"real": "old"})
	w.check(errors.Join(os.Chmod(w.path("real"), 0o640), os.Symlink("real", w.path("link"))))
	backup := w.write(w.plan("new", "link"))
	w.expect("link=new real=new")
	for path, want := range map[string]fs.FileMode{w.path("real"): 0o640, filepath.Join(backup.Dir, backup.Files[0].Copy): 0o600} {
		if info, err := os.Lstat(path); err != nil || info.Mode() != want {
			t.Errorf("%s: %v, %v", path, info.Mode(), err)
		}
	}
	if _, err := os.Readlink(w.path("link")); err != nil {
		t.Error(err)
	}
}

func TestAHeldLockStopsTheWrite(t *testing.T) {
	t.Parallel()
	holder := fmt.Sprintf("%d\n", os.Getpid())
	w := newWorkspace(t, map[string]string{"a": "a0", "a.lock": holder})
	if _, err := w.Write(w.plan("1", "a"), "test"); !isError[*LockedError](err) {
		t.Errorf("Write gives %v", err)
	}
	w.expect("a=a0 a.lock=" + holder)
}

func TestLeftoversOfAKilledRunDoNotBlock(t *testing.T) {
	dead := exec.Command(os.Args[0], "-test.run=^$")
	if err := dead.Run(); err != nil {
		t.Fatal(err)
	}
	w := newWorkspace(t, map[string]string{
		"a": "a0", "a.lock": fmt.Sprintf("%d\n", dead.Process.Pid), ".a.dsh-vision-123": "staged",
		"b": "b0", "b.lock": "",
	})
	w.check(os.Chtimes(w.path("b.lock"), time.Time{}, time.Now().Add(-time.Minute)))
	w.write(w.plan("1", "a", "b"))
	w.expect("a=1 b=1")
}

func TestRunsWithOnePlanWriteItOnce(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a": "a0"})
	plans := make([]*Plan, 6)
	for i := range plans {
		plans[i] = w.plan("1", "a")
	}
	var runs errgroup.Group
	for _, plan := range plans {
		runs.Go(func() error { _, err := w.Write(plan, "test"); return err })
	}
	w.check(runs.Wait())
	_, _, err := w.Undo(nil)
	w.check(err)
	w.expect("a=a0")
}

func TestOldBackupsAreDropped(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a": "a0"})
	for i := range keptBackups + 2 {
		w.write(w.plan(fmt.Sprint(i), "a"))
	}
	w.check(w.exclusively(func(numbers []int) error {
		if len(numbers) != keptBackups || slices.Min(numbers) != 3 {
			t.Errorf("kept %v", numbers)
		}
		return nil
	}))
}

func TestReadRefusesAHugeFile(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a": ""})
	w.check(os.Truncate(w.path("a"), 100<<20))
	if _, err := Read(w.path("a")); !errors.Is(err, ErrTooLarge) {
		t.Errorf("Read gives %v", err)
	}
}

func isError[T error](err error) bool {
	_, ok := errors.AsType[T](err)
	return ok
}
