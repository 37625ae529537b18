package bridgecfg

import (
	"os"
	"slices"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/patch/jsondoc"
	"github.com/dsh-vision/dsh-vision/plugin"
)

// Mount is how the plugin stands in one profile.
type Mount struct {
	// Mounted means that the profile loads the plugin when it starts.
	Mounted bool `json:"mounted"`
	// Problem says why a profile that lists the plugin does not load it.
	Problem string `json:"problem,omitempty"`
	// NoBinary says why a plugin that loads finds no dsh-vision, and so cannot bridge.
	NoBinary string `json:"noBinary,omitempty"`
	// Embedded means that the plugin is the copy that Install wrote, and not
	// one from `dsh plugin add`.
	Embedded bool `json:"embedded"`
	// Superseded names the older plugins that the profile also loads.
	Superseded []string `json:"superseded,omitempty"`
}

// MountOf tells how the plugin stands in a profile of home.
func MountOf(home *dsh.Home, p *dsh.Profile) Mount {
	var m Mount
	var row *dsh.Row
	for _, r := range p.Rows {
		switch r.Name {
		case plugin.Name:
			row = r
		case "@dsh-extension/dsh-vision-bridge", "cordis-plugin-read-image-guidance":
			if !r.Disabled {
				m.Superseded = append(m.Superseded, r.Name)
			}
		}
	}
	bundle, listed := pluginBundle(p)
	m.Embedded = listed && sameFolder(bundle.Dir, copyDir(home))
	switch {
	case row == nil && !listed:
	case row == nil:
		m.Problem = "its files are missing or damaged; run `dsh-vision bridge install`"
	case row.Disabled:
		m.Problem = "its row is disabled"
	case p.Status() == dsh.BootFailed:
		m.Problem = "the profile does not start; `dsh-vision doctor` says why"
	default:
		m.Mounted, m.NoBinary = true, binaryProblem(home, row, m.Embedded)
	}
	return m
}

// State says what becomes of an image that is meant for a model.
type State string

// The states.
const (
	Native  State = "native"  // dsh sends it
	Bridged State = "bridged" // the model gets a marker, and can ask about it
	Blocked State = "blocked" // dsh refuses it
	Unknown State = "unknown" // a `!!js` expression decides the model's input
)

// State is that of one of the profile's models. Ready means that the bridge is
// enabled and has an endpoint.
func (m Mount) State(model *dsh.Model, ready bool) State {
	switch {
	case model.Input == nil:
		return Unknown
	case model.TakesImages():
		return Native
	case m.Mounted && m.NoBinary == "" && ready:
		return Bridged
	}
	return Blocked
}

func pluginBundle(p *dsh.Profile) (dsh.Bundle, bool) {
	if i := slices.IndexFunc(p.Bundles, func(b dsh.Bundle) bool { return b.Name == plugin.Name }); i >= 0 {
		return p.Bundles[i], true
	}
	return dsh.Bundle{}, false
}

// hasOwnPackage reports whether `dsh plugin add` gave the profile the plugin.
func hasOwnPackage(manifest jsondoc.Value) bool {
	return manifest.Get("dependencies", plugin.Name).Exists()
}

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
