package tools

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/jsonreplay"
)

type infoReport struct {
	Game     string          `json:"game"`
	Revision core.Revision   `json:"revision"`
	Build    string          `json:"build,omitempty"`
	TickRate int             `json:"tick_rate"`
	Speed    int             `json:"speed,omitempty"`
	Seed     uint64          `json:"seed,string"`
	Setup    json.RawMessage `json:"setup,omitempty"`
	Seats    int             `json:"seats"`
	Names    []string        `json:"names"`
	Assets   int             `json:"assets"`
	Ticks    core.Tick       `json:"ticks"`
	Complete bool            `json:"complete"`
	// Checksum is the last one, which is at ChecksumTick.
	Checksum     string    `json:"checksum"`
	ChecksumTick core.Tick `json:"checksum_tick"`
}

func infoCommand(rules *core.Rules) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "info FILE",
		Short: "Say what a replay holds, without rerunning it",
		Long: "Say what a replay holds, without rerunning it.\n" +
			"A file that is cut short, or that this build cannot play, is still described, and the exit status is 1.",
		Args: cobra.ExactArgs(1),
	}
	asJSON := cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		parsed, err := cli.ReadReplay(args[0])
		if err != nil {
			return err
		}
		report, fault := describeReplay(rules, parsed)
		if !*asJSON {
			report.print(cmd)
		} else if err := cli.PrintJSON(cmd, report); err != nil {
			return err
		}
		return cli.InFile(args[0], fault)
	}
	return cmd
}

// describeReplay reports what it can, along with anything that keeps the replay from playing whole.
func describeReplay(rules *core.Rules, parsed *replay.Replay) (report infoReport, err error) {
	spec, last := parsed.Spec, parsed.LastChecksum()
	report = infoReport{
		Game: spec.Game, Revision: spec.Revision, Build: spec.Build, TickRate: spec.TickRate, Speed: spec.Speed, Seed: spec.Seed,
		Seats: spec.Seats, Names: append([]string{}, spec.Names...), Assets: len(spec.Assets),
		Ticks: parsed.Ticks, Complete: parsed.Complete, Checksum: cli.Checksum(last.Sum), ChecksumTick: last.Tick,
	}
	if _, err := parsed.StartMatch(rules); err != nil {
		return report, err
	}
	if report.Setup, err = jsonreplay.Setup(rules, spec); err != nil {
		return report, err
	}
	return report, parsed.CheckComplete()
}

func (r infoReport) print(cmd *cobra.Command) {
	rate := core.Spec{TickRate: r.TickRate, Speed: r.Speed}.TicksPerSecond()
	length := time.Duration(r.Ticks) * time.Second / time.Duration(rate)
	cli.Printf(cmd, "game      %s, revision %d\n", cli.Text(r.Game), r.Revision)
	if r.Build != "" {
		cli.Printf(cmd, "build     %s\n", r.Build)
	}
	cli.Printf(cmd, "seed      %d\n", r.Seed)
	if r.Setup != nil {
		cli.Printf(cmd, "setup     %s\n", cli.Text(string(r.Setup)))
	}
	cli.Printf(cmd, "seats     %d\n", r.Seats)
	if len(r.Names) > 0 {
		cli.Printf(cmd, "names     %s\n", cli.Text(strings.Join(r.Names, ", ")))
	}
	if r.Assets > 0 {
		cli.Printf(cmd, "assets    %d\n", r.Assets)
	}
	cli.Printf(cmd, "ticks     %d (%s at %d a second)\n", r.Ticks, length.Round(10*time.Millisecond), rate)
	if r.Speed != 0 {
		cli.Printf(cmd, "speed     %d%%\n", r.Speed)
	}
	cli.Printf(cmd, "complete  %t\n", r.Complete)
	cli.Printf(cmd, "checksum  %s at tick %d\n", r.Checksum, r.ChecksumTick)
}
