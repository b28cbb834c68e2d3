package sim

import (
	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
)

// Units for the tuning tables.
const (
	second     = TickRate
	metre      = fixed.One
	perSecond  = fixed.One // one metre, or one radian, a second
	perSecond2 = fixed.One // one metre a second, each second
	whole      = fixed.One
)

func percent(n fixed.Num) fixed.Num { return whole * n / 100 }

// raceTuning holds the figures that every class shares.
type raceTuning struct {
	// scoredThrough is the last phase in which laps count. If it is the outro, the race has an [Ending].
	scoredThrough Phase

	countdown, outro, awayLimit, lastMinute int32
	// A race is capped at capSlack and the time that its distance takes at capSpeed.
	capSlack int32
	capSpeed fixed.Num
	// runUp is how far a flying start moves the grid back.
	runUp fixed.Num

	wrongWay, respawnShield uint8
	// lostBeyond is how far behind a wall a racer must be to respawn.
	lostBeyond fixed.Num

	rainRise int32
	shower   showerTuning

	shortestStop, longestStop int32
	// pitBraking slows a racer for the limiter and for its box, and over boxApproach it is drawn in.
	pitBraking, boxApproach      fixed.Num
	radioFrom, radioTo, wornTyre fixed.Num
}

func firstRaceTuning() raceTuning {
	return raceTuning{
		scoredThrough: Racing,
		countdown:     5 * second, outro: 3 * second, awayLimit: 20 * second, lastMinute: 60 * second,
		capSlack: 120 * second, capSpeed: 6 * perSecond,
		runUp:    100 * metre,
		wrongWay: 2 * second, respawnShield: second, lostBeyond: 4 * metre,
		rainRise:     20 * second,
		shortestStop: 2 * second, longestStop: 3 * second,
		pitBraking: 22 * perSecond2, boxApproach: 10 * metre,
		radioFrom: 120 * metre, radioTo: 15 * metre, wornTyre: percent(30),
	}
}

// stream names one mechanic's random numbers. New ones go at the end.
type stream uint64

const (
	rainStream stream = iota + 1
	pitStream
	itemStream
	wheelStream
	kartBotStream
	carBotStream
	noseStream
	strategyStream
	breakdownStream
	debrisStream
)

// draws returns a mechanic's generator for one occasion, such as one racer's second stop.
func (s stream) draws(seed uint64, racer int, occasion int32) core.Rand {
	return core.NewRand(seed, uint64(s)|uint64(racer)<<8|uint64(occasion)<<16)
}

// runDown takes a tick off a timer.
func runDown[T uint8 | uint16](timer *T) { *timer -= min(*timer, 1) }

// countUp adds a tick to a count that stops at its largest value.
func countUp(count *uint8) { *count = min(*count, 254) + 1 }

// strength turns a speed into an event's value.
func strength(speed fixed.Num) int32 { return int32((speed * 100).Round()) }
