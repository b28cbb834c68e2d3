//go:build !retick_release

package tools

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
)

type soakFlags struct {
	players, ticks, delay, kbits int
	seed                         uint64
	rtt, slowRTT, jitter         time.Duration
	loss                         float64
	mode, trace, output          string
	chaos                        bool
}

// maxSoakRTT is well past the point at which every seat is away.
const maxSoakRTT = 10 * time.Second

func soakCommand(config Config) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "soak",
		Short: "Play a match over a simulated network",
		Long: "Play a match over a simulated network in virtual time, and check that every seat can play, and that the host,\n" +
			"every session and a rerun of the replay agree. The same flags give the same run.",
		Example: "  soak --players 8 --rtt 100ms --jitter 20ms --loss 5\n  soak --chaos --seed 7 --mode lockstep",
		Args:    cobra.NoArgs,
	}
	var f soakFlags
	flags := cmd.Flags()
	players := cmp.Or(config.Soak.Players, min(max(2, config.Rules.MinSeats), config.Rules.MaxSeats))
	flags.IntVar(&f.players, "players", players, "number of players")
	flags.IntVar(&f.ticks, "ticks", soak.DefaultTicks, "ticks to play, unless the match ends sooner")
	flags.Uint64Var(&f.seed, "seed", 1, "seed of the match, the inputs and the faults")
	flags.DurationVar(&f.rtt, "rtt", 100*time.Millisecond, "round trip from each player to the host")
	flags.DurationVar(&f.slowRTT, "slow-rtt", 0, "round trip of seat 0 alone")
	flags.DurationVar(&f.jitter, "jitter", 0, "most by which each packet is early or late")
	flags.Float64Var(&f.loss, "loss", 0, "`percent` of datagrams lost in each direction")
	flags.IntVar(&f.kbits, "kbits", 0, "speed of each player's line, each way, in `kbit/s`; also tries a late joiner")
	flags.IntVar(&f.delay, "delay", -1, "input delay in `ticks`, or -1 for automatic")
	flags.StringVar(&f.mode, "mode", config.Serve.Netcode.Mode.String(), "rollback or lockstep")
	flags.StringVar(&f.trace, "trace", "", "`file` of packed inputs, tick after tick, in place of generated ones")
	flags.BoolVar(&f.chaos, "chaos", false, "let the seed pick faults, rejoins, desyncs and crashes, then heal the network")
	flags.StringVarP(&f.output, "output", "o", "", "write the replay to a `file`")
	asJSON := cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		report, err := f.run(cmd, config)
		if err != nil {
			return err
		}
		if !*asJSON {
			printSoak(cmd, report)
		} else if err := cli.PrintJSON(cmd, report); err != nil {
			return err
		}
		if f.output != "" {
			if err := cli.WriteOutput(cmd, f.output, report.Replay); err != nil {
				return err
			}
		}
		if !report.Converged {
			return fmt.Errorf("%s; repeat with: %s", report.Failure, repeatSoak(cmd))
		}
		return nil
	}
	return cmd
}

func (f *soakFlags) options(tickRate int) (soak.Options, error) {
	options := soak.Options{
		Seed: f.seed, Ticks: core.Tick(f.ticks), Chaos: f.chaos, SlowLatency: f.slowRTT / 2,
		Network: netsim.Conditions{Latency: f.rtt / 2, Jitter: f.jitter, Loss: f.loss / 100, Kbits: f.kbits},
	}
	if f.delay >= 0 {
		options.Delay = rollback.FixedDelay(f.delay)
	}
	switch mode := strings.ToLower(strings.TrimSpace(f.mode)); mode {
	case rollback.Rollback.String():
	case rollback.Lockstep.String():
		options.Mode = rollback.Lockstep
	default:
		return options, fmt.Errorf("--mode is %q, and must be rollback or lockstep", f.mode)
	}
	switch {
	case f.players < 1 || f.players > core.MaxSeats:
		return options, fmt.Errorf("--players is %d, and must be from 1 to %d", f.players, core.MaxSeats)
	case f.ticks < 1 || f.ticks > soak.MaxTicks:
		return options, fmt.Errorf("--ticks is %d, and must be from 1 to %d", f.ticks, soak.MaxTicks)
	case f.delay < -1 || f.delay > tickRate:
		return options, fmt.Errorf("--delay is %d, and must be from 0 to %d, or -1", f.delay, tickRate)
	case f.kbits < 0:
		return options, fmt.Errorf("--kbits is %d, and must be a speed, or 0 for no limit", f.kbits)
	case !(f.loss >= 0 && f.loss < 100):
		return options, fmt.Errorf("--loss is %v, and must be a percentage from 0 to under 100", f.loss)
	case min(f.rtt, f.slowRTT, f.jitter) < 0 || max(f.rtt, f.slowRTT, f.jitter) > maxSoakRTT:
		return options, fmt.Errorf("--rtt, --slow-rtt and --jitter must be from 0 to %v", maxSoakRTT)
	case f.output == "-":
		return options, errors.New("--output needs a file, since the report goes to standard output")
	}
	return options, nil
}

func (f *soakFlags) run(cmd *cobra.Command, config Config) (*soak.Report, error) {
	rules := config.Rules
	options, err := f.options(rules.TickRate)
	if err != nil {
		return nil, cli.Usage(err)
	}
	if err := cli.KeepInput(f.trace, f.output); err != nil {
		return nil, err
	}
	newSpec := config.Soak.Spec
	if newSpec == nil {
		newSpec = func(seed uint64, players int) (core.Spec, error) {
			return rules.NewSpec(seed, players, rules.NewSetup())
		}
	}
	spec, err := newSpec(f.seed, f.players)
	if err == nil {
		_, err = rules.Start(spec)
	}
	if err != nil {
		return nil, cli.Usage(fmt.Errorf("--players %d: %w", f.players, err))
	}
	if f.trace != "" {
		options.Trace, err = cli.ReadTrace(f.trace, cmp.Or(config.Soak.TraceSeats, f.players), rules.InputLayout(spec.Revision))
		if err != nil {
			return nil, err
		}
	}
	options.Command = config.Soak.Command
	bar := cli.Progress("soaking", int64(f.ticks))
	defer bar.Finish() //nolint:errcheck // a bar that cannot be drawn does not fail the soak
	options.Progress = func(done, _ core.Tick) error {
		_ = bar.Set(int(done))
		return cmd.Context().Err()
	}
	return soak.Run(rules, spec, options)
}

var plainWord = regexp.MustCompile(`^[\w./:=+-]+$`)

// repeatSoak returns the command line that was run, quoted for a shell.
func repeatSoak(cmd *cobra.Command) string {
	words := []string{cmd.CommandPath()}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		word := "--" + flag.Name + "=" + flag.Value.String()
		if !plainWord.MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		words = append(words, word)
	})
	return strings.Join(words, " ")
}

func printSoak(cmd *cobra.Command, report *soak.Report) {
	cli.Printf(cmd, "seat  up B/s  down B/s  stalled   late   away  delay  rewinds  depth p50  p99\n")
	for seat, p := range report.Players {
		cli.Printf(cmd, "%4d  %6d  %8d  %7d  %5d  %5d  %5d  %7d  %9d  %3d\n", seat, p.UpBytesPerSecond, p.DownBytesPerSecond,
			p.StalledTicks, p.LateInputs, p.AwayTicks, p.InputDelay, p.Rewinds, p.RewindDepthP50, p.RewindDepthP99)
	}
	var faults []string
	for _, name := range slices.Sorted(maps.Keys(report.Faults)) {
		faults = append(faults, fmt.Sprintf("%s %d", name, report.Faults[name]))
	}
	if len(faults) > 0 {
		cli.Printf(cmd, "faults: %s\n", strings.Join(faults, ", "))
	}
	if report.Commands > 0 {
		cli.Printf(cmd, "commands sealed: %d\n", report.Commands)
	}
	if join := report.LateJoin; join != nil {
		cli.Printf(cmd, "a late joiner got in after %.2f s and %d bytes\n", join.Seconds, join.Bytes)
	}
	if report.Converged {
		cli.Printf(cmd, "converged after %d ticks, with %d desyncs healed of %d injected\n",
			report.Ticks, report.Desyncs, report.InjectedDesyncs)
	}
}
