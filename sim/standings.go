package sim

// rank keeps Order sorted. It is nearly sorted already, and each swap is an overtake.
func (r *race) rank() {
	for from := 1; from < len(r.Order); from++ {
		for at := from; at > 0; at-- {
			front, back := r.Order[at-1], r.Order[at]
			passer, passed := &r.Racers[back], &r.Racers[front]
			if !passer.outranks(passed) {
				break
			}
			r.Order[at-1], r.Order[at] = back, front
			passer.Place, passed.Place = uint8(at), uint8(at+1)
			if passed.Status == Running {
				r.tell(EventOvertake, int(back), int32(front), int32(at))
			}
		}
	}
}

// outranks reports whether a racer belongs before the one that is now a place ahead of it.
func (r *Racer) outranks(ahead *Racer) bool {
	switch {
	case ahead.Status == Flagged:
		return r.Status == Flagged && r.FinishTicks+r.Penalty < ahead.FinishTicks+ahead.Penalty
	case r.Status != ahead.Status:
		return r.Status != Retired
	case r.Checkpoints != ahead.Checkpoints:
		return r.Checkpoints > ahead.Checkpoints
	default:
		return r.Distance > ahead.Distance
	}
}
