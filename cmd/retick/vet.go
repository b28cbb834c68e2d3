package main

import "github.com/spf13/cobra"

func vetCommand() *cobra.Command {
	return &cobra.Command{Use: "vet", Short: "Find what could make a game's rules non-deterministic"}
}

// serveGoVet answers go vet and exits, if go vet is what started this process.
func serveGoVet() {}
