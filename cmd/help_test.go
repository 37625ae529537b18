package cmd

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/dsh-vision/dsh-vision/internal/ui"
)

func TestHelpHasExamplesAndFits(t *testing.T) {
	var help strings.Builder
	var check func(*cobra.Command)
	check = func(command *cobra.Command) {
		help.Reset()
		if err := command.Help(); err != nil || !strings.Contains(help.String(), "Examples:") {
			t.Errorf("%s has no examples (%v)", command.CommandPath(), err)
		}
		for line := range strings.SplitSeq(help.String(), "\n") {
			if len(line) > ui.Width {
				t.Errorf("%s: too wide: %s", command.CommandPath(), line)
			}
		}
		for _, child := range command.Commands() {
			check(child)
		}
	}
	check(newRootCommand(newApp(Streams{Out: &help, Err: &help})))
}
