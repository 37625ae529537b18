package cmd

import (
	"fmt"
	"strings"

	"github.com/dsh-vision/dsh-vision/bridgecfg"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/ui"
)

// profileBridge is how the bridge stands in one profile.
type profileBridge struct {
	Plugin bridgecfg.Mount `json:"plugin"`
	// Ready means that the bridge is enabled and has an endpoint. Problem says why
	// the endpoint that it was given cannot be used.
	Ready   bool   `json:"ready"`
	Problem string `json:"problem,omitempty"`
}

func (b profileBridge) state(model *dsh.Model) bridgecfg.State { return b.Plugin.State(model, b.Ready) }

// bridgeIn judges the settings as the plugin in one profile would: a route that
// only another profile serves is no endpoint here. Unlike ask, the bridge does
// not fall back on dsh's default model.
func (a *app) bridgeIn(home *dsh.Home, p *dsh.Profile, settings *bridgecfg.Settings) profileBridge {
	b := profileBridge{Plugin: bridgecfg.MountOf(home, p)}
	if !settings.Enabled() || !namesEndpoint(settings) {
		return b
	}
	inProfile := *home
	inProfile.Profiles = []*dsh.Profile{p}
	if _, err := a.bridgeEndpoint(settings, &inProfile); err != nil {
		b.Problem = err.Error()
	}
	b.Ready = b.Problem == ""
	return b
}

func namesEndpoint(s *bridgecfg.Settings) bool {
	return s.Get(bridgecfg.Route).Text != "" || s.Get(bridgecfg.BaseURL).Text != ""
}

func stateCell(state bridgecfg.State) ui.Cell {
	tones := map[bridgecfg.State]ui.Tone{bridgecfg.Native: ui.Good, bridgecfg.Bridged: ui.Accent}
	return ui.Cell{Text: string(state), Tone: tones[state]}
}

// tally counts models by state: "30 native, 8 bridged".
func (b profileBridge) tally(models []*dsh.Model) string {
	counts := map[bridgecfg.State]int{}
	for _, model := range models {
		counts[b.state(model)]++
	}
	var parts []string
	for _, state := range []bridgecfg.State{bridgecfg.Native, bridgecfg.Bridged, bridgecfg.Blocked, bridgecfg.Unknown} {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	return strings.Join(parts, ", ")
}

func (b profileBridge) mountCell() ui.Cell {
	switch {
	case b.Plugin.Problem != "":
		return ui.Cell{Text: "plugin not loaded: " + b.Plugin.Problem, Tone: ui.Bad}
	case b.Plugin.NoBinary != "":
		return ui.Cell{Text: "plugin mounted, but " + b.Plugin.NoBinary, Tone: ui.Bad}
	case b.Plugin.Mounted:
		return ui.Cell{Text: "plugin mounted", Tone: ui.Good}
	}
	return ui.Cell{Text: "plugin not mounted"}
}

// bridgesIn is bridgeIn for each profile, for a command that is not about the
// bridge: settings that cannot be read only leave it off.
func (a *app) bridgesIn(home *dsh.Home) map[*dsh.Profile]profileBridge {
	settings, err := a.bridgeSettings(nil)
	if err != nil {
		a.warn("the bridge is off: " + err.Error())
		settings = &bridgecfg.Settings{}
	}
	bridges := map[*dsh.Profile]profileBridge{}
	for _, p := range home.Profiles {
		bridges[p] = a.bridgeIn(home, p, settings)
	}
	return bridges
}
