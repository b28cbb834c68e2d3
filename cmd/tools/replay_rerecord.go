package tools

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// shownFields is how many fields of one file a text report spells out.
const shownFields = 8

type rerecordReport struct {
	OK    bool             `json:"ok"`
	Files []rerecordedFile `json:"files"`
}

type rerecordedFile struct {
	Path     string    `json:"path"`
	Changed  bool      `json:"changed"`
	Ticks    core.Tick `json:"ticks"`
	OldTicks core.Tick `json:"old_ticks"`
	// Unfinished says that the inputs of a file that has changed run out before its match is over.
	Unfinished bool `json:"unfinished,omitempty"`
	// Tick is the first at which Fields differ, with the old value as A. Without fields it is the first checksum that does.
	Tick   *core.Tick       `json:"tick,omitempty"`
	Fields []core.FieldDiff `json:"fields,omitempty"`
	// Note says why there are no fields.
	Note  string `json:"note,omitempty"`
	Error string `json:"error,omitempty"`
}

func rerecordCommand(config Config) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rerecord PATH...",
		Short: "Record fixtures again under today's rules",
		Long: "Run the inputs of each replay under today's rules, and replace the file if it no longer reruns as recorded.\n" +
			"A folder stands for every .rtk file below it. One of an earlier revision is refused, and the exit status is 1.\n\n" +
			"A replay holds no states, so the fields that differ come from the rules that recorded it: those of the git commit\n" +
			"that last changed the file, or a build that is kept in the data folder.",
		Args: cobra.MinimumNArgs(1),
	}
	asJSON := cli.JSONFlag(cmd)
	data := cmd.Flags().String("data", defaultDataFolder(config), "the data `folder` whose kept builds may have recorded the files")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := replay.Find(args...)
		if err != nil {
			return err
		}
		report, earlier := rerecordReport{OK: true}, newEarlierRules(cmd, config, *data)
		for _, path := range paths {
			file := rerecordedFile{Path: path}
			if err := file.rerecord(cmd, config.Rules, earlier); cmd.Context().Err() != nil {
				return cmd.Context().Err()
			} else if err != nil {
				report.OK, file = false, rerecordedFile{Path: path, Error: err.Error()}
				cli.Complain(cmd, cli.InFile(path, err))
			} else if !*asJSON {
				file.print(cmd)
			}
			report.Files = append(report.Files, file)
		}
		return endReport(cmd, *asJSON, report, report.OK)
	}
	return cmd
}

func (f *rerecordedFile) rerecord(cmd *cobra.Command, rules *core.Rules, earlier *earlierRules) error {
	data, err := replay.ReadFile(f.Path)
	if err != nil {
		return err
	}
	limits := replay.Limits{Progress: func(_, _ core.Tick) error { return cmd.Context().Err() }}
	summary, mismatch := replay.Verify(rules, data, limits)
	old := summary.Replay
	if old == nil {
		return mismatch
	}
	if err := errors.Join(rules.CanRun(old.Spec.Game, old.Spec.Revision), old.CheckComplete()); err != nil {
		return err
	}
	if old.Spec.Revision < rules.Revision {
		return fmt.Errorf("it is of revision %d, which was released before revision %d, so it must go on rerunning as it is", old.Spec.Revision, rules.Revision)
	}
	if f.Ticks, f.OldTicks = old.Ticks, old.Ticks; mismatch == nil {
		return nil
	}
	fresh, err := replay.Rerecord(rules, old, "")
	if errors.Is(err, core.ErrNeedsNewerVersion) {
		// CanRun has ruled out a later revision, so it is the setup that has changed.
		return fmt.Errorf(`%w; if you have renamed or removed that field, tag the setup with retick:"was=NAME"`, err)
	} else if err == nil {
		fresh, err = replay.Compact(fresh)
	}
	if err != nil {
		return err
	}
	// Rules that are not deterministic would leave a fixture that can never pass.
	again, err := replay.Verify(rules, fresh, limits)
	if err != nil {
		return fmt.Errorf("it is left as it was, since today's rules do not rerun their own recording of it: %w", err)
	}
	renewed := again.Replay
	f.Changed, f.Ticks, f.Unfinished = true, renewed.Ticks, !again.Match.Over()
	if agreed, parted, differs := firstDifference(old, renewed); differs {
		f.Tick = &parted
		if tick, fields, err := earlier.compare(f.Path, old, data, fresh, agreed, parted); err != nil {
			f.Note = err.Error()
		} else {
			f.Tick, f.Fields = &tick, fields
		}
	}
	return cli.WriteOutput(cmd, f.Path, fresh)
}

// firstDifference returns the ticks of the last checksum that two replays share, and of the next one of either.
func firstDifference(a, b *replay.Replay) (agreed, parted core.Tick, differs bool) {
	for i := range min(len(a.Checksums), len(b.Checksums)) {
		if a.Checksums[i] != b.Checksums[i] {
			return agreed, min(a.Checksums[i].Tick, b.Checksums[i].Tick), true
		}
		agreed = a.Checksums[i].Tick
	}
	return 0, 0, false
}

func (f *rerecordedFile) print(cmd *cobra.Command) {
	path := cli.Text(f.Path)
	switch {
	case !f.Changed:
		cli.Printf(cmd, "%s: unchanged\n", path)
	case f.Tick == nil:
		cli.Printf(cmd, "%s: changed, though not in its states\n", path)
	case f.Fields == nil:
		cli.Printf(cmd, "%s: changed by tick %d\n  no fields: %s\n", path, *f.Tick, cli.Text(f.Note))
	default:
		cli.Printf(cmd, "%s: changed at tick %d\n", path, *f.Tick)
	}
	for _, field := range f.Fields[:min(len(f.Fields), shownFields)] {
		cli.Printf(cmd, "  %s: was %s, is %s\n", cli.Text(field.Path), cli.Text(field.A), cli.Text(field.B))
	}
	if len(f.Fields) > shownFields {
		cli.Printf(cmd, "  and more fields, which --json lists\n")
	}
	if f.Ticks != f.OldTicks {
		cli.Printf(cmd, "  it now ends at tick %d, not %d\n", f.Ticks, f.OldTicks)
	}
	if f.Unfinished {
		cli.Printf(cmd, "  its inputs run out before the match is over\n")
	}
}
