package cmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dsh-vision/dsh-vision/bridgecfg"
	"github.com/dsh-vision/dsh-vision/detect"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/ui"
)

type bridgeSetJSON struct {
	File string `json:"file"`
	// Saved holds the file's settings, with the key masked.
	Saved    map[bridgecfg.Key]string `json:"saved"`
	Warnings []string                 `json:"warnings"`
}

func newBridgeSetCommand(a *app) *cobra.Command {
	var flags settingFlags
	command := &cobra.Command{
		Use:   "set",
		Short: "Choose the vision model that the bridge and ask use",
		Long: `Save the bridge's settings: a model that is set up in dsh, or a URL, a model id
and a key. An empty value clears a setting. A saved key is removed when the URL
moves to another host.`,
		Example: `  dsh-vision bridge set --route gateway/qwen3-vl
  dsh-vision bridge set --base-url https://api.openai.com/v1 --model gpt-4o \
      --api-key-env OPENAI_API_KEY
  dsh-vision bridge set --enabled=false`,
		Args: noOperands,
		RunE: func(command *cobra.Command, _ []string) error { return a.bridgeSet(command.Context(), &flags) },
	}
	flags.bind(a, command)
	flags.bindKeyStdin()
	command.Flags().Bool("enabled", false, "turn the bridge on, or off with --enabled=false")
	a.bindJSONFlag(command)
	a.bindDshFlags(command)
	return command
}

// noOperands is cobra.NoArgs without the quotation, which could be of a key.
func noOperands(command *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes only flags; a key goes to stdin, and a switch is written --flag=false", command.CommandPath())
	}
	return nil
}

func (a *app) bridgeSet(ctx context.Context, flags *settingFlags) error {
	changes, err := a.settingsFrom(ctx, flags)
	if err != nil {
		return err
	}
	warnings, err := a.settleRoute(changes)
	if err != nil {
		return err
	}
	draft, err := a.draftSettings(changes)
	if err != nil {
		return err
	}
	if err := draft.Save(); err != nil {
		return err
	}

	result := bridgeSetJSON{File: draft.InEffect.Path, Saved: map[bridgecfg.Key]string{}, Warnings: append(draftWarnings(draft), warnings...)}
	var rows [][]ui.Cell
	for _, key := range bridgecfg.Keys() {
		if value := draft.InEffect.Saved(key); value.Text != "" {
			result.Saved[key] = value.Shown()
			row := []ui.Cell{{Text: string(key), Tone: ui.Faint}, {Text: value.Shown()}}
			if draft.InEffect.Saved(bridgecfg.Route).Text != "" && key != bridgecfg.Route && key != bridgecfg.Enabled {
				row[1].Text += " (not used while a route is set)"
			}
			rows = append(rows, row)
		}
	}
	if a.json {
		return a.printJSON(result)
	}
	for _, warning := range result.Warnings {
		a.warn(warning)
	}
	a.report.Table(nil, rows)
	a.report.Line()
	a.report.Say("Saved to %s. Try it with `%s`.", a.report.Path(result.File), a.suggest().Command("bridge", "", "test"))
	return nil
}

// settleRoute spells a new route as route/id, which a later route with the same
// id cannot capture, and warns of one that is known not to see.
func (a *app) settleRoute(changes bridgecfg.Values) (warnings []string, err error) {
	if changes[bridgecfg.Route] == "" {
		return nil, nil
	}
	home, err := dsh.Open(a.dsh)
	if err != nil {
		return nil, err
	}
	model, err := soleModel(home, changes[bridgecfg.Route])
	if err != nil {
		return nil, err
	}
	changes[bridgecfg.Route] = model.Name()
	if evidence := a.newDoctor(home).Weigh(home, model); evidence.Sees == detect.No {
		warnings = append(warnings, model.Name()+" does not see images: "+evidence.Reason)
	}
	return warnings, nil
}

// draftSettings judges only what changes, so that a bridge whose settings have
// gone stale can still be switched off.
func (a *app) draftSettings(changes bridgecfg.Values) (*bridgecfg.Draft, error) {
	if len(changes) == 0 {
		return nil, usageError("name a setting to change; `dsh-vision bridge status` shows the present ones")
	}
	home, err := a.dsh.HomeDir()
	if err != nil {
		return nil, err
	}
	draft, err := bridgecfg.NewDraft(home, changes)
	if isA[*bridgecfg.StrayKeyError](err) {
		return nil, &failure{"stray-key", statusBadNews, err}
	}
	if err != nil {
		return nil, err
	}
	if draft.InEffect.Saved(bridgecfg.Route).Text != "" && changes[bridgecfg.Model]+changes[bridgecfg.APIKey]+changes[bridgecfg.APIKeyEnv] != "" {
		return nil, usageError("a route brings its own model and key; to use others, give --base-url instead")
	}
	return draft, nil
}

func draftWarnings(draft *bridgecfg.Draft) []string {
	warnings := []string{}
	if draft.KeyDropped {
		warnings = append(warnings, "the saved key belonged to the former endpoint and was removed; "+
			"if this one needs a key, add it with --api-key-env or --api-key-stdin")
	}
	if model := draft.InEffect.Get(bridgecfg.Model); model.Source == bridgecfg.FromDefault {
		warnings = append(warnings, "no model is set, so "+model.Text+" is assumed; name yours with --model")
	}
	for _, key := range bridgecfg.Keys() {
		value := draft.InEffect.Get(key)
		switch isKey := key == bridgecfg.APIKey || key == bridgecfg.APIKeyEnv; {
		case value.HiddenBy != "":
			warnings = append(warnings, fmt.Sprintf("%s is set, and hides the saved %s", value.HiddenBy, key))
		case isKey && value.Source == bridgecfg.FromEnv:
			warnings = append(warnings, key.Variable()+" is set, and gives the key for this endpoint")
		}
	}
	return warnings
}
