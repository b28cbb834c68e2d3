package rollback

import "github.com/retick/retick/core"

const (
	// slewShare is the inverse of the most by which a clock runs fast or slow: 4% is hard to see or hear.
	slewShare = 25
	// slewTicks is the time constant with which a small error is corrected.
	slewTicks = 16
	// farOut is an error that is better jumped or waited out than slewed, in beats.
	farOut = 10
	// maxAutoDelay, in beats, is the most that rollback mode takes of a player's reactions to shorten rewinds.
	maxAutoDelay = 3
)

// pace is a session's clock. Tick t is shown from position t on.
type pace struct {
	position span
	// shown is the tick of the state to draw.
	shown core.Tick
	// delay is how far the inputs are ahead of the position. It eases towards the larger of wantedDelay, which follows
	// the choice, and leastDelay, which keeps the prediction within the window and the machine's means.
	delay                   span
	wantedDelay, leastDelay core.Tick
	levelDelay              core.Tick // that of the session which this one keeps level with
	choice                  Delay
	// set is false until the clock has first been placed, and holding while it waits for a host that fell behind.
	set, holding bool
	// buffered is the smoothed time by which the frames are ahead of a session that follows them.
	buffered span
	stalled  span
}

func (p *pace) restart(tick core.Tick) {
	p.position, p.shown, p.set, p.holding, p.leastDelay = spanOf(tick), tick, false, false, 0
}

// slew returns the correction to make in so much elapsed time for an error.
func slew(miss, elapsed span) span {
	const precision = 1 << 10
	return (miss.within(slewTicks*oneTick) / slewTicks * (elapsed * precision / oneTick) / precision).within(elapsed / slewShare)
}

// keepPace moves the clock, and returns the tick before which inputs are due.
func (s *Session) keepPace() core.Tick {
	if s.predicts() {
		return s.lead()
	}
	return s.follow()
}

// lead runs ahead of the host, so that each input lands a margin before its seal.
func (s *Session) lead() core.Tick {
	p, elapsed, margin := &s.pace, s.watch.elapsed, s.link.upMargin()
	if s.link.clockSamples == 0 && !p.set {
		p.position, p.shown = spanOf(s.frames.end), s.frames.end
		return s.inputs.next
	}
	// A third of the lead, mostly rounded down, so that a host in the same room or process costs none.
	s.chooseDelay(min((s.link.roundTrip+margin)/3, maxAutoDelay*s.link.beat)-oneTick*7/8, oneTick*5/4)
	s.findLeastDelay()
	delay := max(p.wantedDelay, p.leastDelay)
	clock := p.position + p.delay + elapsed
	var miss span
	if s.link.clockSamples > 0 {
		miss = s.watch.now + s.link.offsetAt(s.watch.now) + margin - clock
	}
	// Before the first input is taken, nobody can see the clock move.
	unseen := !p.set || s.inputs.first == s.inputs.next
	p.holding = !unseen && miss < 0 && (p.holding || miss < -farOut*s.link.beat)
	switch {
	case unseen:
		clock, p.delay, p.set = clock+miss, spanOf(delay), true
	case p.holding:
		clock -= min(elapsed, -miss)
		p.stalled += min(elapsed, -miss)
	case miss > margin+s.link.beat:
		clock += miss
	default:
		correction := slew(miss, elapsed)
		clock += correction
		// The position may be slewed by as much again, but only to a total of the same share.
		limit := elapsed / slewShare
		p.delay += min(max(spanOf(delay)-p.delay, correction-limit), correction+limit)
	}
	// Delay that is needed cannot wait to be eased in: the picture stands still for it.
	p.delay = max(p.delay, spanOf(p.leastDelay))
	p.position = clock - p.delay
	wanted, limit := p.position.floor()+1, s.frames.end+s.window
	if wanted > limit && !s.sealed.Over() {
		p.stalled += elapsed
	}
	// Frames that are ahead of the inputs mean that the clock is far behind. They are shown as they come.
	inputEnd := min(clock.floor()+1, limit+delay)
	if inputEnd < s.frames.end {
		wanted, inputEnd = s.frames.end, max(inputEnd, s.inputs.next)
	}
	p.shown = min(max(p.shown, s.affordableTick(wanted)), limit)
	return inputEnd
}

// follow plays sealed frames evenly, just far enough behind their arrival to ride out jitter and loss.
func (s *Session) follow() core.Tick {
	p, elapsed, end := &s.pace, s.watch.elapsed, spanOf(s.frames.end)
	// Frames come whole, so on average half of one is waiting even on a perfect link.
	target := oneTick/2 + s.link.downSlack
	if s.seats != 0 {
		trip := s.link.roundTrip + s.link.upMargin()
		s.chooseDelay(s.link.fullLead(), oneTick*3/2)
		target = min(target, oneTick/2+max(spanOf(p.wantedDelay)-trip, 0)) + s.link.handicap()
	} else {
		// A screen's drivers feel every bit of its buffer, and the waiting half tick already covers a steady link.
		target -= min(s.link.leastSlack(), oneTick/2)
	}
	position := p.position + elapsed
	switch buffered := end - position; {
	case !p.set && end <= p.position:
		position = p.position // no frame has come yet
	case !p.set || buffered > target+oneTick+farOut*s.link.beat:
		position, p.buffered, p.set = max(end-target-oneTick/2, p.position), target, true
	default:
		p.buffered += (buffered - p.buffered) / 8
		position += slew(p.buffered-target, elapsed)
	}
	if position > end {
		if !s.sealed.Over() {
			p.stalled += position - end
		}
		position = end
	}
	p.position, p.shown = position, max(p.shown, min(position.floor()+1, s.frames.end))
	// A process that only wakes now and then gives no inputs, or a lockstep host would keep waiting for it.
	if !s.running || s.watch.froze {
		return s.inputs.next
	}
	return position.floor() + 1 + p.wantedDelay
}
