package cmd

import "github.com/spf13/cobra"

func newBridgeCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "bridge",
		Short: "Lend sight to text-only models inside dsh",
		Long: `The bridge is a dsh plugin. It lets a text-only model ask a vision model about
the images in a conversation.`,
		Example: `  dsh-vision bridge install
  dsh-vision bridge set --route gateway/qwen3-vl
  dsh-vision bridge test`,
	}
	command.AddCommand(
		newBridgeInstallCommand(a), newBridgeSetCommand(a), newBridgeTestCommand(a),
		newBridgeStatusCommand(a), newBridgeUninstallCommand(a),
	)
	return command
}
