package tools

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/core"
)

type stateReport struct {
	Tick     core.Tick   `json:"tick"`
	Checksum string      `json:"checksum"`
	State    stateFields `json:"state"`
}

// stateFields is a state as one JSON object, from each field's path to its value, in the state's own order.
type stateFields struct{ match *core.Match }

func (s stateFields) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for path, literal := range s.match.Fields() {
		value, err := jsonOf(literal)
		if err != nil {
			return nil, err
		}
		if len(out) > 1 {
			out = append(out, ',')
		}
		out = fmt.Appendf(out, "%q:%s", path, value)
	}
	return append(out, '}'), nil
}

// jsonOf turns a field's value into JSON. What JSON has no word for, such as NaN or &Units[2], becomes a string.
func jsonOf(literal string) ([]byte, error) {
	text, err := strconv.Unquote(literal)
	switch {
	case err == nil:
		return json.Marshal(text)
	case literal == "nil":
		return []byte("null"), nil
	case json.Valid([]byte(literal)):
		return []byte(literal), nil
	}
	return json.Marshal(literal)
}

func stateCommand(rules *core.Rules) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "state FILE",
		Short: "Print every field of the state at a tick",
		Args:  cobra.ExactArgs(1),
	}
	tick := cmd.Flags().Int32("tick", 0, "print the state after this many frames (default: the last)")
	asJSON := cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *tick < 0 {
			return cli.Usage(fmt.Errorf("--tick is %d, and ticks start at 0", *tick))
		}
		player, err := cli.PlayReplay(rules, args[0])
		if err != nil {
			return err
		}
		target := player.Replay().Ticks
		if cmd.Flags().Changed("tick") {
			if core.Tick(*tick) > target {
				return fmt.Errorf("%s: there is no tick %d: it ends at tick %d", args[0], *tick, target)
			}
			target = core.Tick(*tick)
		}
		if err := player.Seek(target); err != nil {
			return cli.InFile(args[0], err)
		}
		if err := printState(cmd, player.Match(), *asJSON); err != nil {
			return err
		}
		return cli.InFile(args[0], player.Replay().CheckComplete())
	}
	return cmd
}

func printState(cmd *cobra.Command, match *core.Match, asJSON bool) error {
	report := stateReport{Tick: match.Tick(), Checksum: cli.Checksum(match.Checksum()), State: stateFields{match}}
	if asJSON {
		return cli.PrintJSON(cmd, report)
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	_, _ = fmt.Fprintf(out, "tick %d, checksum %s\n", report.Tick, report.Checksum)
	for path, value := range match.Fields() {
		_, _ = fmt.Fprintf(out, "%s = %s\n", path, value)
	}
	return out.Flush()
}
