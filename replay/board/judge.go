package board

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// Run is a replay that a board has accepted.
type Run struct {
	Score int64
	// Inputs is a hash of the inputs and commands up to the finish. Two files of one run have the same.
	Inputs [sha256.Size]byte
	// Replay is recorded anew from the rerun, so it holds nothing of the sender's but the setup and the frames.
	Replay []byte
}

// Judging is what [Board.Judge] is told besides the replay. The zero value works.
type Judging struct {
	// Name and Build go into the new replay.
	Name, Build string
	// Progress is called every few hundred ticks. An error from it ends the work.
	Progress func() error
}

const progressTicks = 600

// CheckSpec says why a match is not the board's, if it is not. It runs no rules.
func (b Board) CheckSpec(spec core.Spec) error {
	switch want := b.Spec; {
	case spec.Game != want.Game:
		return errors.New("it is of another game")
	case spec.Revision != want.Revision:
		return fmt.Errorf("it was played under revision %d of the rules, and the board is for revision %d", spec.Revision, want.Revision)
	case spec.Seed != want.Seed:
		return errors.New("its seed is not the board's")
	case spec.TickRate != want.TickRate || spec.TicksPerSecond() != want.TicksPerSecond():
		return errors.New("it was played at another speed than the board's")
	case spec.Seats != want.Seats:
		return fmt.Errorf("it has %d seats, and the board's match has %d", spec.Seats, want.Seats)
	case !slices.EqualFunc(spec.Assets, want.Assets, bytes.Equal),
		!bytes.Equal(spec.Setup, want.Setup) && (b.SameSetup == nil || !b.SameSetup(spec.Setup)):
		return errors.New("its setup is not the board's")
	}
	return nil
}

// Judge reruns a replay, and returns its run or says why the board does not take it.
func (b Board) Judge(rules *core.Rules, sent *replay.Replay, judging Judging) (run Run, err error) {
	if err := errors.Join(b.CheckSpec(sent.Spec), sent.CheckComplete()); err != nil {
		return run, err
	}
	header := sent.Header
	header.Spec.Names, header.Spec.Build = []string{judging.Name}, judging.Build
	match, err := header.StartMatch(rules)
	if err != nil {
		return run, err
	}
	frames, inputs, finished := sent.Frames(), sha256.New(), false
	run.Replay, err = replay.Record(match, func(next *core.PackedFrame) error {
		tick := match.Tick()
		if !finished && tick > 0 {
			run.Score, finished = b.Score(match)
		}
		if tick == sent.Ticks {
			return io.EOF
		}
		if judging.Progress != nil && tick%progressTicks == 0 {
			if err := judging.Progress(); err != nil {
				return err
			}
		}
		frame, err := frames.At(tick)
		if err != nil {
			return err
		}
		if next.CopyFrom(frame); !finished {
			hashFrame(inputs, frame)
		}
		return b.checkFrame(frame, tick, finished)
	})
	if err != nil {
		return Run{}, err
	}
	if rerun, err := replay.Parse(run.Replay); err != nil || !slices.Equal(rerun.Checksums, sent.Checksums) {
		return Run{}, errors.New("the server's rules do not rerun it as it was recorded")
	}
	if !finished {
		if run.Score, finished = b.Score(match); !finished {
			return Run{}, errors.New("it ends before the finish")
		}
	}
	inputs.Sum(run.Inputs[:0])
	return run, nil
}

func (b Board) checkFrame(frame *core.PackedFrame, tick core.Tick, finished bool) error {
	const firstSeat = 1
	switch {
	case (frame.Marks.Present|frame.Marks.Away)&^firstSeat != 0:
		return fmt.Errorf("a second player is in it at tick %d", tick)
	case !finished && frame.Marks.Present != firstSeat:
		return fmt.Errorf("its player was not at the controls at tick %d", tick)
	}
	for _, command := range frame.Commands {
		if command.Seat != 0 || b.AcceptCommand == nil || !b.AcceptCommand(command.Data) {
			return fmt.Errorf("it has a command at tick %d that the board does not allow, such as a take-over", tick)
		}
	}
	return nil
}

// hashFrame writes to a hash, which never fails.
func hashFrame(hash io.Writer, frame *core.PackedFrame) {
	_, _ = hash.Write(frame.Inputs)
	for _, command := range frame.Commands {
		_, _ = hash.Write(append(binary.AppendUvarint(nil, uint64(len(command.Data))), command.Data...))
	}
}
