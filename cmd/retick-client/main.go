//go:build !js

package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/retick/retick/client/racing/desktop"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/replay"
)

func main() { os.Exit(cli.Run(command())) }

func command() *cobra.Command {
	var race raceFlags
	cmd := &cobra.Command{
		Use:   "retick-client [FILE.rtk]",
		Short: "Race solo, join a room or play a replay, in a window",
		Long: `Race solo, join a room or play a replay, in a window.

Racing:   arrows or WASD drive, Space hops, E uses an item, Esc pauses, Enter starts the next race.
A car:    X and Z or 1 to 8 shift, Q changes the battery's mode, F asks for a stop, T chooses tyres.
Controls: F2 asks for each control of the keys, gamepad or wheel last used, and F3 restores them.
A replay: Space plays, J reverses, left and right skip, comma and period step, minus and equals
          change the speed, up and down choose a racer.
Both:     C changes the camera, L shows the racing line, F11 fills the screen.`,
		Example: `  retick-client --track harbour --bots ace -o race.rtk
  retick-client --server https://race.example.com --room BCDF --name Ada
  retick-client race.rtk`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return race.run(cmd)
			}
			if cmd.Flags().NFlag() > 0 {
				return cli.Usage(errors.New("a replay takes no flags"))
			}
			return watch(cmd, args[0])
		},
	}
	race.declare(cmd)
	return cmd
}

func watch(cmd *cobra.Command, path string) error {
	data, err := replay.ReadFile(path)
	if err != nil {
		return cli.InFile(path, err)
	}
	opened, err := scene.OpenReplay(path, data)
	if err != nil {
		return err
	}
	if err := desktop.Watch(cmd.Context(), opened); err != nil {
		return err
	}
	return cli.InFile(path, opened.Fault())
}
