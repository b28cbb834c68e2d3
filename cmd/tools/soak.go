package tools

import "github.com/spf13/cobra"

// SoakConfig is what the soak command needs.
type SoakConfig struct{}

func soakCommand(Config) *cobra.Command {
	return &cobra.Command{Use: "soak", Short: "Play a match over a simulated network"}
}
