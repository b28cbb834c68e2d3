package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/cmd/internal/headless"
	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

type raceOptions struct {
	setup                sim.Setup
	trim                 sim.Trim
	laps                 int
	seed                 uint64
	track, trace, output string
	asJSON               *bool
}

func raceCommand() *cobra.Command {
	options := raceOptions{setup: sim.DefaultSetup()}
	cmd := &cobra.Command{
		Use:   "race",
		Short: "Run a race with no window",
		Long: "Run a race with no window, and print its results. Bots drive. With --trace, a recording\n" +
			"drives eight seats until it runs out, and bots finish the race.",
		Example: "  retick race --track harbour --bots ace --tyres --rain -o race.rtk\n" +
			"  retick race --class circuit --track alpine --vehicle truck --setup speed",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return options.run(cmd) },
	}
	flags, setup := cmd.Flags(), &options.setup
	flags.StringVar(&options.track, "track", "", "a built-in track's `ID`, or a compiled track, layout or GeoJSON file (default: the class's first)")
	flags.IntVar(&options.laps, "laps", sim.DefaultLaps, fmt.Sprintf("`N` laps, from 1 to %d", sim.MaxLaps))
	flags.Uint64Var(&options.seed, "seed", 1, "the seed `N`; the same one gives the same race")
	flags.TextVar(&setup.Class, "class", setup.Class, "the `CLASS`, kart or circuit")
	flags.TextVar(&setup.Bots, "bots", setup.Bots, "the bots' `LEVEL`: basic, pro or ace")
	flags.TextVar(&setup.Vehicle, "vehicle", setup.Vehicle, "the circuit `CAR`: formula, truck, shifter or three-wheeler")
	flags.TextVar(&options.trim, "setup", options.trim, "the `SETUP` of a formula car or a truck: balanced, grip or speed")
	flags.TextVar(&setup.Session, "session", setup.Session, "the circuit `SESSION`: race, practice, q1, q2 or q3")
	flags.Uint8Var(&setup.Minutes, "minutes", 0, "a timed session's length in `MINUTES` (default: a few laps)")
	flags.BoolVar(&setup.Reset, "reset", false, "a wrecked circuit car returns to the track")
	flags.BoolVar(&setup.Assist, "assist", setup.Assist, "circuit cars have stability control")
	flags.BoolVar(&setup.Tyres, "tyres", false, "tyres wear")
	flags.BoolVar(&setup.Rain, "rain", false, "it rains from a lap that the seed picks")
	flags.BoolVar(&setup.Ghost, "ghost", false, "racers pass through each other")
	flags.BoolVar(&setup.FlyingStart, "flying-start", false, "the clock starts at the line, after a run-up")
	flags.StringVar(&options.trace, "trace", "", "a `FILE` of inputs: for each tick, eight seats of steer, throttle, brake and buttons")
	flags.StringVarP(&options.output, "output", "o", "", "write the replay to `FILE`")
	options.asJSON = cli.JSONFlag(cmd)
	return cmd
}

func (o *raceOptions) run(cmd *cobra.Command) error {
	switch {
	case o.laps < 1 || o.laps > sim.MaxLaps:
		return cli.Usage(fmt.Errorf("--laps must be from 1 to %d, not %d", sim.MaxLaps, o.laps))
	case o.output == "-" && *o.asJSON:
		return cli.Usage(errors.New("--json and -o - cannot share standard output"))
	}
	if err := cmp.Or(cli.KeepInput(o.track, o.output), cli.KeepInput(o.trace, o.output)); err != nil {
		return err
	}
	o.setup.Laps = uint8(o.laps)
	if err := o.chooseCars(cmd); err != nil {
		return cli.Usage(err)
	}
	assets, err := o.chooseTrack()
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
	spec, err := sim.Game.Spec(o.seed, seats, o.setup, assets...)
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

// chooseCars gives every racer the chosen setup, and refuses a flag that would do nothing.
func (o *raceOptions) chooseCars(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	for _, name := range []string{"vehicle", "setup", "session", "minutes", "reset", "assist"} {
		if given(name) && o.setup.Class != sim.CircuitClass {
			return fmt.Errorf("--%s needs --class circuit", name)
		}
	}
	switch timed := o.setup.Session.Timed(); {
	case given("minutes") && !timed:
		return errors.New("--minutes needs a timed --session: a race runs for --laps")
	case given("laps") && timed:
		return errors.New("--laps is for a race: a timed session runs for --minutes")
	case o.trim != sim.BalancedTrim && !o.setup.Vehicle.Info().HasTrims:
		return fmt.Errorf("the %s has only the balanced setup", o.setup.Vehicle)
	}
	if o.trim != sim.BalancedTrim {
		for racer := range uint8(sim.MaxRacers) {
			o.setup.Drivers = append(o.setup.Drivers, sim.Driver{Livery: racer % sim.LiveryCount, Vehicle: uint8(o.setup.Vehicle), Trim: uint8(o.trim)})
		}
	}
	if o.setup.Minutes > sim.MaxMinutes {
		return fmt.Errorf("--minutes must be at most %d, not %d", sim.MaxMinutes, o.setup.Minutes)
	}
	return nil
}

// chooseTrack puts the track in the setup, and returns the assets that it needs.
func (o *raceOptions) chooseTrack() ([][]byte, error) {
	if o.track == "" {
		tracks := track.Builtins()
		first := slices.IndexFunc(tracks, func(t track.Info) bool { return t.Class.String() == o.setup.Class.String() })
		o.track = tracks[first].ID
	}
	chosen, compiled, err := openTrack(o.track)
	switch {
	case err != nil:
		return nil, err
	case compiled == nil:
		o.setup.Track = chosen.ID
		return nil, nil
	default:
		o.setup.Track, o.setup.CustomTrack = "", core.AssetIDOf(compiled)
		return [][]byte{compiled}, nil
	}
}
