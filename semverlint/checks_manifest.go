package semverlint

import (
	"fmt"

	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/semverlint/gate"
)

// The codes of findings about a manifest as a whole.
const (
	CodeManifestInvalid = "manifest-invalid"
	CodeHostDependency  = "host-in-dependencies"
	CodeDisjointPeers   = "peers-disjoint"
)

func unreadableManifest(at patch.Span, reason string) diag.Finding {
	return diag.Finding{
		Code: CodeManifestInvalid, Severity: diag.Error, Span: at,
		Message: "npm and dsh cannot read this manifest: " + reason,
	}
}

// checkHostCopies finds the host's packages among those that a plugin installs.
func checkHostCopies(m manifest) []diag.Finding {
	var findings []diag.Finding
	for _, d := range m.declarations {
		if d.section == Dependencies || d.section == OptionalDependencies {
			findings = append(findings, diag.Finding{
				Code: CodeHostDependency, Severity: diag.Error, Span: d.KeySpan,
				Message: "installing this plugin brings in a second copy of " + d.Key,
				Label:   "dsh supplies this package",
				Help:    "move it to peerDependencies, and to devDependencies if the build needs it",
			})
		}
	}
	return findings
}

// checkFieldTypes finds the malformed fields that fail the gate even though they
// say nothing about dsh.
func checkFieldTypes(m manifest) []diag.Finding {
	var findings []diag.Finding
	report := func(at patch.Span, message string) {
		findings = append(findings, diag.Finding{Code: CodeManifestInvalid, Severity: diag.Error, Span: at, Message: message})
	}
	if engines := m.fields[string(Engines)]; engines.Exists() && !engines.IsObject() {
		report(engines.Span(), engineSkipped+": engines is not an object")
	}
	peers := m.fields[string(PeerDependencies)]
	if peers.Exists() && !peers.IsObject() {
		report(peers.Span(), peersSkipped+": peerDependencies is not an object")
	}
	for _, peer := range effectiveMembers(peers) {
		if !peer.Value.IsString() && !PeerDependencies.checks(peer.Key) {
			report(peer.Value.Span(), peersSkipped+": the range of a peer is not a string")
		}
	}
	return findings
}

// checkSharedRelease finds the first dsh peer that has no release in common with
// those before it. dsh's packages are released together, under one version.
func checkSharedRelease(ranges []Range) []diag.Finding {
	var first *Range
	var byNPM, byGate Versions
	for i, r := range ranges {
		if r.Section != PeerDependencies || !gate.IsDshPackage(r.Name) || r.Kind != KindRange || len(r.NPM) == 0 {
			continue
		}
		if first == nil {
			first, byNPM, byGate = &ranges[i], r.NPM, r.Gate
			continue
		}
		if byNPM, byGate = byNPM.filter(r.NPM.has), byGate.filter(r.Gate.has); len(byNPM) > 0 {
			continue
		}
		finding := diag.Finding{
			Code: CodeDisjointPeers, Severity: diag.Warning, Span: r.Span,
			Message: "no dsh release satisfies all of this package's dsh peers",
			Label:   "shares no release with the peers above",
			Notes:   []diag.Note{{Text: fmt.Sprintf("the first of them is %s", first.Name), Span: first.Span}},
			Help:    "give every dsh peer the same range",
		}
		if len(byGate) > 0 {
			finding.Message += " under npm's rule (ERESOLVE)"
		}
		return []diag.Finding{finding}
	}
	return nil
}
