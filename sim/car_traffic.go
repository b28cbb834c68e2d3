package sim

import "github.com/retick/retick/core/fixed"

// traffic is what a driver sees of the cars around it.
type traffic struct {
	// prey is the nearest car ahead that it is catching, and hunter is one close behind.
	prey, hunter uint8
	// squeeze is the side that the cars alongside leave it, and deficit how far the foremost of them is ahead.
	squeeze int8
	deficit fixed.Num
	// These say how near the cars are that have been picked so far.
	toAhead, toPrey, toLeft, toRight fixed.Num
}

// neighbour is one car as another sees it.
type neighbour struct {
	racer uint8
	// gap is ahead and beside to the left, both between the two middles. The cars touch within length and width.
	gap, beside, length, width fixed.Num
	closing                    fixed.Num
}

// survey finds the wake that a car is in, and the cars that its bot must reckon with.
func (r *carRace) survey(k car) traffic {
	const behind = 25 * metre
	bot := &k.bot
	seen := traffic{prey: Nobody, hunter: Nobody, toAhead: noLimit, toPrey: noLimit, toLeft: noLimit, toRight: noLimit}
	bot.ahead, bot.onLeft, bot.onRight, k.draught = Nobody, Nobody, Nobody, 0
	if r.Setup.Ghost || k.Pit != OnTrack {
		return seen
	}
	sight := r.wakeLength + 2*k.Speed.Abs()
	for i := range r.Racers {
		gap := r.Track.Gap(k.Progress, r.Racers[i].Progress)
		if gap < -behind || gap > sight || i == k.index {
			continue
		}
		other := r.car(i)
		if other.Pit != OnTrack || other.out() || other.InGarage || other.Status != Running && k.Status == Running {
			continue
		}
		s := neighbour{
			racer: uint8(i), gap: gap, beside: other.Offset - k.Offset, closing: k.Speed - other.Speed,
			length: (k.model.Length + other.model.Length) / 2, width: (k.model.Width + other.model.Width) / 2,
		}
		if s.overlaps() {
			seen.noteAlongside(bot, &s)
		}
		if gap < -s.length && s.closing < 0 && other.Place > k.Place {
			seen.hunter = s.racer
		}
		if gap >= s.length/2 {
			seen.noteAhead(k, &s, other.Offset-r.laneOffset(bot, other.Station))
		}
		if gap > s.length && other.Speed > 2*r.creep {
			k.draught = max(k.draught, r.wakeAt(&s))
		}
	}
	seen.squeeze = int8((seen.toLeft - seen.toRight).Sign())
	return seen
}

// wakeAt returns the strength of the wake of a car ahead, which fades with distance and towards its edges.
func (t *carTuning) wakeAt(s *neighbour) fixed.Num {
	if s.gap >= t.wakeLength || s.beside.Abs() >= t.wakeHalfWidth {
		return 0
	}
	return (whole - quotient(s.gap, t.wakeLength)).Mul(min(2*whole-2*quotient(s.beside.Abs(), t.wakeHalfWidth), whole))
}

// overlaps reports whether the two are side by side, or will be within a third of a second.
func (s *neighbour) overlaps() bool {
	later := s.gap - s.closing.Mul(whole/3)
	return min(s.gap, later) < s.length+2*metre && max(s.gap, later) > -s.length &&
		3*s.beside.Abs() > 2*s.width && s.beside.Abs() < 4*s.width
}

func (t *traffic) noteAlongside(bot *carBot, s *neighbour) {
	t.deficit = max(t.deficit, s.gap)
	if s.beside > 0 && s.beside < t.toLeft {
		t.toLeft, bot.onLeft = s.beside, s.racer
	} else if s.beside < 0 && -s.beside < t.toRight {
		t.toRight, bot.onRight = -s.beside, s.racer
	}
}

// noteAhead weighs a car ahead, which is offLane from where this car's lane will take it.
func (t *traffic) noteAhead(k car, s *neighbour, offLane fixed.Num) {
	clearance := s.width + metre/4
	inTheWay := s.beside.Abs() < clearance && s.gap < s.length+k.Speed.Abs()/2+3*metre || s.gap > s.length && offLane.Abs() < clearance
	if soon := s.gap - s.closing; inTheWay && soon < t.toAhead {
		t.toAhead, k.bot.ahead = soon, s.racer
	}
	if s.gap < t.toPrey && s.gap < s.length+3*metre+3*max(s.closing, 0) {
		t.toPrey, t.prey = s.gap, s.racer
	}
}
