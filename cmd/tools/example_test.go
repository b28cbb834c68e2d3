package tools_test

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/tools"
	"github.com/retick/retick/examples/tug/rules"
)

// This is the whole of a game's main function.
func ExampleMain() {
	tools.Main(tools.Config{Rules: rules.Game.Rules, Serve: tools.ServeConfig{Client: "./client"}})
}

// A game adds a command of its own beside the others.
func ExampleCommand() {
	root := tools.Command(tools.Config{Rules: rules.Game.Rules})
	root.AddCommand(&cobra.Command{
		Use: "seats",
		Run: func(*cobra.Command, []string) { fmt.Println(rules.Game.MaxSeats, "seats") },
	})
	root.SetArgs([]string{"seats"}) // A program leaves this out, and exits with the status.
	fmt.Println("status", tools.Run(root))
	// Output:
	// 2 seats
	// status 0
}
