// Retick serves the racing game, and records, inspects and checks its races.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/tools"
	"github.com/retick/retick/gate/vet"
	"github.com/retick/retick/sim"
)

func main() {
	vet.ServeGoVet()
	os.Exit(tools.Run(rootCommand()))
}

func rootCommand() *cobra.Command {
	root := tools.Command(tools.Config{
		Name:  "retick",
		Rules: sim.Game.Rules,
		Serve: serveConfig(),
		Gate:  gateConfig(),
		Soak:  soakConfig(),

		ReplayCommands: []*cobra.Command{replayPlotCommand()},
	})
	root.Short = "Race online, and record, inspect and check deterministic replays"
	root.Version = describeBuild()
	root.AddCommand(raceCommand(), trackCommand(), loadCommand())
	return root
}
