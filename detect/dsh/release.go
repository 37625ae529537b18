package dsh

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Generation is a span of releases that keep their config in the same way.
type Generation int

// The generations, oldest first.
const (
	GenerationA Generation = iota // up to 0.1.1
	GenerationB                   // 0.1.2 to 0.1.6
	GenerationC                   // 0.1.7 to 0.2.1-alpha.2: profile patches replace settings.yaml
	GenerationD                   // later: stored credentials come first, and DeepSeek lists models live
)

// Releases that stand for their kind when a home has no install in reach.
const (
	NewestKnownRelease = "0.2.3-alpha.2"
	assumedCurrent     = "0.2.2-rc.5"
	assumedB           = "0.1.5-rc.2"
	assumedA           = "0.1.0-rc.8"
)

// Source says how the release was told.
type Source string

// The sources, most certain first.
const (
	FromInstall Source = "install"
	FromFlag    Source = "flag"
	Inferred    Source = "inferred"
)

// Release is the dsh whose rules apply.
type Release struct {
	Version    string
	Generation Generation
	Source     Source
	// Clue is what an inferred release was inferred from.
	Clue string

	version *semver.Version
}

func newRelease(version string, source Source) (Release, error) {
	parsed, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v"))
	if err != nil {
		return Release{}, err
	}
	r := Release{Version: parsed.String(), Source: source, version: parsed}
	for _, first := range []string{"0.1.2-0", "0.1.7-0", "0.2.1-alpha.3"} {
		if r.AtLeast(first) {
			r.Generation++
		}
	}
	return r, nil
}

// AtLeast reports whether the release is version or later.
func (r Release) AtLeast(version string) bool { return !r.version.LessThan(mustVersion(version)) }

// IsNewerThanKnown reports whether the newest rules are only a guess for this release.
func (r Release) IsNewerThanKnown() bool {
	return r.version.GreaterThan(mustVersion(NewestKnownRelease))
}

func mustVersion(version string) *semver.Version {
	parsed, err := semver.StrictNewVersion(version)
	if err != nil {
		panic(err)
	}
	return parsed
}

// SettingsAreLive reports whether settings.yaml lies over the patches. Later
// releases import it once, into the profile that starts next.
func (r Release) SettingsAreLive() bool { return r.Generation <= GenerationB }

// DeepSeekTakesImages is false where the DeepSeek adapter hard-codes text.
func (r Release) DeepSeekTakesImages() bool { return r.AtLeast("0.1.0-rc.8") }

// containsFaults reports whether a bad pi-ai route or model is lost alone,
// without the rest of its section.
func (r Release) containsFaults() bool { return r.AtLeast("0.1.5-0") }

// checksHeaders reports whether a header that HTTP cannot carry costs its section.
func (r Release) checksHeaders() bool { return r.AtLeast("0.1.5-0") }

// piAIVersion is the pi-ai that the release depends on, or "" for the newest.
func (r Release) piAIVersion() string {
	switch {
	case r.AtLeast("0.2.1-alpha.2"):
		return ""
	case r.AtLeast("0.2.1-0"):
		return "0.87.1"
	case r.AtLeast("0.1.5-0"):
		return "0.85.1"
	case r.AtLeast("0.1.2-0"):
		return "0.84.2"
	}
	return "0.82.1"
}

// inferRelease guesses from what releases leave in a home. None records its version.
func inferRelease(home string) Release {
	anyProfileHas := func(name string) bool {
		profiles, _ := os.ReadDir(filepath.Join(home, "profiles"))
		for _, profile := range profiles {
			if exists(filepath.Join(home, "profiles", profile.Name(), name)) {
				return true
			}
		}
		return false
	}
	version, clue := assumedCurrent, "the home has no settings.yaml"
	switch {
	case exists(filepath.Join(home, importedName)):
		clue = "the home has a " + importedName
	case anyProfileHas("compatibility.json"):
		clue = "a profile has a compatibility.json"
	case exists(filepath.Join(home, settingsName)):
		version, clue = assumedA, "the home has a settings.yaml"
	case exists(filepath.Join(home, "profiles", "node_modules")):
		version, clue = assumedA, "the home has profiles/node_modules"
	}
	if version == assumedA && (exists(filepath.Join(home, "profiles", "sdk")) || exists(filepath.Join(home, "profiles", "acp"))) {
		version, clue = assumedB, clue+" and an sdk or acp profile"
	}
	r, _ := newRelease(version, Inferred) // the constants parse
	r.Clue = clue
	return r
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
