package main

import "github.com/spf13/cobra"

func loadCommand() *cobra.Command {
	return &cobra.Command{Use: "load", Short: "Run real clients against a server of your own"}
}
