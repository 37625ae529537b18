package detect

import (
	"slices"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
)

// Verdict sets a model's declaration against the evidence.
type Verdict int

// The verdicts.
const (
	Healthy      Verdict = iota // declared as it is
	Undeclared                  // it sees, and dsh refuses it images
	Declined                    // it sees, and the user's own entry says text
	Overdeclared                // it is declared, and does not see
	WebPRejected                // it sees, and its server takes no WebP
	Unverified                  // nothing is known either way
	Untold                      // an expression decides its input
)

// Judge gives the verdict on a model.
func Judge(m *dsh.Model, evidence Evidence) Verdict {
	switch {
	case m.Input == nil:
		return Untold
	case evidence.RejectsWebP:
		return WebPRejected
	case evidence.Sees == Unknown:
		return Unverified
	case m.TakesImages() == (evidence.Sees == Yes):
		return Healthy
	case m.TakesImages():
		return Overdeclared
	case choseText(m):
		return Declined
	}
	return Undeclared
}

// choseText reports whether the user's own entry says text only, be it under a key that dsh ignores.
func choseText(m *dsh.Model) bool {
	return m.Listed && !m.TakesImages() && (m.Origin == dsh.Declared || slices.ContainsFunc(m.Entry.Entries(), saysTextOnly))
}

// Next is the command that moves a model on, or "" if none is called for.
func (d *Doctor) Next(m *dsh.Model, evidence Evidence) string {
	switch verdict := Judge(m, evidence); {
	case m.Origin == dsh.HardCoded:
		return ""
	case verdict == Undeclared, verdict == Declined, verdict == WebPRejected && !m.TakesImages():
		return d.Command("fix", m.Name(), "--write")
	case verdict == Overdeclared && evidence.Source == FromProbe, verdict == WebPRejected:
		return d.Command("fix", m.Name(), "--text-only", "--write")
	case verdict == Overdeclared, verdict == Unverified:
		return d.Command("probe", m.Name())
	}
	return ""
}

// Why says which rule gives a model its input.
func Why(m *dsh.Model) string {
	key := "`" + m.Route.Adapter.InputKey() + "`"
	switch m.Origin {
	case dsh.Declared:
		return "its " + key + " says so"
	case dsh.FromCatalog:
		return "no " + key + ", so pi-ai's catalog applies"
	case dsh.BuiltIn:
		return "dsh's built-in list applies"
	case dsh.RouteDefault:
		return "no " + key + ", so the route's `defaultInput` applies"
	case dsh.HardCoded:
		return "this dsh's DeepSeek adapter takes only text"
	case dsh.Computed:
		return "a `!!js` expression decides it"
	case dsh.Default:
	}
	if m.Entry == nil {
		return "not in the route's list, so it counts as text-only"
	}
	return "no " + key + ", so the default [text] applies"
}
