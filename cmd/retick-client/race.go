//go:build !js

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retick/retick/client/online"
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
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/direct/webrtc"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room/message"
)

type raceFlags struct {
	picks                      picks.Race
	vehicle                    sim.Vehicle
	trim                       sim.Trim
	seed                       uint64
	name, server, room, output string
	watch, direct, relayed     bool
}

func (f *raceFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	f.picks = picks.DefaultRace()
	flags.StringVar(&f.name, "name", "", "your name")
	flags.StringVar(&f.server, "server", "", "race online at this `URL`, in a new room unless --room names one")
	flags.StringVar(&f.room, "room", "", "join the room with this `CODE`")
	flags.BoolVar(&f.watch, "watch", false, "join the room as a spectator")
	flags.BoolVar(&f.direct, "direct", false, "host the room, or join one that a player hosts; the others see your IP address")
	flags.BoolVar(&f.relayed, "relayed", false, "like --direct, but by way of the server, so that nobody sees your address")
	flags.StringVar(&f.picks.Track, "track", "", "a built-in track's `ID`, or a "+track.Extension+" file")
	pickflags.Declare(flags, &f.picks)
	flags.TextVar(&f.vehicle, "vehicle", sim.Formula, "your circuit `CAR`: formula, truck, shifter or three-wheeler")
	flags.TextVar(&f.trim, "setup", sim.BalancedTrim, "its `SETUP`: balanced, grip or speed")
	flags.Uint64Var(&f.seed, "seed", 0, "the seed of a solo race (default: a fresh one)")
	flags.StringVarP(&f.output, "output", "o", "", "write the replay of the last solo or direct race to this `FILE`")
	cmd.MarkFlagsMutuallyExclusive("server", "seed")
	cmd.MarkFlagsMutuallyExclusive("direct", "relayed")
}

func (f *raceFlags) run(cmd *cobra.Command) error {
	switch {
	case f.room != "" && f.server == "":
		return cli.Usage(errors.New("--room needs --server"))
	case (f.direct || f.relayed) && f.server == "":
		return cli.Usage(errors.New("--direct and --relayed need --server"))
	case f.output != "" && f.server != "" && !f.direct && !f.relayed:
		return cli.Usage(errors.New("--output does not go with --server, which keeps the replay, unless a player hosts the room"))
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
	options := scene.ClientOptions()
	if f.direct || f.relayed {
		options.Direct = webrtc.Join
	}
	device := online.New(sim.Game.Rules, f.server, options)
	defer device.Close()
	race, err := f.start(cmd, device, assets)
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
			if server != "" && result.Replay != "" && device.Direct() == nil {
				cli.Printf(cmd, "Replay: %s/w/%s\n", server, cli.Text(result.Replay))
			}
			return f.save(cmd, device)
		},
	}
	drive.Path = func() string {
		if room := device.Direct(); room != nil {
			return room.Status().String()
		}
		return ""
	}
	err = drive.Run(cmd.Context())
	if refusal, refused := errors.AsType[*transport.Refusal](err); refused && refusal.Cause == direct.Cause {
		return errors.New("a player hosts this room: add --direct, which shows the others your IP address, or --relayed")
	}
	return err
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

func (f *raceFlags) start(cmd *cobra.Command, device *online.Client, assets core.Assets) (*scene.Race, error) {
	driver := message.Entrant{Name: f.name, Picks: picks.Encode(picks.Driver{Vehicle: uint8(f.vehicle), Trim: uint8(f.trim)})}
	if f.server == "" {
		solo := scene.Solo{Driver: driver, Picks: f.picks, Assets: assets}
		if cmd.Flags().Changed("seed") {
			solo.Seed = &f.seed
		}
		return solo.Start(device)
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
	if device.OffersDirect() {
		device.JoinDirect(config, f.direct)
	} else {
		device.Join(config)
	}
	return scene.RaceIn(device), nil
}

func (f *raceFlags) save(cmd *cobra.Command, device *online.Client) error {
	if f.output == "" {
		return nil
	}
	last, err := device.LastReplay()
	if err != nil {
		return err
	}
	return cli.WriteOutput(cmd, f.output, last.File)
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
