package sim

import "github.com/retick/retick/core/fixed"

// MaxRating is the best of each of the [Ratings].
const MaxRating = 100

// Ratings say how good a circuit car and its driver are, each from 1 to MaxRating. Zero is unrated, which is the car or
// the bot of a race without ratings. The best car is the unrated one, so ratings only ever take something away from it.
type Ratings struct {
	// Power, Grip and Reliability are the team's. They hold whoever drives.
	Power       uint8 `msgpack:"power" json:"power,omitempty"`
	Grip        uint8 `msgpack:"grip" json:"grip,omitempty"`
	Reliability uint8 `msgpack:"reliability" json:"reliability,omitempty"`
	// Pace, Consistency and Racecraft are a bot's, within the race's level of bots. Pace is how much of the grip it
	// uses. Consistency is how little that varies, and how seldom it is timid. Racecraft is how quickly it starts,
	// how often it defends, and how long it holds on in a duel or with a quicker car behind.
	Pace        uint8 `msgpack:"pace" json:"pace,omitempty"`
	Consistency uint8 `msgpack:"consistency" json:"consistency,omitempty"`
	Racecraft   uint8 `msgpack:"racecraft" json:"racecraft,omitempty"`
}

func (r Ratings) highest() uint8 {
	return max(r.Power, r.Grip, r.Reliability, r.Pace, r.Consistency, r.Racecraft)
}

// ratingTuning holds what a rating of nothing would lose.
type ratingTuning struct {
	power, grip, pace fixed.Num
	// A quicker car within hounding seconds adds its edge in pace to the pressure at each look. At nerve, a driver of middling
	// racecraft runs wide for up to mistake looks.
	hounding, nerve fixed.Num
	mistake         uint8
	// breakdowns is in races of a thousand. With race control, an unrated bot breaks down once in lapsToBreakdown.
	breakdowns, lapsToBreakdown int32
}

// kept returns the share that a rating leaves, if a rating of nothing would lose so much.
func kept(rating uint8, loss fixed.Num) fixed.Num {
	if rating == 0 {
		return whole
	}
	return whole - loss*fixed.Num(MaxRating-rating)/MaxRating
}

// rated returns a team's own copy of a model. Its guide still serves, since it has no more grip.
func (t *ratingTuning) rated(m *carModel, ratings Ratings) *carModel {
	if ratings.Power == 0 && ratings.Grip == 0 {
		return m
	}
	own := *m
	own.powerKept, own.gripKept = kept(ratings.Power, t.power), kept(ratings.Grip, t.grip)
	own.power = m.power.Mul(own.powerKept)
	return &own
}

// carDriver is how one racer's bot drives.
type carDriver struct {
	carBotTuning
	// talent is the thousandths of spread that it loses in every race, so that a championship has favourites.
	talent int32
	// Two cars side by side hold up the whole field, so after patience looks the one that is behind gives way.
	// One that is not half alongside does so sooner.
	patience uint8
	// nerve is the pressure that it stands. An unrated one has none, and feels none.
	nerve fixed.Num
}

func (t *ratingTuning) driver(level carBotTuning, racer int, ratings Ratings) carDriver {
	d := carDriver{carBotTuning: level, talent: int32(racer*7+9) % MaxRacers * 300 / MaxRacers, patience: 5 * looksPerSecond}
	if ratings.Pace > 0 {
		d.pace, d.talent = d.pace.Mul(kept(ratings.Pace, t.pace)), 0
	}
	// These two are the level's own at a rating of 50, and go from a quarter of that to seven quarters.
	quarters := func(rating int32) int32 { return 25 + rating*150/MaxRating }
	if ratings.Consistency > 0 {
		erratic := quarters(MaxRating - int32(ratings.Consistency))
		d.spread, d.lapses = d.spread*fixed.Num(erratic)/100, d.lapses*erratic/100
	}
	if ratings.Racecraft > 0 {
		craft := quarters(int32(ratings.Racecraft))
		d.defence, d.patience, d.reaction = d.defence*craft/100, uint8(int32(d.patience)*craft/100), d.reaction*(300-craft)/200
		d.nerve = t.nerve * fixed.Num(100+craft) / 200
	}
	return d
}

// feelPressure wears down a rated driver who is holding up a quicker car, so that merit tells over a race.
func (r *carRace) feelPressure(k car) {
	bot, nerve := &k.bot, r.drivers[k.index].nerve
	runDown(&bot.cracked)
	if nerve == 0 || int(k.Place) == len(r.Order) || r.Setup.Session.Timed() || r.Setup.Ghost {
		return
	}
	chaser := r.car(int(r.Order[k.Place]))
	edge := chaser.bot.pace - bot.pace
	// One that is lapping a car is not what holds the others up. To run wide then would leave the whole queue behind it.
	lapping := bot.ahead != Nobody && r.Cars[bot.ahead].Flag == BlueFlag
	if edge <= 0 || k.Flag >= YellowFlag || lapping || !chaser.touchable() || k.Distance-chaser.Distance > chaser.Speed.Mul(r.ratings.hounding)+2*k.model.Length {
		bot.pressure, bot.cracked = bot.pressure*63/64, 0
		return
	}
	if bot.cracked > 0 {
		return
	}
	if bot.pressure += edge; bot.pressure > nerve {
		bot.pressure, bot.cracked = 0, r.ratings.mistake
	}
}

// breakdownAt returns the race distance at which a car will fail, or zero if it will not.
func (t *ratingTuning) breakdownAt(seed uint64, c *Course, racer int) fixed.Num {
	draws, laps := breakdownStream.draws(seed, racer, 0), int32(c.Setup.Laps)
	var fails bool
	switch rating := int32(c.Setup.Driver(racer).Ratings.Reliability); {
	case c.Setup.Session.Timed():
	case rating > 0:
		fails = draws.Chance(t.breakdowns*(MaxRating-rating), 1000*MaxRating)
	case c.Setup.RaceControl:
		fails = draws.Chance(laps, t.lapsToBreakdown)
	}
	if !fails {
		return 0
	}
	return c.Track.Length * fixed.Num(laps) * fixed.Num(draws.Between(1, 999)) / 1000
}

// breakDown retires a car that has reached its failure. A player's unrated car is spared.
func (r *carRace) breakDown(k car) {
	k.breaksAt = 0
	if k.Status == Running && r.scoring() && (!k.Human || r.Setup.Driver(k.index).Ratings.Reliability > 0) {
		r.retire(k.index, BrokeDown)
	}
}
