package catalog

import (
	_ "embed"
	"strings"

	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/modelid"
	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/tally"
)

// Verdict says whether a model takes images.
type Verdict int

// Only Sees is evidence enough to declare image input.
const (
	Unknown Verdict = iota
	Sees
	TextOnly
)

func (v Verdict) String() string { return [...]string{"unknown", "sees", "text-only"}[v] }

// Match is what the catalog makes of an id.
type Match struct {
	Verdict Verdict
	// Reason is one short sentence for users, in lower case and without a full stop.
	Reason string
	// LooksLikeVision marks an Unknown that is worth a probe: its name suggests
	// vision, or it is named after a model that sees.
	LooksLikeVision bool
	// LocalWeights marks a weights file or a quantisation. It is never Sees,
	// because its server may run without the vision projector.
	LocalWeights bool
}

//go:embed data/models.tsv
var embeddedVotes string

// maxIDLength bounds the work for one id. Real ones, with a path, are far shorter.
const maxIDLength = 512

// Lookup weighs the evidence that the model with this id takes images.
// installed may be nil; a release that the embedded data does not cover adds to it.
func Lookup(id string, installed *Providers) Match {
	known := evidence{tally.Table(embeddedVotes)}
	if installed != nil && installed.additions != nil && len(id) <= maxIDLength {
		if key := modelid.Parse(id).Key; !key.Generic() && !known.settled(key) {
			known = append(known, installed.additions.about(key))
		}
	}
	return known.match(id)
}

// counted reports whether the embedded table's header names this pi-ai release.
func counted(piVersion string) bool {
	header, _, _ := strings.Cut(embeddedVotes, "\n# key")
	return strings.Contains(header, "/pi-ai@"+piVersion+" ")
}

func (e evidence) match(id string) Match {
	if len(id) > maxIDLength {
		return Match{Reason: "the id is too long to be a known model's"}
	}
	name := modelid.Parse(id)
	match := e.judge(name.Key)
	if name.Local && match.Verdict == Sees {
		match = Match{
			Reason:          "the model sees, but a server may load these weights without the vision projector",
			LooksLikeVision: true,
		}
	}
	match.LocalWeights = name.Local
	return match
}

func (e evidence) judge(key modelid.Key) Match {
	switch {
	case key.Generic():
		return Match{Reason: "the id is an alias or a router, which can stand for any model", LooksLikeVision: key.SuggestsVision()}
	case key.SuggestsOtherTask():
		return Match{Reason: notChat}
	}
	if match, ok := e.listed(key); ok {
		if match.Verdict == Sees && key.SuggestsUnlocking() {
			return doubt(Sees, "several fine-tunes go by such a name, and not all of them take images")
		}
		return match
	}
	if key.SuggestsVision() {
		return Match{Reason: "the name suggests vision, but no catalog lists it", LooksLikeVision: true}
	}
	if row, ok := e.namedAfter(key); ok {
		if match, _ := e.listed(row.Key); match.Verdict == Sees {
			return doubt(Sees, "no catalog lists it, though it is named like %s, which sees", row.Spelling)
		}
	}
	return Match{Reason: "no catalog lists this id"}
}
