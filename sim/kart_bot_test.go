package sim

import (
	"fmt"
	"testing"

	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

// withBot has a bot at full speed on the straight, and a human standing far behind.
func withBot(t *testing.T, level BotLevel, edits ...func(*track.Track)) (*rig, kart) {
	t.Helper()
	r := underWay(t, 1, Setup{Bots: level, Field: 2}, edits...)
	r.run(1)
	bot := r.place(1, 0, 0, 30)
	bot.bot.wander, bot.Boost = 0, 0
	r.place(0, -100, 0, 0)
	return r, bot
}

func (r *rig) driveTo(k kart, distance float64) {
	r.until(func() bool { return k.Distance > num(distance) })
}

func TestABotDodgesAHazardAndPassesAKart(t *testing.T) {
	r, bot := withBot(t, Pro)
	r.Hazards = append(r.Hazards, Hazard{Position: r.positionAt(r.Track.Spot(num(60), 0)), Ticks: 1000})
	r.place(0, 250, 0, 0)
	r.driveTo(bot, 270)
	equal(t, "spins", r.count(EventSpin), 0)
	equal(t, "bumps", r.count(EventBump), 0)
}

func TestABotDodgesTheRunawayWheel(t *testing.T) {
	spins := 0
	for from := 0.0; from < 60; from += 2 {
		r, bot := withBot(t, Ace, withFeature(track.WheelZone, 200, 0, 4, 7))
		r.until(r.saw(EventMarshal))
		r.place(1, 100+from, 0, 30)
		r.driveTo(bot, 220)
		spins += r.count(EventSpin)
	}
	equal(t, "spins", spins, 0)
}

func TestABotWaitsByItsLevelBeforeUsingAnItem(t *testing.T) {
	for level, seconds := range map[BotLevel]float64{Basic: 2, Pro: 1, Ace: 0.2} {
		r, bot := withBot(t, level)
		bot.Item = ItemStar
		about(t, level.String(), num(float64(r.until(r.saw(EventItem)))/second), seconds, 0.07)
	}
}

func TestABotKeepsHomingAndHornUntilTheyHaveATarget(t *testing.T) {
	for _, item := range []Item{ItemHoming, ItemHorn} {
		r, bot := withBot(t, Ace)
		bot.Item = item
		r.run(2 * second)
		equal(t, "held with nobody about", bot.Item, item)
		r.place(0, bot.Distance.Float()+5, 3, 30)
		r.run(second/4, flatOut)
		equal(t, fmt.Sprint(item, " with a kart just ahead"), bot.Item, NoItem)
	}
}

func TestABotSparesWornTyres(t *testing.T) {
	drifts := func(life float64) int {
		r := newRace(t, 1, 1, Setup{Bots: Ace, Laps: 1, Field: 1})
		r.Racers[0].TyreLife = num(life)
		r.until(r.match.Over)
		return r.count(EventDrift)
	}
	below(t, "drifts at 21%", 0, drifts(0.21))
	equal(t, "drifts at 19%", drifts(0.19), 0)
}

func TestABotThatGetsNowhereBacksOut(t *testing.T) {
	r, bot := withBot(t, Pro)
	ticks := r.until(func() bool {
		r.place(1, 100, 0, 0)
		return bot.Input == input.Input{Steer: bot.Input.Steer, Brake: input.Full}
	})
	about(t, "seconds", num(float64(ticks)/second), 2, 0.1)
}
