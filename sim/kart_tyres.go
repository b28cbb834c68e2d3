package sim

import "github.com/retick/retick/core/fixed"

// tyreState is what tyres with so much life left give: shares of top speed and grip, and how many radians the kart
// slides wide at full lock.
type tyreState struct{ life, speed, grip, slide fixed.Num }

func (t *kartTuning) tyresAt(life fixed.Num) tyreState {
	if life >= whole {
		return t.wear[0]
	}
	i := 1
	for i < len(t.wear)-1 && life < t.wear[i].life {
		i++
	}
	fresher, older := &t.wear[i-1], &t.wear[i]
	share := (life - older.life).Div(fresher.life - older.life)
	return tyreState{
		life:  life,
		speed: fixed.Lerp(older.speed, fresher.speed, share),
		grip:  fixed.Lerp(older.grip, fresher.grip, share),
		slide: fixed.Lerp(older.slide, fresher.slide, share),
	}
}

// stintLength goes by laps, so that tyres matter as much on a long track as on a short one.
func (t *kartTuning) stintLength(c *Course) fixed.Num {
	laps := max(c.Setup.Laps, t.shortestStint)
	if c.Track.HasPit() {
		laps = min(laps, t.longestStint)
	}
	return c.Track.Length * fixed.Num(laps)
}

func (r *kartRace) wearTyres(k kart) {
	travelled := k.Speed.Abs() / TickRate
	if k.Drift != 0 {
		travelled = travelled.Mul(r.driftWear)
	}
	// A tick's wear on a long track is under one step of a Num, so the remainder is carried.
	k.wearOwed += travelled << fixed.FractionBits
	worn := k.wearOwed / r.stint
	k.wearOwed -= worn * r.stint
	k.TyreLife = max(k.TyreLife-worn, 0)
}
