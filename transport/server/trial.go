package server

import (
	"errors"
	"fmt"
	"io"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// trialSeconds is how far a trial plays past the end of a journal, which a crash leaves a second or two short.
const trialSeconds = 5

// try returns no error if a match seems safe to go on with. Call done once the room has been restored.
func (r *runner) try(trial job) (done func(), err error) {
	s := r.server
	ctx, cancel := s.untilStopping()
	defer cancel()
	done = func() {}
	err = inTurn(ctx, s.trying, func() error {
		_, err := s.runInWorker(ctx, trial)
		return err
	})
	if errors.Is(err, errNoWorker) {
		// One room at a time, so that a crash leaves a note in that room only.
		s.tryingHere.Lock()
		done = s.tryingHere.Unlock
		survived := r.risk(trialCall)
		_, err = s.runHere(trial, func(bool) {})
		survived()
	}
	switch {
	case err == nil:
		return done, nil
	case errors.As(err, new(*faultError)):
		return done, r.condemn(fmt.Errorf("in a trial of its match, %w", err))
	case errors.Is(err, errWorkerKilled):
		// It may have been for the memory that it took.
		r.note(func(n *notes) { n.Crashes = append(n.Crashes, trialCall) })
	}
	return done, errRestarting
}

// playOn reruns a journal and steps past its end, once as if its players held their last inputs and once as if they
// were away. All that matters is whether it returns: a room deals with errors and panics itself.
func playOn(rules *core.Rules, journal []byte) {
	resumed, err := replay.Resume(rules, journal, io.Discard)
	if err != nil || resumed.Complete {
		return
	}
	held, away := resumed.Match.NewFrame(), resumed.Match.NewFrame()
	last, err := resumed.Frames().At(resumed.Ticks - 1)
	if err == nil {
		copy(held.Inputs, last.Inputs)
	}
	for seat := range resumed.Spec.Seats {
		if err != nil || last.Marks.Of(seat) != core.Empty {
			held.Marks.Set(seat, core.Present)
			away.Marks.Set(seat, core.Away)
		}
	}
	for _, frame := range []*core.PackedFrame{&held, &away} {
		match := resumed.Match.Clone()
		for range trialSeconds * resumed.Spec.TicksPerSecond() {
			if match.Over() || match.Step(frame) != nil {
				break
			}
		}
	}
}
