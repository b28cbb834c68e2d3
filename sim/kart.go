package sim

import (
	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

// kartClass is the kart class on one course.
type kartClass struct {
	kartTuning
	level kartBotTuning
	guide kartGuide
	// stint is how far a set of tyres lasts when driven gently.
	stint fixed.Num
	// fade is accelFade for each metre a second.
	fade fixed.Num
}

// kartRace is one tick's view of a kart race.
type kartRace struct {
	race
	*kartClass
}

// kart is both halves of one kart.
type kart struct {
	*Racer
	*Kart
	index int
}

func (s *State) kart(i int) kart { return kart{&s.Racers[i], &s.Karts[i], i} }

func loadKarts(table kartTuning, c *Course) *kartClass {
	class := &kartClass{kartTuning: table}
	class.level = class.bots[c.botLevel()]
	class.guide = newKartGuide(c.Track, &class.kartTuning)
	class.stint = class.stintLength(c)
	class.fade = class.accelFade.Div(class.topSpeed)
	return class
}

func (kc *kartClass) start(s *State, c *Course) {
	s.Karts = make([]Kart, len(s.Racers))
	s.Hazards, s.Homings = make([]Hazard, 0, maxHazards), make([]Homing, 0, maxHomings)
	s.CoinsBack, s.BoxesBack = make([]core.Tick, len(c.Track.Coins)), make([]core.Tick, len(c.Track.Boxes))
	s.itemDraws = itemStream.draws(s.Seed, 0, 0)
	for i := range s.Karts {
		s.Karts[i] = Kart{hopPressed: 255, turnRate: kc.slowestTurn, bot: kc.newBot(s.Seed, i)}
	}
}

func (kc *kartClass) service(race, int) int16 { return 0 }
func (kc *kartClass) obey(race, int, []byte)  {}

// Karts have no sectors or gaps, so the race's own clocks are enough.
func (kc *kartClass) timeLap(race, int) {}
func (kc *kartClass) keepTime(race)     {}

func (kc *kartClass) solvedLap(c *Course, _ int) fixed.Num { return c.Track.LapTime }

func (kc *kartClass) step(shared race) {
	r := kartRace{shared, kc}
	if r.Phase == Countdown {
		for i := range r.Karts {
			r.waitOnGrid(r.kart(i))
		}
		return
	}
	band := r.stretchBand()
	for i := range r.Karts {
		k := r.kart(i)
		r.drive(k, band)
		r.runTimers(k)
		if len(r.Track.Near(k.Station)) > 0 || k.onRamp {
			r.meetFeatures(k)
		}
		if k.Trailing || k.pressed.Has(input.Item) {
			r.useItem(k)
		}
	}
	r.meetKarts()
	r.runHazards()
	r.runHomings()
	r.signalWheel()
	r.planBots()
}

func (r *kartRace) runTimers(k kart) {
	runDown(&k.Boost)
	runDown(&k.Slipstream)
	runDown(&k.Star)
	runDown(&k.ItemWait)
	runDown(&k.bumpTicks)
	k.BoostGain *= fixed.Num(min(k.Boost, 1))
}

// meetFeatures lets a kart meet what is painted on, or stands on, its piece of road.
func (r *kartRace) meetFeatures(k kart) {
	var ramp *track.Feature
	wasOnPad := k.onPad
	k.onPad = false
	near := r.Track.Near(k.Station)
	for i := range near {
		switch feature := &near[i]; feature.Kind {
		case track.Coin:
			r.takeCoin(k, feature)
		case track.Box:
			r.takeBox(k, feature)
		case track.Pad:
			r.crossPad(k, feature, wasOnPad)
		case track.Ramp:
			if r.Track.Covers(feature, k.Progress, k.Offset, 0) {
				ramp = feature
			}
		case track.Stack:
			r.hitStack(k, feature)
		case track.RaisedKerb:
			r.hitRaisedKerb(k, feature)
		case track.WheelZone:
			r.meetWheel(k)
		case track.FeatureKinds:
		}
	}
	if ramp != nil || k.onRamp {
		r.rideRamp(k, ramp)
	}
}

// meetKarts runs what happens between karts, each pair once.
func (r *kartRace) meetKarts() {
	var towedBy [MaxKarts]uint8 // one more than the index of the kart in front
	racers, reach := r.Racers, r.draftLength+r.draftHalfWidth
	for i := 1; i < len(racers); i++ {
		for j := range i {
			if !within(racers[i].Pos, racers[j].Pos, reach) {
				continue
			}
			a, b := r.kart(i), r.kart(j)
			apart := a.Pos.Sub(b.Pos)
			if r.tows(b, a, apart) {
				towedBy[i] = uint8(j + 1)
			} else if r.tows(a, b, apart.Neg()) {
				towedBy[j] = uint8(i + 1)
			}
			if within(a.Pos, b.Pos, 2*r.radius+r.hazardBehind) {
				r.touch(a, b)
			}
		}
	}
	for i := range r.Karts {
		if towedBy[i] == 0 || r.Karts[i].Star > 0 {
			r.Karts[i].Draft = 0
		} else {
			r.draft(r.kart(i), int32(towedBy[i])-1)
		}
	}
}
