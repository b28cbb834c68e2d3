package tools

import (
	"github.com/spf13/cobra"
)

func replayCommand(config Config) *cobra.Command {
	group := &cobra.Command{Use: "replay", Short: "Verify, inspect, compare and edit replay files"}
	rules := config.Rules
	group.AddCommand(verifyCommand(rules), infoCommand(rules), diffCommand(rules), stateCommand(rules),
		exportCommand(rules), importCommand(rules), rerecordCommand(config))
	group.AddCommand(config.ReplayCommands...)
	return group
}
