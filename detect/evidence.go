package detect

import (
	"cmp"
	"slices"
	"time"

	"github.com/dsh-vision/dsh-vision/detect/catalog"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/probe/results"
)

// Sight says whether a model sees images.
type Sight string

// Yes alone lets fix declare a model that the user did not name.
const (
	Yes     Sight = "yes"
	No      Sight = "no"
	Unknown Sight = "unknown"
)

// Source is where evidence comes from.
type Source string

// The sources, strongest first. A name is only ever a hint.
const (
	FromProbe   Source = "probe"
	FromCatalog Source = "catalog"
	FromName    Source = "name"
)

// Evidence is what is known of a model's sight, and why.
type Evidence struct {
	Sees   Sight
	Source Source // "" if nothing is known
	Reason string
	// Refused means that the endpoint itself turned an image down.
	Refused bool
	// RejectsWebP marks a model that sees, behind a server that takes no WebP.
	RejectsWebP bool
}

// Weigh takes a probe of this very endpoint first, then what dsh ships for this
// route, then what public tables say of the id.
func (d *Doctor) Weigh(home *dsh.Home, m *dsh.Model) Evidence {
	if probed, ok := d.Probes.Lookup(results.Key{API: m.API, BaseURL: m.BaseURL, Model: m.ID}); ok {
		return probeEvidence(probed)
	}
	shipper := "pi-ai's catalog"
	if m.Route.Adapter != dsh.PiAI {
		shipper = "dsh's built-in list"
	}
	if slices.Contains(m.Shipped, dsh.Image) {
		return Evidence{Sees: Yes, Source: FromCatalog, Reason: shipper + " gives it image input on this route"}
	}
	general := d.weighID(home, m.ID)
	switch {
	case m.Shipped == nil:
		return general
	case general.Sees == Yes:
		return Evidence{Sees: Unknown, Source: FromCatalog, Reason: shipper + " has it as text-only on this route, although it sees elsewhere"}
	}
	return Evidence{Sees: No, Source: FromCatalog, Reason: shipper + " has it as text-only on this route"}
}

func probeEvidence(probed results.Result) Evidence {
	when := "a probe on " + probed.Date.UTC().Format(time.DateOnly)
	switch {
	case probed.RejectsWebP():
		return Evidence{Sees: Unknown, Source: FromProbe, RejectsWebP: true, Reason: when + " showed that it sees PNG, and that its server fails on WebP"}
	case probed.Outcome == results.Sees:
		return Evidence{Sees: Yes, Source: FromProbe, Reason: when + " showed that it sees"}
	case probed.Outcome == results.Refuses:
		return Evidence{Sees: No, Source: FromProbe, Refused: true, Reason: "the endpoint refused the image of " + when}
	}
	return Evidence{Sees: No, Source: FromProbe, Reason: "it accepted the image of " + when + " and did not see it"}
}

func (d *Doctor) weighID(home *dsh.Home, id string) Evidence {
	match, known := d.matches[id]
	if !known {
		if d.matches == nil {
			d.matches = map[string]catalog.Match{}
		}
		match = catalog.Lookup(id, home.Providers)
		d.matches[id] = match
	}
	evidence := Evidence{Sees: Unknown, Reason: match.Reason}
	switch {
	case match.Verdict == catalog.Sees:
		evidence.Sees, evidence.Source = Yes, FromCatalog
	case match.Verdict == catalog.TextOnly:
		evidence.Sees, evidence.Source = No, FromCatalog
	case match.LooksLikeVision:
		evidence.Source = FromName
	}
	return evidence
}

// weighWritten judges an entry that may not be served, and so have no endpoint.
func (e *exam) weighWritten(about subject) Evidence {
	if m := cmp.Or(e.lost[about], e.served[about]); m != nil {
		return e.Weigh(e.home, m)
	}
	return e.weighID(e.home, about.id)
}
