package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dsh-vision/dsh-vision/detect"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/text"
)

// completeModels offers the user's own models. A home that cannot be read offers none.
func (a *app) completeModels(_ *cobra.Command, given []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	home, err := dsh.Open(a.dsh)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var offers []cobra.Completion
	offered := map[string]bool{}
	for _, p := range home.Profiles {
		for _, m := range p.Models() {
			name := m.Name()
			if !strings.HasPrefix(name, prefix) {
				name = m.ID
			}
			if strings.HasPrefix(name, prefix) && name == text.Safe(name) && !offered[name] && !slices.Contains(given, name) {
				offered[name] = true
				offers = append(offers, cobra.CompletionWithDesc(name, detect.Modalities(m.Input)))
			}
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeProfiles(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	options := a.dsh
	options.Profile = ""
	var names []cobra.Completion
	if home, err := dsh.Open(options); err == nil {
		for _, p := range home.Profiles {
			names = append(names, text.Safe(p.Name))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
