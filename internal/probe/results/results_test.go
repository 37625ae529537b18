package results

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func save(t *testing.T, home string, key Key, result Result) {
	t.Helper()
	if err := Save(home, key, result); err != nil {
		t.Error(err)
	}
}

func load(t *testing.T, home string) *Store {
	t.Helper()
	store, err := Load(home)
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func TestLookupNeedsTheSameEndpointAndModel(t *testing.T) {
	home := t.TempDir()
	want := Result{Outcome: Sees, WebP: Refuses, Reason: "it read it", Date: time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)}
	save(t, home, Key{"chat", "https://a.example/v1", "m"}, want)
	store := load(t, home)
	for key, same := range map[Key]bool{
		{"chat", "https://A.example:443/v1/", "m"}: true,
		{"chat", "https://a.example/v2", "m"}:      false,
		{"chat", "https://a.example/v1?d=2", "m"}:  false,
		{"chat", "https://b.example/v1", "m"}:      false,
		{"chat", "https://a.example/v1", "M"}:      false,
		{"other", "https://a.example/v1", "m"}:     false,
		{"chat", "", "m"}:                          false,
	} {
		if got, ok := store.Lookup(key); ok != same || ok && got != want {
			t.Errorf("%v: got %+v, %v", key, got, ok)
		}
	}
}

func TestUnknownChangesNothing(t *testing.T) {
	home, key := t.TempDir(), Key{"chat", "https://a.example", "m"}
	save(t, home, key, Result{Outcome: Sees, WebP: Refuses})
	save(t, home, key, Result{Outcome: Unknown})
	save(t, home, key, Result{Outcome: Sees, WebP: Unknown})
	if got, _ := load(t, home).Lookup(key); got.Outcome != Sees || !got.RejectsWebP() {
		t.Errorf("got %+v", got)
	}
}

func TestFilesHoldNoSecret(t *testing.T) {
	home := t.TempDir()
	save(t, home, Key{"chat", "https://secret:secret@a.example/secret/v1?key=secret", "m"}, Result{Outcome: Blind})
	files, _ := filepath.Glob(filepath.Join(Dir(home), "*"))
	if data, err := os.ReadFile(files[0]); err != nil || strings.Contains(string(data), "secret") {
		t.Errorf("got %s, %v", data, err)
	}
}

func TestConcurrentSavesAllLand(t *testing.T) {
	const models = 8
	home := t.TempDir()
	key := func(i int) Key { return Key{"chat", "https://a.example", fmt.Sprint(i % models)} }
	var saving sync.WaitGroup
	for i := range 3 * models {
		saving.Go(func() { save(t, home, key(i), Result{Outcome: Sees}) })
	}
	saving.Wait()
	store := load(t, home)
	for i := range models {
		if _, ok := store.Lookup(key(i)); !ok {
			t.Errorf("%v was lost", key(i))
		}
	}
}

func TestUnreadableResultsAreNamedAndLeftOut(t *testing.T) {
	for content, want := range map[string]string{
		`{"version": 2, "outcome": "sees"}`:  "newer",
		`{"version": 1, "outcome": "maybe"}`: "damaged",
		`{"version": 1, "outc`:               "damaged",
	} {
		home, good, bad := t.TempDir(), Key{"chat", "https://a.example", "good"}, Key{"chat", "https://a.example", "bad"}
		save(t, home, good, Result{Outcome: Sees})
		name, _, _ := bad.file()
		if err := os.WriteFile(filepath.Join(Dir(home), name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		store, err := Load(home)
		_, hasGood := store.Lookup(good)
		_, hasBad := store.Lookup(bad)
		if !hasGood || hasBad || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: good %v, bad %v, error %v", content, hasGood, hasBad, err)
		}
	}
}
