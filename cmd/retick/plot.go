package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retick/retick/client/racing/plot"
	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/sim"
)

func replayPlotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plot FILE",
		Short: "Draw a race's lines, speeds and positions as SVG, or compare two laps",
		Example: "  retick replay plot race.rtk -o race.svg\n" +
			"  retick replay plot race.rtk --compare 0,3 -o best-laps.svg\n" +
			"  retick replay plot race.rtk --compare 0:1,0:2 -o two-laps.svg",
		Args: cobra.ExactArgs(1),
	}
	output := cmd.Flags().StringP("output", "o", "", "write to this file instead of standard output")
	compare := cmd.Flags().StringSlice("compare", nil, "two laps, each `RACER[:LAP]`; racers count from 0, and the lap is their best if left out")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		laps, err := parseLapIDs(*compare)
		if err != nil {
			return cli.Usage(err)
		}
		if err := cli.KeepInput(args[0], *output); err != nil {
			return err
		}
		player, err := cli.PlayReplay(sim.Game.Rules, args[0])
		if err != nil {
			return err
		}
		var svg []byte
		if len(laps) == 0 {
			svg, err = plot.Overview(player)
		} else {
			svg, err = plot.Telemetry(player, laps[0], laps[1])
		}
		if err != nil {
			return cli.InFile(args[0], err)
		}
		if err := cli.WriteOutput(cmd, *output, svg); err != nil {
			return err
		}
		return cli.InFile(args[0], player.Replay().CheckComplete())
	}
	return cmd
}

func parseLapIDs(texts []string) ([]plot.LapID, error) {
	if len(texts) != 0 && len(texts) != 2 {
		return nil, fmt.Errorf("--compare takes two laps, such as 0:1,3:2, and got %d", len(texts))
	}
	var ids []plot.LapID
	for _, text := range texts {
		racerText, lapText, hasLap := strings.Cut(strings.TrimSpace(text), ":")
		racer, racerErr := strconv.Atoi(racerText)
		lap, _ := strconv.Atoi(lapText)
		if racerErr != nil || racer < 0 || hasLap && lap < 1 {
			return nil, fmt.Errorf("--compare: %q is not RACER or RACER:LAP, with racers from 0 and laps from 1", text)
		}
		ids = append(ids, plot.LapID{Racer: racer, Lap: lap})
	}
	return ids, nil
}
