package runner

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/internal/job"
	"github.com/retick/retick/gate/rewind"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/builds/work"
)

// Main does the gate's jobs until standard input ends. Given several games, it
// runs each replay with the one that the replay names.
//
// Compiled for wasip1, the same program is the rules of a build that a server keeps.
func Main(game *core.Rules, more ...*core.Rules) {
	var err error
	if slices.Contains(os.Args, work.Argument) {
		err = work.Serve(append([]*core.Rules{game}, more...)...)
	} else {
		err = job.Read(os.Stdin, func(j *job.Job) error {
			var result job.Result
			if err := do(j, &result, game, more); err != nil {
				_, result.Panicked = errors.AsType[*core.PanicError](err)
				result.Error = err.Error()
			}
			return job.Write(os.Stdout, &result)
		})
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "runner:", err)
		os.Exit(1)
	}
}

func do(j *job.Job, result *job.Result, game *core.Rules, more []*core.Rules) error {
	if j.AskFloats {
		result.Floats = game.Floats || slices.ContainsFunc(more, func(other *core.Rules) bool { return other.Floats })
		return nil
	}
	recording, err := replay.Parse(j.Replay)
	if err != nil {
		return err
	}
	for _, other := range more {
		if other.Name == recording.Spec.Game {
			game = other
		}
	}
	if j.Sync {
		return rewind.Replay(game, j.Replay)
	}
	match, err := recording.StartMatch(game)
	switch {
	case err != nil:
		return err
	case len(j.Compare) == 2:
		result.Fields, err = compare(match, j.Compare[0], j.Compare[1])
		return err
	case j.Window != nil:
		kept := 0
		return rerun(recording, match, result, func() bool {
			if match.Tick() < j.Window.From {
				return true
			}
			result.Sums = append(result.Sums, match.Checksum())
			if kept < job.SnapshotBytes {
				snapshot := match.AppendSnapshot(nil)
				result.Snapshots, kept = append(result.Snapshots, snapshot), kept+len(snapshot)
			}
			return match.Tick() < j.Window.To
		})
	default:
		return rerun(recording, match, result, func() bool {
			recorded, due := recording.ChecksumAt(match.Tick())
			if !due {
				return true
			}
			computed := match.Checksum()
			result.Checksums = append(result.Checksums, core.Checksum{Tick: match.Tick(), Sum: computed})
			return computed == recorded
		})
	}
}

// rerun calls look at every state from the first, for as long as it returns true.
func rerun(recording *replay.Replay, match *core.Match, result *job.Result, look func() bool) error {
	frames := recording.Frames()
	for look() && match.Tick() < recording.Ticks {
		result.Tick = match.Tick()
		frame, err := frames.At(match.Tick())
		if err != nil {
			return err
		}
		if err := match.Step(frame); err != nil {
			return err
		}
	}
	return nil
}

func compare(match *core.Match, a, b []byte) ([]core.FieldDiff, error) {
	other := match.Clone()
	if err := errors.Join(match.Restore(a, 0), other.Restore(b, 0)); err != nil {
		return nil, err
	}
	return match.Diff(other), nil
}
