// Package results keeps what probes found, in the dsh home, so that doctor and
// fix can use it offline.
//
// Each result is a file of its own that is replaced atomically, so concurrent
// runs need no lock and cannot lose each other's work. A base URL can hold a key
// in any part but its origin, so only the origin and a digest are stored.
package results

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/baseurl"
	"github.com/dsh-vision/dsh-vision/patch"
)

const formatVersion = 1

// Outcome is what an endpoint did with an image.
type Outcome string

// The outcomes of a probe.
const (
	Sees    Outcome = "sees"
	Refuses Outcome = "refuses"
	Blind   Outcome = "blind"   // it accepts the image and does not see it
	Unknown Outcome = "unknown" // the probe could not tell
)

func (o Outcome) conclusive() bool { return o == Sees || o == Refuses || o == Blind }

// Key names what was probed. The protocol is part of it, since a gateway may pass
// images on in one and drop them in another.
type Key struct {
	API     string // as dsh names it, such as openai-completions
	BaseURL string
	Model   string
}

// Result is what a probe found.
type Result struct {
	Outcome Outcome `json:"outcome"`
	// WebP is the outcome for that format. It is tried only on a model that sees.
	WebP Outcome `json:"webp,omitempty"`
	// Reason is one line. It may quote the server, so it is not safe for a terminal.
	Reason string    `json:"reason"`
	Date   time.Time `json:"date"`
}

// RejectsWebP reports whether a WebP image fails on a model that sees others.
func (r Result) RejectsWebP() bool { return r.WebP == Refuses }

// record is the content of a file. Origin and Model are there for people.
type record struct {
	Version int    `json:"version"`
	Origin  string `json:"origin"`
	Model   string `json:"model"`
	Result
}

// Store is the results of a dsh home as they were when loaded. A nil Store is empty.
type Store struct {
	byFile map[string]Result
}

// Dir returns the directory that holds home's results.
func Dir(home string) string { return filepath.Join(home, dsh.StateDir, "probes") }

// Load reads home's results. The Store is usable even with an error, which names
// the files that were left out.
func Load(home string) (*Store, error) {
	store := &Store{byFile: map[string]Result{}}
	entries, err := os.ReadDir(Dir(home))
	if errors.Is(err, fs.ErrNotExist) {
		return store, nil
	}
	problems := []error{err}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		result, err := read(filepath.Join(Dir(home), entry.Name()))
		if err != nil {
			problems = append(problems, err)
			continue
		}
		store.byFile[entry.Name()] = result
	}
	return store, errors.Join(problems...)
}

// Lookup returns the saved result for key. Its outcome is never Unknown.
func (s *Store) Lookup(key Key) (Result, bool) {
	if s == nil || len(s.byFile) == 0 {
		return Result{}, false
	}
	name, _, err := key.file()
	result, ok := s.byFile[name]
	return result, ok && err == nil
}

// Save records result in home. What is unknown changes nothing.
func Save(home string, key Key, result Result) error {
	if !result.Outcome.conclusive() {
		return nil
	}
	name, origin, err := key.file()
	if err != nil {
		return err
	}
	path := filepath.Join(Dir(home), name)
	if result.WebP == Unknown {
		if earlier, err := read(path); err == nil && earlier.WebP.conclusive() {
			result.WebP = earlier.WebP
		}
	}
	result.Date = result.Date.UTC().Truncate(time.Second)
	data, err := json.MarshalIndent(record{formatVersion, origin, key.Model, result}, "", "  ")
	if err != nil {
		return err
	}
	return patch.WriteFile(path, append(data, '\n'))
}

func read(path string) (Result, error) {
	file, err := patch.Read(path)
	if err != nil {
		return Result{}, err
	}
	var r record
	err = json.Unmarshal(file.Data, &r)
	switch {
	case r.Version > formatVersion:
		return Result{}, fmt.Errorf("%s: a newer dsh-vision saved this probe result; upgrade, or probe again", path)
	case err != nil || r.Version != formatVersion || !r.Outcome.conclusive():
		return Result{}, fmt.Errorf("%s: this probe result is damaged; delete it, or probe again", path)
	}
	return r.Result, nil
}

// file returns the name of the file for k, and the origin of its endpoint.
func (k Key) file() (name, origin string, err error) {
	u, err := baseurl.Parse(k.BaseURL)
	if err != nil {
		return "", "", err
	}
	endpoint := strings.TrimRight(baseurl.Public(u), "/")
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", k.API, endpoint, u.RawQuery, k.Model))
	return hex.EncodeToString(digest[:16]) + ".json", baseurl.Origin(u), nil
}
