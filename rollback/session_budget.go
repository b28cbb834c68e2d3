package rollback

import "github.com/retick/retick/core"

// maxBacklog, in beats, is how far a slow machine's picture may trail before one long frame catches up. A machine
// with no step to spare would otherwise make every later frame late too.
const maxBacklog = 6

// observeWorkload is called at the start of each frame of a session that predicts.
func (s *Session) observeWorkload() {
	steps := s.stats.Steps - s.stepsObserved
	s.stepsObserved = s.stats.Steps
	if s.pace.set && !s.watch.froze && !s.sealed.Over() {
		s.workload.observe(s.watch.elapsed, steps, s.link.fullLead().ceil())
	}
	if s.workload.failedAt == s.watch.now {
		// The frames that were too long are over, and need no margin.
		s.link.cadence = min(s.link.cadence, 2*s.workload.goal)
	}
}

// frameWasUnusual reports whether the last frame was part of a trial or caught up on a backlog. A margin for such
// frames would only deepen the rewinds.
func (s *Session) frameWasUnusual() bool {
	return s.predicts() && (s.workload.phase != noTrial || s.workload.sinceOverrun == 0 && !s.keepsChosenDelay())
}

// keepsChosenDelay reports whether a slow machine holds to a fixed or capped delay, by correcting less often. One
// that cannot afford a step for each state and one to spare would hardly ever correct, and takes more delay instead.
func (s *Session) keepsChosenDelay() bool {
	return (s.pace.choice.fixed || s.pace.choice.capped) && s.workload.depth >= 2
}

// affordableTick returns the newest tick, up to the wanted one, that this frame has the time to show.
func (s *Session) affordableTick(wanted core.Tick) core.Tick {
	w := &s.workload
	switch {
	case w.phase == lightPhase:
		return min(wanted, s.pace.shown+w.lightTicks())
	case !w.limited() || s.keepsChosenDelay():
		return wanted
	}
	affordable, ready := s.sealed.Tick()+w.budget(), min(wanted, s.frames.end)
	if spanOf(ready-affordable) > maxBacklog*s.link.beat {
		w.sinceOverrun = 0
		return ready
	}
	if wanted > s.frames.end+w.budget() && !s.sealed.Over() {
		s.pace.stalled += s.watch.elapsed
	}
	return min(wanted, affordable)
}

// stepWithinBudget brings the predicted state to the tick that is to be shown. If a rewind would take too long, it
// goes on from what it has, and the sealed state gets the steps that are left.
func (s *Session) stepWithinBudget() error {
	w, shown, from := &s.workload, s.pace.shown, s.sealed.Tick()
	budget, until, steps := w.budget(), min(s.frames.end, shown), s.stats.Steps
	overBudget := shown-from > budget
	canGoOn := shown > s.frames.end && from < s.predicted.Tick() && s.predicted.Tick() <= shown && shown-from <= 2*s.window
	postponed := overBudget && canGoOn && !w.mayOverrun()
	if postponed {
		until = min(until, s.predicted.Tick(), from+budget-(shown-s.predicted.Tick()))
	}
	if err := s.stepSealed(until); err != nil {
		return err
	}
	if !postponed {
		if s.checkAgainstForecast(); s.stale || !overBudget && w.mustRewind() {
			s.rewind()
		}
	}
	err := s.predict()
	if overBudget && canGoOn && !postponed && s.stats.Steps-steps > int64(budget) {
		w.sinceOverrun = 0
	}
	return err
}
