package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/dsh-vision/dsh-vision/patch"
)

var kills = flag.Int("kills", 25, "how often to kill fix --write")

const undeclaredPatch = `- id: llm-pi-ai
  config:
    providers:
      gateway:
        api: openai-completions
        baseURL: http://127.0.0.1:9/v1
        models:
          - id: gpt-4o
`

const declaredPatch = undeclaredPatch + "            input: [text, image]\n"

// crowdedHome has several profiles, so that one write spans several files and locks.
type crowdedHome struct {
	*testing.T
	dir     string
	patches []string
}

func newCrowdedHome(t *testing.T) crowdedHome {
	h := crowdedHome{T: t, dir: t.TempDir()}
	for _, profile := range []string{"web", "headless", "sdk", "acp"} {
		path := filepath.Join(h.dir, "profiles", profile, "cordis.patch.yml")
		if err := patch.WriteFile(path, []byte(undeclaredPatch)); err != nil {
			t.Fatal(err)
		}
		h.patches = append(h.patches, path)
	}
	return h
}

func (h crowdedHome) command(args ...string) *exec.Cmd {
	return exec.Command("dsh-vision", append(args, "--home", h.dir, "--dsh-version", "0.2.0-rc.2")...)
}

func (h crowdedHome) run(args ...string) error {
	if output, err := h.command(args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%v: %w\n%s", args, err, output)
	}
	return nil
}

// declared counts the new files, and fails on one that is neither old nor new.
func (h crowdedHome) declared() (count int) {
	for _, path := range h.patches {
		switch data, err := os.ReadFile(path); string(data) {
		case declaredPatch:
			count++
		case undeclaredPatch:
		default:
			h.Fatalf("%s is torn (%v):\n%s", path, err, data)
		}
	}
	return count
}

func (h crowdedHome) undoAll() {
	for h.declared() > 0 {
		if err := h.run("undo"); err != nil {
			h.Fatal(err)
		}
	}
}

func TestAKilledWriteLeavesWholeFiles(t *testing.T) {
	t.Parallel()
	h := newCrowdedHome(t)
	start := time.Now()
	if err := h.run("fix", "--write"); err != nil {
		t.Fatal(err)
	}
	whole := time.Since(start) // only to spread the kills over a run
	h.undoAll()

	landed := map[int]int{}
	for range *kills {
		victim := h.command("fix", "--write")
		if err := victim.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(rand.N(whole))
		_, _ = victim.Process.Kill(), victim.Wait() // it may have finished first
		landed[h.declared()]++

		// A lock that was created and never filled is taken over only once it is old.
		locks, _ := filepath.Glob(filepath.Join(h.dir, "profiles", "*", "*.lock*"))
		for _, lock := range locks {
			_ = os.Chtimes(lock, time.Time{}, start.Add(-time.Minute))
		}
		if rand.N(2) == 0 {
			if err := h.run("fix", "--write"); err != nil || h.declared() != len(h.patches) {
				t.Fatalf("the next run left %d files declared: %v", h.declared(), err)
			}
		}
		h.undoAll()
	}
	t.Logf("kills by how many files had landed: %v", landed)
}

func TestConcurrentWritesLandOnce(t *testing.T) {
	t.Parallel()
	h := newCrowdedHome(t)
	var runs errgroup.Group
	for range 8 {
		runs.Go(func() error { return h.run("fix", "--write") })
	}
	if err := runs.Wait(); err != nil || h.declared() != len(h.patches) {
		t.Fatalf("%d files declared: %v", h.declared(), err)
	}
	if err := h.run("undo"); err != nil || h.declared() != 0 {
		t.Fatalf("one undo left %d files declared: %v", h.declared(), err)
	}
	if err := h.run("undo"); err == nil || !strings.Contains(err.Error(), "no write to undo") {
		t.Errorf("a second undo gives %v", err)
	}
}
