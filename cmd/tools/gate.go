package tools

import "github.com/spf13/cobra"

// GateConfig is what the gate command needs.
type GateConfig struct{}

func gateCommand(Config) *cobra.Command {
	return &cobra.Command{Use: "gate", Short: "Check that every build computes the recorded checksums"}
}
