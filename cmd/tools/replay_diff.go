package tools

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/jsonreplay"
)

type diffReport struct {
	Same bool `json:"same"`
	// Start has what differs of the seed, the setup and the number of seats.
	Start []core.FieldDiff `json:"start"`
	replay.Difference
}

func diffCommand(rules *core.Rules) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Find the first tick and field at which two replays part",
		Long: "Find the first frame, and the first state, in which two replays differ, and print each field with its value\n" +
			"in A and in B. The exit status is 0 if they are the same match, and 1 if not.",
		Args: cobra.ExactArgs(2),
	}
	asJSON := cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var players [2]*replay.Player
		for i, path := range args {
			var err error
			if players[i], err = cli.PlayReplay(rules, path); err != nil {
				return err
			}
		}
		report, err := diffReplays(rules, players, args)
		if err != nil {
			return err
		}
		if !*asJSON {
			report.print(cmd, players[0].Replay().Ticks)
		} else if err := cli.PrintJSON(cmd, report); err != nil {
			return err
		}
		for i, player := range players {
			if err := player.Replay().CheckComplete(); err != nil {
				return cli.InFile(args[i], err)
			}
		}
		if !report.Same {
			return cli.ErrReported
		}
		return nil
	}
	return cmd
}

func diffReplays(rules *core.Rules, players [2]*replay.Player, paths []string) (diffReport, error) {
	report := diffReport{Start: []core.FieldDiff{}}
	var starts [2][3]string
	for i, player := range players {
		spec := player.Replay().Spec
		setup, err := jsonreplay.Setup(rules, spec)
		if err != nil {
			return report, cli.InFile(paths[i], err)
		}
		starts[i] = [3]string{fmt.Sprint(spec.Seed), string(setup), fmt.Sprint(spec.Seats)}
	}
	for i, name := range [3]string{"seed", "setup", "seats"} {
		if starts[0][i] != starts[1][i] {
			report.Start = append(report.Start, core.FieldDiff{Path: name, A: starts[0][i], B: starts[1][i]})
		}
	}
	var err error
	report.Difference, err = replay.Diff(players[0], players[1])
	report.Same = len(report.Start) == 0 && report.Difference.Same()
	if failed, ok := errors.AsType[*replay.DiffError](err); ok && failed.Second {
		return report, cli.InFile(paths[1], err)
	} else if ok {
		return report, cli.InFile(paths[0], err)
	}
	return report, cli.InFile(paths[0]+" and "+paths[1], err)
}

func (r diffReport) print(cmd *cobra.Command, ticks core.Tick) {
	if r.Same {
		cli.Printf(cmd, "the same match, %d ticks\n", ticks)
	}
	printFields := func(place string, fields []core.FieldDiff) {
		for _, field := range fields {
			cli.Printf(cmd, "%s%s: A %s, B %s\n", place, field.Path, cli.Text(field.A), cli.Text(field.B))
		}
	}
	printFields("", r.Start)
	if r.Frame != nil {
		printFields(fmt.Sprintf("frame %d ", r.Frame.Tick), r.Frame.Fields)
	}
	if r.State != nil {
		printFields(fmt.Sprintf("tick %d ", r.State.Tick), r.State.Fields)
	}
	if r.End != nil {
		printFields("", r.End.Fields)
	}
}
