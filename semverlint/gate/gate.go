// Package gate predicts dsh's version gate, which refuses to install or load a
// plugin whose package.json does not admit the running release.
package gate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/dsh-vision/dsh-vision/semverlint/npmrange"
)

const (
	// FirstRelease is the first dsh that has a gate.
	FirstRelease = "0.1.7-rc.1"
	// LastPeersOnlyRelease is the last dsh that ignores engines.dsh.
	LastPeersOnlyRelease = "0.2.1-alpha.3"
	// EngineField is the Requirement.Name of a manifest's engines.dsh.
	EngineField = "engines.dsh"
)

// Basis is the part of a manifest that a release's gate reads.
type Basis string

// The gate reads one of these, never both.
const (
	NoGate Basis = "none"
	Peers  Basis = "peers"
	Engine Basis = "engines"
)

// BasisFor returns what release reads in a manifest with or without engines.dsh.
func BasisFor(release *semver.Version, hasEngine bool) Basis {
	switch {
	case release.LessThan(boundary(FirstRelease)):
		return NoGate
	case hasEngine && release.GreaterThan(boundary(LastPeersOnlyRelease)):
		return Engine
	}
	return Peers
}

func boundary(release string) *semver.Version {
	v, _ := semver.StrictNewVersion(release) // a constant of this package
	return v
}

// IsDshPackage reports whether name is released with dsh, under dsh's version.
func IsDshPackage(name string) bool {
	return name == "@deepseek-ai/dsh" || strings.HasPrefix(name, "@deepseek-ai/dsh-")
}

// FollowsWorkspace reports whether a peer's spec is one that the gate reads as
// "the running release".
func FollowsWorkspace(spec string) bool {
	return spec == "workspace:^" || spec == "workspace:~" || spec == "workspace:*"
}

// Requirement is a range that a manifest declares.
type Requirement struct {
	// Name is a peer's package name, or EngineField.
	Name  string
	Range string
}

// Verdict is what the gate does with one plugin.
type Verdict struct {
	// Skipped means that dsh drops the bundle or disables the row.
	Skipped bool
	// Exempted means that only compatibility.json lets the plugin load.
	Exempted bool
	Basis    Basis
	// Unmet lists, by name, the requirements that miss the release.
	Unmet []Requirement
	// Reason is a clause that says what is unmet or malformed; otherwise empty.
	Reason string
}

// Check returns what dsh at dshVersion does with the plugin. A dshVersion that is
// not a version, such as "" for an unknown release, skips nothing.
func Check(m Manifest, dshVersion string, exemptions Exemptions) Verdict {
	release, err := semver.StrictNewVersion(dshVersion)
	if err != nil {
		return Verdict{Basis: NoGate}
	}
	verdict := Verdict{Basis: BasisFor(release, m.Engine != nil || m.engineFault != "")}
	fault := ""
	switch verdict.Basis {
	case NoGate:
	case Engine:
		fault = m.engineFault
		if m.Engine != nil && !satisfies(release, *m.Engine) {
			verdict.Unmet = []Requirement{{EngineField, *m.Engine}}
		}
	case Peers:
		fault = m.peersFault
		verdict.Unmet = unmetPeers(m.Peers, release)
	}
	switch {
	case fault != "":
		return Verdict{Skipped: true, Basis: verdict.Basis, Reason: fault}
	case len(verdict.Unmet) > 0:
		verdict.Exempted = slices.Contains(exemptions[m.ID()], dshVersion)
		verdict.Skipped = !verdict.Exempted
		verdict.Reason = describe(verdict.Unmet, dshVersion)
	}
	return verdict
}

func unmetPeers(peers map[string]string, release *semver.Version) []Requirement {
	var unmet []Requirement
	for _, name := range slices.Sorted(maps.Keys(peers)) {
		if spec := peers[name]; IsDshPackage(name) && !FollowsWorkspace(spec) && !satisfies(release, spec) {
			unmet = append(unmet, Requirement{name, spec})
		}
	}
	return unmet
}

func satisfies(release *semver.Version, spec string) bool {
	r, err := npmrange.Parse(spec)
	return err == nil && !npmrange.Blank(spec) && r.Admits(release, npmrange.IncludePrerelease)
}

func describe(unmet []Requirement, dshVersion string) string {
	reason := fmt.Sprintf("its range for %s, %q, does not admit %s", unmet[0].Name, unmet[0].Range, dshVersion)
	if strings.Contains(unmet[0].Range, "://") { // not quoted, since it may hold a token
		reason = fmt.Sprintf("it gives a URL for %s, not a range", unmet[0].Name)
	}
	if len(unmet) > 1 {
		reason += fmt.Sprintf(" (%d peers miss it in all)", len(unmet))
	}
	return reason
}
