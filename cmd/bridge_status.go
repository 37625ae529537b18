package cmd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dsh-vision/dsh-vision/bridgecfg"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/internal/ui"
)

type bridgeStatusJSON struct {
	File     string                        `json:"file"`
	Settings map[bridgecfg.Key]settingJSON `json:"settings"`
	Profiles []profileBridgeJSON           `json:"profiles"`
	Warnings []string                      `json:"warnings"`
}

type settingJSON struct {
	Value    string           `json:"value"`
	Source   bridgecfg.Source `json:"source"`
	Variable string           `json:"variable,omitempty"`
	HiddenBy string           `json:"hiddenBy,omitempty"`
	// Unused is the file's value, where a route or a variable leaves it idle.
	Unused string `json:"unused,omitempty"`
	// Abridged tells that the URL shown lacks its query or user info.
	Abridged bool `json:"abridged,omitempty"`
}

func describeSetting(settings *bridgecfg.Settings, key bridgecfg.Key) settingJSON {
	value := settings.Get(key)
	setting := settingJSON{Value: value.Shown(), Source: value.Source, HiddenBy: value.HiddenBy, Abridged: value.Abridged()}
	switch saved := settings.Saved(key); value.Source {
	case bridgecfg.FromEnv:
		setting.Variable = key.Variable()
	case bridgecfg.Unset:
		setting.Unused, setting.Abridged = saved.Shown(), saved.Abridged()
	default:
	}
	return setting
}

type profileBridgeJSON struct {
	Name string `json:"name"`
	profileBridge
	Models []modelStateJSON `json:"models"`
}

type modelStateJSON struct {
	Route string          `json:"route"`
	ID    string          `json:"id"`
	State bridgecfg.State `json:"state"`
}

func newBridgeStatusCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "status",
		Short: "Show the bridge's settings, and what it does for each model",
		Long: `Show each setting with its origin, whether the plugin is mounted, and what
becomes of an image for each model: native (dsh sends it), bridged or blocked.`,
		Example: `  dsh-vision bridge status
  dsh-vision bridge status --profile web --json`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.bridgeStatus() },
	}
	a.bindJSONFlag(command)
	a.bindDshFlags(command)
	return command
}

func (a *app) bridgeStatus() error {
	settings, err := a.bridgeSettings(nil)
	if err != nil {
		return err
	}
	home, err := dsh.Open(a.dsh)
	if err != nil {
		return err
	}
	status := bridgeStatusJSON{File: settings.Path, Settings: map[bridgecfg.Key]settingJSON{}, Warnings: []string{}}
	for _, key := range bridgecfg.Keys() {
		setting := describeSetting(settings, key)
		if setting.HiddenBy != "" {
			status.Warnings = append(status.Warnings, fmt.Sprintf("%s is set, and hides the saved %s", setting.HiddenBy, key))
		}
		status.Settings[key] = setting
	}
	if settings.KeyWithheld {
		status.Warnings = append(status.Warnings, "the key was set for another endpoint, so it is not sent to this one")
	}
	for _, p := range home.Profiles {
		profile := profileBridgeJSON{Name: p.Name, profileBridge: a.bridgeIn(home, p, settings), Models: []modelStateJSON{}}
		for _, model := range p.Models() {
			profile.Models = append(profile.Models, modelStateJSON{model.Route.Name, model.ID, profile.state(model)})
		}
		status.Profiles = append(status.Profiles, profile)
		status.Warnings = append(status.Warnings, supersededWarnings(p.Name, profile.Plugin)...)
	}
	if status.any(func(p profileBridgeJSON) bool { return p.Plugin.Embedded }) && bridgecfg.Outdated(home) {
		status.Warnings = append(status.Warnings, "the mounted plugin is not the one in this dsh-vision; `dsh-vision bridge install` upgrades it")
	}
	if a.json {
		return a.printJSON(status)
	}

	a.reportSettings(status)
	for i, p := range home.Profiles {
		a.reportProfileBridge(p, status.Profiles[i].profileBridge)
	}
	a.reportWarnings(status.Warnings)
	a.report.Say("%s", status.nextStep(settings))
	return nil
}

func (s bridgeStatusJSON) any(test func(profileBridgeJSON) bool) bool {
	return slices.ContainsFunc(s.Profiles, test)
}

func (s bridgeStatusJSON) nextStep(settings *bridgecfg.Settings) string {
	switch {
	case s.any(func(p profileBridgeJSON) bool { return !p.Plugin.Mounted && p.Plugin.Problem == "" }):
		return "Mount the plugin with `dsh-vision bridge install`."
	case !settings.Enabled():
		return "The bridge is off. Turn it on with `dsh-vision bridge set --enabled`."
	case s.any(func(p profileBridgeJSON) bool { return !p.Ready }):
		return "Choose a vision model with `dsh-vision bridge set`."
	}
	return "Check the vision model with `dsh-vision bridge test`."
}

func supersededWarnings(profile string, mount bridgecfg.Mount) []string {
	var warnings []string
	for _, name := range mount.Superseded {
		warnings = append(warnings, fmt.Sprintf("profile %s also loads %s, which does the same job; remove it with `%s`",
			profile, name, text.Command("dsh", "plugin", "--profile", profile, "remove", name)))
	}
	return warnings
}

func (a *app) reportWarnings(warnings []string) {
	for _, warning := range warnings {
		a.report.Hang(ui.Cell{Text: "warning: ", Tone: ui.Caution}, ui.Cell{Text: warning}, 2)
	}
	if len(warnings) > 0 {
		a.report.Line()
	}
}

func (a *app) reportSettings(status bridgeStatusJSON) {
	var rows [][]ui.Cell
	for _, key := range bridgecfg.Keys() {
		if setting := status.Settings[key]; setting.Value != "" {
			origin := cmp.Or(setting.Variable, string(setting.Source))
			rows = append(rows, []ui.Cell{{Text: string(key)}, {Text: setting.Value}, {Text: origin, Tone: ui.Faint}})
		} else if setting.Unused != "" {
			rows = append(rows, []ui.Cell{{Text: string(key)}, {Text: setting.Unused}, {Text: "file, not in use", Tone: ui.Faint}})
		}
	}
	a.report.Line(ui.Cell{Text: "settings file: ", Tone: ui.Strong}, ui.Cell{Text: a.report.Path(status.File)})
	a.report.Table([]string{"SETTING", "VALUE", "FROM"}, rows)
	a.report.Line()
}

func (a *app) reportProfileBridge(p *dsh.Profile, b profileBridge) {
	a.report.Hang(ui.Cell{Text: "profile " + p.Name + ": ", Tone: ui.Strong}, b.mountCell(), 2)
	if b.Problem != "" {
		a.report.Hang(ui.Cell{Text: "no endpoint: ", Tone: ui.Bad}, ui.Cell{Text: strings.ReplaceAll(b.Problem, "\n", " ")}, 2)
	}

	var rows [][]ui.Cell
	for _, route := range p.Routes {
		unlisted := slices.DeleteFunc(slices.Clone(route.Models), func(m *dsh.Model) bool { return m.Listed })
		fold := len(unlisted) > shownCatalogModels
		for _, model := range route.Models {
			if model.Listed || !fold {
				rows = append(rows, []ui.Cell{{Text: model.Name()}, stateCell(b.state(model))})
			}
		}
		if fold {
			rows = append(rows, []ui.Cell{{Text: route.Name + "/*"}, {Text: b.tally(unlisted)}})
		}
	}
	if len(rows) > 0 {
		a.report.Table([]string{"MODEL", "IMAGES"}, rows)
	}
	a.report.Line()
}
