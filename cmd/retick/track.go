package main

import "github.com/spf13/cobra"

func trackCommand() *cobra.Command {
	return &cobra.Command{Use: "track", Short: "List, build, check and plot tracks"}
}
