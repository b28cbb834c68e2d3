//go:build !js

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retick/retick/client/racing/desktop"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/cmd/internal/pickflags"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/lobby/verdict"
	"github.com/retick/retick/sim/track"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room/message"
)

type raceFlags struct {
	picks                      picks.Race
	vehicle                    sim.Vehicle
	trim                       sim.Trim
	seed                       uint64
	name, server, room, output string
	watch                      bool
}

func (f *raceFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.picks = picks.DefaultRace()
	flags.StringVar(&f.name, "name", "", "your name")
	flags.StringVar(&f.server, "server", "", "race online at this `URL`, in a new room unless --room names one")
	flags.StringVar(&f.room, "room", "", "join the room with this `CODE`")
	flags.BoolVar(&f.watch, "watch", false, "join the room as a spectator")
	flags.StringVar(&f.picks.Track, "track", "", "a built-in track's `ID`, or a "+track.Extension+" file")
	pickflags.Declare(flags, &f.picks)
	flags.TextVar(&f.vehicle, "vehicle", sim.Formula, "your circuit `CAR`: formula, truck, shifter or three-wheeler")
	flags.TextVar(&f.trim, "setup", sim.BalancedTrim, "its `SETUP`: balanced, grip or speed")
	flags.Uint64Var(&f.seed, "seed", 0, "the seed of a solo race (default: a fresh one)")
	flags.StringVarP(&f.output, "output", "o", "", "write the replay of the last solo race to this `FILE`")
	cmd.MarkFlagsMutuallyExclusive("server", "seed")
	cmd.MarkFlagsMutuallyExclusive("server", "output")
}

func (f *raceFlags) run(cmd *cobra.Command) error {
	switch {
	case f.room != "" && f.server == "":
		return cli.Usage(errors.New("--room needs --server"))
	case f.watch && f.room == "":
		return cli.Usage(errors.New("--watch needs --room"))
	}
	if err := f.checkOutput(); err != nil {
		return err
	}
	assets, err := f.assets()
	if err != nil {
		return err
	}
	if _, err := lobby.SetupOf(f.picks, assets); err != nil {
		return cli.Usage(err)
	}
	race, err := f.start(cmd, assets)
	if err != nil {
		return err
	}
	server := strings.TrimRight(f.server, "/")
	drive := desktop.Drive{
		Race:   race,
		Joined: func(code string) { cli.Printf(cmd, "Room %s: %s/r/%[1]s\n", cli.Text(code), server) },
		Denied: func(err error) { cli.Complain(cmd, err) },
		Finished: func(result *message.Result) error {
			if err := printStandings(cmd, result); err != nil {
				return err
			}
			if server != "" && result.Replay != "" {
				cli.Printf(cmd, "Replay: %s/w/%s\n", server, cli.Text(result.Replay))
			}
			return f.save(cmd, race.Client)
		},
	}
	return drive.Run(cmd.Context())
}

// checkOutput refuses now what would otherwise lose a replay at the end of its race.
func (f *raceFlags) checkOutput() error {
	if info, err := os.Stat(f.output); err == nil && info.IsDir() {
		return cli.Usage(fmt.Errorf("-o %s is a folder", f.output))
	}
	if info, err := os.Stat(filepath.Dir(f.output)); err != nil || !info.IsDir() {
		return fmt.Errorf("cannot write %s: there is no folder %s", f.output, filepath.Dir(f.output))
	}
	return cli.KeepInput(f.picks.Track, f.output)
}

func (f *raceFlags) assets() (core.Assets, error) {
	if !strings.HasSuffix(strings.ToLower(f.picks.Track), track.Extension) {
		return nil, nil
	}
	data, err := os.ReadFile(f.picks.Track)
	if err != nil {
		return nil, err
	}
	_, err = track.Decode(data)
	return core.Assets{data}, cli.InFile(f.picks.Track, err)
}

func (f *raceFlags) start(cmd *cobra.Command, assets core.Assets) (*scene.Race, error) {
	driver := message.Entrant{Name: f.name, Picks: picks.Encode(picks.Driver{Vehicle: uint8(f.vehicle), Trim: uint8(f.trim)})}
	if f.server == "" {
		solo := scene.Solo{Driver: driver, Picks: f.picks, Assets: assets}
		if cmd.Flags().Changed("seed") {
			solo.Seed = &f.seed
		}
		return solo.Start(scene.NewClient("", nil))
	}
	config := play.Config{
		Code: f.room, Name: f.name,
		Picks: picks.Encode(f.picks), Assets: assets,
	}
	if f.watch {
		config.Role = message.RoleSpectator
	} else {
		config.Players = []message.Entrant{driver}
	}
	device := scene.NewClient(f.server, nil)
	device.Join(config)
	return scene.RaceIn(device), nil
}

func (f *raceFlags) save(cmd *cobra.Command, client *play.Client) error {
	if f.output == "" {
		return nil
	}
	file, err := client.Replay()
	if err != nil {
		return err
	}
	return cli.WriteOutput(cmd, f.output, file)
}

func printStandings(cmd *cobra.Command, result *message.Result) error {
	standings, err := picks.Decode[picks.Standings](result.Data)
	if result.Label != "" {
		cli.Printf(cmd, "%s\n", cli.Text(result.Label))
	}
	for _, row := range lobby.StageOf(result.Label).Verdict(standings, verdict.Viewer{}).Rows {
		cli.Printf(cmd, "%2d  %11s  %s\n", row.Place, row.Time, cli.Text(row.Name))
	}
	return err
}
