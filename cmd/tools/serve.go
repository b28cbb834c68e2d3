package tools

import "github.com/spf13/cobra"

// ServeConfig is what the serve command needs.
type ServeConfig struct{}

func serveCommand(Config) *cobra.Command {
	return &cobra.Command{Use: "serve", Short: "Serve pages, rooms and replays"}
}
