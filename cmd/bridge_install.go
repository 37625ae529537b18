package cmd

import (
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dsh-vision/dsh-vision/bridgecfg"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/internal/ui"
	"github.com/dsh-vision/dsh-vision/patch"
)

// The names under which the two commands' backups are kept.
const (
	installCommand   = "dsh-vision bridge install"
	uninstallCommand = "dsh-vision bridge uninstall"
)

type mountJSON struct {
	Profiles []bridgecfg.Outcome `json:"profiles"`
	Files    []string            `json:"files"`
	Warnings []string            `json:"warnings"`
}

func newBridgeInstallCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "install",
		Short: "Mount the plugin in dsh, or upgrade it",
		Long: `Copy the plugin into the dsh home and list it in each profile. This needs no
network and no pnpm. Run it again after upgrading or moving dsh-vision.`,
		Example: `  dsh-vision bridge install
  dsh-vision bridge install --profile headless`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.bridgeInstall() },
	}
	a.bindJSONFlag(command)
	a.bindDshFlags(command)
	return command
}

func newBridgeUninstallCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the plugin from dsh",
		Long:  `Take back what bridge install did. The bridge's settings stay.`,
		Example: `  dsh-vision bridge uninstall
  dsh-vision bridge uninstall --profile headless`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.bridgeUninstall() },
	}
	a.bindJSONFlag(command)
	a.bindDshFlags(command)
	return command
}

func (a *app) bridgeInstall() error {
	home, err := dsh.Open(a.dsh)
	if err != nil {
		return err
	}
	profiles, err := a.profilesToMount(home)
	if err != nil {
		return err
	}
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	plan, outcomes, err := bridgecfg.Install(home, profiles, binary)
	if err != nil {
		return mountError(err)
	}

	result := mountJSON{Profiles: outcomes}
	for _, p := range profiles {
		result.Warnings = append(result.Warnings, supersededWarnings(p.Name, bridgecfg.MountOf(home, p))...)
	}
	if err := a.writeMount(plan, installCommand, &result); err != nil {
		return err
	}
	closing := "Nothing was changed."
	switch {
	case result.has(bridgecfg.Added):
		closing = "Restart dsh to load the plugin. Choose the vision model in Settings > Vision Bridge, or with `dsh-vision bridge set`. " +
			"A profile that you make later needs this command again."
	case len(result.Files) > 0:
		closing = "Upgraded the plugin. Restart dsh to load it."
	case result.has(bridgecfg.Unchanged):
		closing = "The plugin is up to date."
	}
	return a.reportMount(result, "already mounted", closing)
}

// profilesToMount adds headless to the web profile in a home that has none yet,
// since either may be the first that its user starts.
func (a *app) profilesToMount(home *dsh.Home) ([]*dsh.Profile, error) {
	if _, err := os.Stat(home.Profiles[0].Dir); err == nil || a.dsh.Profile != "" {
		return home.Profiles, nil
	}
	options := a.dsh
	options.Profile = "headless"
	headless, err := dsh.Open(options)
	if err != nil {
		return nil, err
	}
	return slices.Concat(headless.Profiles, home.Profiles), nil
}

func (a *app) bridgeUninstall() error {
	home, err := dsh.Open(a.dsh)
	if err != nil {
		return err
	}
	removal, err := bridgecfg.Uninstall(home)
	if err != nil {
		return mountError(err)
	}
	result := mountJSON{Profiles: removal.Outcomes}
	if err := a.writeMount(removal.Plan, uninstallCommand, &result); err != nil {
		return err
	}
	closing := "Nothing was changed."
	if len(result.Files) > 0 {
		closing = "Restart dsh to unload the plugin; a running dsh Web may not open until you do. The bridge's settings are kept."
	}
	if len(removal.KeptFor) > 0 {
		closing += " Its files stay for " + text.List(removal.KeptFor, 8) + "."
	} else if len(result.Files) > 0 {
		journal, err := a.journal()
		if err == nil {
			// They would be the plugin's last copy, and stand between undo and the last fix.
			err = journal.Forget(installCommand, uninstallCommand)
		}
		if err != nil {
			return err
		}
	}
	return a.reportMount(result, "not mounted", closing)
}

func mountError(err error) error {
	if errors.Is(err, bridgecfg.ErrForeignCopy) {
		return &failure{"foreign-copy", statusBadNews, err}
	}
	return err
}

func (a *app) writeMount(plan *patch.Plan, command string, result *mountJSON) error {
	applied, err := a.applyPlan(plan, true, command)
	result.Files = applied.Files
	return err
}

func (m mountJSON) has(action bridgecfg.Action) bool {
	return slices.ContainsFunc(m.Profiles, func(o bridgecfg.Outcome) bool { return o.Action == action })
}

func (a *app) reportMount(result mountJSON, unchanged, closing string) error {
	var status error
	if result.has(bridgecfg.Refused) {
		status = exitStatus(statusBadNews)
	}
	if a.json {
		result.Warnings = append([]string{}, result.Warnings...)
		return errors.Join(a.printJSON(result), status)
	}
	for _, o := range result.Profiles {
		line := ui.Cell{Text: "plugin " + string(o.Action), Tone: ui.Good}
		switch o.Action {
		case bridgecfg.Unchanged:
			line = ui.Cell{Text: unchanged}
		case bridgecfg.Skipped, bridgecfg.Refused:
			line = ui.Cell{Text: string(o.Action) + ": " + o.Reason, Tone: ui.Caution}
		default:
		}
		a.report.Hang(ui.Cell{Text: "profile " + o.Profile + ": ", Tone: ui.Strong}, line, 2)
	}
	a.report.Line()
	a.reportWarnings(result.Warnings)
	a.report.Say("%s", closing)
	return status
}
