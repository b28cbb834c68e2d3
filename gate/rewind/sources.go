package rewind

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// defaultTicks is the length of a generated match: a minute at the usual tick rate.
const defaultTicks = 3600

// Generated inputs are held for a while, as people hold them, and a seat now and then leaves.
const (
	meanHoldTicks    = 12
	meanPresentTicks = 900
	meanAbsentTicks  = 45
)

// Options shapes a generated match. The zero value is ready to use.
type Options struct {
	// Ticks ends a match that the rules have not ended by then. Zero means 3,600.
	Ticks core.Tick
	// Command, if set, is asked once a tick for each present seat. It returns one
	// of the game's commands, or nil. The soak takes the same function.
	Command func(match *core.Match, seat int, luck *core.Rand) []byte
	// Edit, if set, may change each generated frame before it is stepped, to
	// steer the match where random inputs would not take it.
	Edit func(match *core.Match, frame *core.PackedFrame)
}

// Generated runs the sync test on inputs that follow from the spec's seed.
func Generated(rules *core.Rules, spec core.Spec, options Options) error {
	tester, err := NewTester(rules, spec)
	if err != nil {
		return err
	}
	match := tester.Match()
	// The stream is one that no game is likely to draw from.
	random := core.NewRand(spec.Seed, ^uint64(0))
	held, frame := match.NewFrame(), match.NewFrame()
	held.Marks = core.AllPresent(spec.Seats)
	for match.Tick() < cmp.Or(options.Ticks, defaultTicks) && !match.Over() {
		held.Commands = held.Commands[:0]
		for seat := range spec.Seats {
			generate(&random, &held, seat, match.InputLayout())
			if options.Command != nil && held.Marks.Of(seat) == core.Present {
				if data := options.Command(match, seat, &random); data != nil {
					held.Commands = append(held.Commands, core.Command{Seat: uint8(seat), Data: bytes.Clone(data)})
				}
			}
		}
		frame.CopyFrom(&held)
		if options.Edit != nil {
			options.Edit(match, &frame)
		}
		if err := tester.Step(&frame); err != nil {
			return err
		}
	}
	return tester.Finish()
}

func generate(random *core.Rand, frame *core.PackedFrame, seat int, layout *core.InputLayout) {
	input := frame.Inputs[seat*layout.Size:][:layout.Size]
	switch present := frame.Marks.Of(seat) == core.Present; {
	case !present:
		if random.Chance(1, meanAbsentTicks) {
			frame.Marks.Set(seat, core.Present)
		}
	case random.Chance(1, meanPresentTicks):
		frame.Marks.Set(seat, [...]core.Mark{core.Away, core.Empty}[random.Below(2)])
		clear(input)
	default:
		for _, field := range layout.Fields {
			if random.Chance(1, meanHoldTicks) {
				for i := range field.Size {
					input[i] = byte(random.Uint64())
				}
				if field.Bool {
					input[0] &= 1
				}
			}
			input = input[field.Size:]
		}
	}
}

// File runs the sync test on the frames of a replay file. It leaves the recorded
// checksums to the gate, so it also serves for a replay that no longer verifies.
func File(rules *core.Rules, path string) error {
	data, err := replay.ReadFile(path)
	if err == nil {
		err = Replay(rules, data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Replay is [File] for a file's bytes.
func Replay(rules *core.Rules, data []byte) error {
	recording, err := replay.Parse(data)
	if err != nil {
		return err
	}
	if _, err := recording.StartMatch(rules); err != nil {
		return err
	}
	tester, err := NewTester(rules, recording.Spec)
	if err != nil {
		return err
	}
	frames := recording.Frames()
	for tick := range recording.Ticks {
		frame, err := frames.At(tick)
		if err != nil {
			return err
		}
		if err := tester.Step(frame); err != nil {
			return err
		}
	}
	return cmp.Or(tester.Finish(), recording.CheckComplete())
}
