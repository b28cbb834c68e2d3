package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/load"
	"github.com/retick/retick/transport/native"
)

func loadCommand() *cobra.Command {
	config := load.Config{Rules: sim.Game.Rules, Drive: driveLikeABot}
	var race picks.Race
	var duration time.Duration
	cmd := &cobra.Command{
		Use:   "load --server URL",
		Short: "Run real clients against a server of your own",
		Long: "Fill rooms with clients that race, compare checksums and reconnect, then verify every replay that they were shown. " +
			"The exit status is 1 after any desync, or any lost seat, race or result.\n\n" +
			"The clients share one address, so for over 32 rooms raise the server's --max-connections-per-address, " +
			"--max-rooms-per-address, --max-joins and --max-requests.",
		Example: "  retick load --server http://localhost:8080 --rooms 10 --duration 1m",
		Args:    cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&config.Servers, "server", nil, "the server's `URL`; give several for the nodes of a cluster")
	flags.IntVar(&config.Rooms, "rooms", 10, "rooms to open, at 20 a second")
	flags.IntVar(&config.Players, "players", 8, "players in each room")
	flags.DurationVar(&duration, "duration", 30*time.Second, "how long to race")
	flags.StringVar((*string)(&config.Transport), "transport", string(transport.WebTransport), "webtransport or websocket")
	flags.StringVar(&race.Track, "track", "oval", "the built-in track")
	flags.IntVar(&race.Laps, "laps", 1, "laps in each race")
	asJSON := cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if config.Picks, err = (lobby.Rules{}).CheckPicks(picks.Encode(race), nil); err != nil {
			return cli.Usage(err)
		}
		if err := checkLoad(config, duration); err != nil {
			return cli.Usage(err)
		}
		native.TuneForSmallPackets()
		ctx, cancel := context.WithTimeout(cmd.Context(), duration)
		defer cancel()
		finish := showTimeLeft(ctx, duration)
		report, err := load.Run(ctx, config)
		cancel()
		finish()
		if err != nil {
			return err
		}
		if *asJSON {
			err = cli.PrintJSON(cmd, report)
		} else {
			printLoad(cmd, report)
		}
		if err == nil && !report.OK {
			return cli.ErrReported
		}
		return err
	}
	return cmd
}

func checkLoad(config load.Config, duration time.Duration) error {
	switch seats := (lobby.Rules{}).Seating().Max; {
	case len(config.Servers) == 0:
		return errors.New("name a server of your own with --server URL")
	case config.Rooms < 1 || duration <= 0:
		return errors.New("--rooms and --duration must be above zero")
	case config.Players < 1 || config.Players > seats:
		return fmt.Errorf("--players must be from 1 to %d", seats)
	case config.Transport != transport.WebTransport && config.Transport != transport.WebSocket:
		return errors.New("--transport must be webtransport or websocket")
	}
	return nil
}

func driveLikeABot(match *core.Match, seat int) core.PackedInput {
	return sim.Game.Pack(sim.CourseOf(match).BotInput(sim.Game.State(match), seat))
}

// showTimeLeft moves a progress bar until ctx ends. The function that it returns waits for that.
func showTimeLeft(ctx context.Context, duration time.Duration) (finish func()) {
	bar, done := cli.Progress("racing", int64(duration/time.Second)+1), make(chan struct{})
	go func() {
		defer close(done)
		for {
			select {
			case <-time.After(time.Second):
				_ = bar.Add(1)
			case <-ctx.Done():
				_ = bar.Finish()
				return
			}
		}
	}()
	return func() { <-done }
}

func printLoad(cmd *cobra.Command, r load.Report) {
	cli.Printf(cmd, "%d players in %d rooms over %s\n", r.Players, r.Rooms, r.Transport)
	cli.Printf(cmd, "races           %d, with %d replays verified\n", r.Matches, r.ReplaysVerified)
	cli.Printf(cmd, "seal lateness   p50 %.1f ms, p99 %.1f ms, as the clients see it\n", r.SealLateness.P50, r.SealLateness.P99)
	cli.Printf(cmd, "round trip      p50 %.1f ms, p99 %.1f ms\n", r.RoundTrip.P50, r.RoundTrip.P99)
	cli.Printf(cmd, "longest gap     %.0f ms\n", r.LongestGap)
	cli.Printf(cmd, "bytes a second  %.0f up and %.0f down for each player\n", r.BytesUp, r.BytesDown)
	cli.Printf(cmd, "reconnects      %d\ndesyncs         %d\nlost seats      %d\n", r.Reconnects, r.Desyncs, r.LostSeats)
	for _, failure := range r.Failures {
		cli.Printf(cmd, "FAIL %s\n", cli.Text(failure))
	}
}
