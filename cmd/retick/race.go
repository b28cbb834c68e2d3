package main

import "github.com/spf13/cobra"

func raceCommand() *cobra.Command {
	return &cobra.Command{Use: "race", Short: "Run a race with no window"}
}
