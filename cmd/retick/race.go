package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/cmd/internal/headless"
	"github.com/retick/retick/cmd/internal/pickflags"
	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
)

type raceOptions struct {
	race          picks.Race
	session       sim.Session
	vehicle       sim.Vehicle
	trim          sim.Trim
	seed          uint64
	trace, output string
	asJSON        *bool
}

func raceCommand() *cobra.Command {
	options := raceOptions{race: picks.DefaultRace()}
	options.race.Class = picks.Karts
	cmd := &cobra.Command{
		Use:   "race",
		Short: "Run a race with no window",
		Long: "Run a race with no window, and print its results. Bots drive. With --trace, a recording\n" +
			"drives eight seats until it runs out, and bots finish the race.",
		Example: "  retick race --track harbour --bots ace --tyres --rain -o race.rtk\n" +
			"  retick race --class circuit --track alpine --vehicle truck --setup speed\n" +
			"  retick race --class circuit --laps 15 --race-control --compounds --rain",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return options.run(cmd) },
	}
	flags := cmd.Flags()
	flags.StringVar(&options.race.Track, "track", "", "a built-in track's `ID`, or a compiled track, layout or GeoJSON file (default: the class's first)")
	// A format may be several matches, and this runs one: --session says which.
	pickflags.Declare(flags, &options.race, "format")
	flags.Uint64Var(&options.seed, "seed", 1, "the seed `N`; the same one gives the same race")
	flags.TextVar(&options.vehicle, "vehicle", options.vehicle, "the circuit `CAR`: formula, truck, shifter or three-wheeler")
	flags.TextVar(&options.trim, "setup", options.trim, "the `SETUP` of a formula car or a truck: balanced, grip or speed")
	flags.TextVar(&options.session, "session", options.session, "the circuit `SESSION`: race, practice, q1, q2 or q3")
	flags.StringVar(&options.trace, "trace", "", "a `FILE` of inputs: for each tick, eight seats of steer, throttle, brake and buttons")
	flags.StringVarP(&options.output, "output", "o", "", "write the replay to `FILE`")
	options.asJSON = cli.JSONFlag(cmd)
	return cmd
}

func (o *raceOptions) run(cmd *cobra.Command) error {
	switch {
	case o.race.Laps == 0:
		return cli.Usage(fmt.Errorf("--laps must be from 1 to %d, not 0", sim.MaxLaps))
	case o.output == "-" && *o.asJSON:
		return cli.Usage(errors.New("--json and -o - cannot share standard output"))
	}
	if err := cmp.Or(cli.KeepInput(o.race.Track, o.output), cli.KeepInput(o.trace, o.output)); err != nil {
		return err
	}
	assets, err := o.findTrack(cmd.Flags().Changed("class"))
	if err != nil {
		return err
	}
	if err := o.refuseIdleFlags(cmd); err != nil {
		return cli.Usage(err)
	}
	setup, err := o.setup(assets)
	if err != nil {
		return err
	}
	trace, seats := new(soak.Trace), 1
	if o.trace != "" {
		if trace, err = cli.ReadTrace(o.trace, sim.MaxSeats, sim.Game.InputLayout(sim.Revision)); err != nil {
			return err
		}
		seats = sim.MaxSeats
	}
	spec, err := sim.Game.Spec(o.seed, seats, setup, assets...)
	if err != nil {
		return err
	}
	match, err := sim.Game.Start(spec)
	if err != nil {
		return err
	}
	recording, err := recordRace(cmd, match, trace)
	if err != nil {
		return err
	}
	if o.output != "" {
		if err := cli.WriteOutput(cmd, o.output, recording); err != nil || o.output == "-" {
			return err
		}
	}
	return printRace(cmd, match, *o.asJSON)
}

func recordRace(cmd *cobra.Command, match *core.Match, trace *soak.Trace) ([]byte, error) {
	state, course := sim.Game.State(match), sim.CourseOf(match)
	metres := (course.Track.Length * fixed.Num(course.Setup.Laps)).Round()
	bar := cli.Progress("racing", metres)
	defer bar.Finish() //nolint:errcheck // A bar that cannot be drawn is no fault of the race.
	return headless.Record(cmd.Context(), match, func(match *core.Match, frame *core.PackedFrame) {
		if match.Tick() < trace.Ticks() {
			for seat := range sim.MaxSeats {
				match.SetInput(frame, seat, trace.Input(match.Tick(), seat))
			}
		}
		if match.Tick()%(60*sim.TickRate) == 0 {
			_ = bar.Set64(min(max(state.Racers[state.Order[0]].Distance.Round(), 0), metres))
		}
	})
}

// refuseIdleFlags refuses a flag that would do nothing.
func (o *raceOptions) refuseIdleFlags(cmd *cobra.Command) error {
	given, forCars := cmd.Flags().Changed, []string{"vehicle", "setup", "session"}
	for _, pick := range picks.Table {
		if pick.CircuitOnly {
			forCars = append(forCars, pick.Name)
		}
	}
	for _, name := range forCars {
		if given(name) && o.race.Class != picks.CircuitCars {
			return fmt.Errorf("--%s needs --class circuit", name)
		}
	}
	switch timed := o.session.Timed(); {
	case given("minutes") && !timed:
		return errors.New("--minutes needs a timed --session: a race runs for --laps")
	case given("laps") && timed:
		return errors.New("--laps is for a race: a timed session runs for --minutes")
	case o.trim != sim.BalancedTrim && !o.vehicle.Info().HasTrims:
		return fmt.Errorf("the %s has only the balanced setup", o.vehicle)
	}
	return nil
}

// findTrack returns the assets that the track needs. A custom track is raced in its own class unless one was given.
func (o *raceOptions) findTrack(classGiven bool) (core.Assets, error) {
	if o.race.Track == "" {
		return nil, nil
	}
	found, compiled, err := openTrack(o.race.Track)
	if err != nil || compiled == nil {
		return nil, err
	}
	if !classGiven {
		o.race.Class = found.Class.String()
	}
	return core.Assets{compiled}, nil
}

// setup gives every racer the chosen car.
func (o *raceOptions) setup(assets core.Assets) (sim.Setup, error) {
	setup, err := lobby.SetupOf(o.race, assets)
	setup.Session, setup.Minutes, setup.Vehicle = o.session, uint8(o.race.Minutes), o.vehicle
	if o.trim != sim.BalancedTrim {
		for racer := range uint8(sim.MaxRacers) {
			setup.Drivers = append(setup.Drivers, sim.Driver{Livery: racer % sim.LiveryCount, Vehicle: uint8(o.vehicle), Trim: uint8(o.trim)})
		}
	}
	return setup, err
}
