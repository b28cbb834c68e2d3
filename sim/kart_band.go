package sim

import "github.com/retick/retick/core/fixed"

// rubberBand is the stretch of the race that the running humans cover. Without any it is slack.
type rubberBand struct {
	rear, front fixed.Num
	taut        bool
}

func (r *kartRace) stretchBand() rubberBand {
	var band rubberBand
	for i := range r.Racers {
		racer := &r.Racers[i]
		switch {
		case !racer.Human || racer.Status != Running:
		case band.taut:
			band.rear, band.front = min(band.rear, racer.Distance), max(band.front, racer.Distance)
		default:
			band = rubberBand{racer.Distance, racer.Distance, true}
		}
	}
	return band
}

// pull returns the share of top speed that the band adds to a kart, or takes from it.
func (b rubberBand) pull(r *kartRace, k kart) fixed.Num {
	if !b.taut || k.Human {
		return 0
	}
	stretch := func(gap fixed.Num) fixed.Num { return (gap - r.bandFrom).Clamp(0, r.bandSpan) }
	return (r.bandGain*stretch(b.rear-k.Distance) - r.level.bandLoss*stretch(k.Distance-b.front)) / r.bandSpan
}
