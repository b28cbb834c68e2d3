package server

import (
	"io"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// trialSeconds is how far a trial plays past the end of a journal, which a crash leaves a second or two short.
const trialSeconds = 5

// try returns nil if a match seems safe to go on with.
func (r *runner) try(journal []byte, patience time.Duration) error {
	s := r.server
	// One at a time, so that a crash leaves a note in one room only.
	s.trying <- struct{}{}
	defer func() { <-s.trying }()
	defer r.risk(trialCall)()
	err := s.supervise(patience, func(bool) {}, func(w *watch) {
		w.enter()
		playOn(s.config.Rules, journal)
		w.leave()
	})
	if err != nil {
		return r.condemn(err)
	}
	return nil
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
		for range trialSeconds * resumed.Spec.TickRate {
			if match.Over() || match.Step(frame) != nil {
				break
			}
		}
	}
}
