package sim

import (
	"fmt"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

func beforeRamp(t *testing.T, offset float64) (*rig, kart) {
	t.Helper()
	r := underWay(t, 1, Setup{}, withFeature(track.Ramp, 30, 0, 4, 3))
	return r, r.place(0, 0, offset, 30)
}

func TestTrickWindowIsATenthOfASecondEitherSideOfTheLip(t *testing.T) {
	r, _ := beforeRamp(t, 0)
	toLip := r.until(r.saw(EventJump), flatOut)
	for late, want := range map[int]bool{-7: false, -6: true, 0: true, 6: true, 7: false} {
		r, k := beforeRamp(t, 0)
		r.run(toLip+late-1, flatOut)
		r.run(1, input.Input{Throttle: input.Full, Buttons: input.Hop})
		r.run(10, flatOut)
		below(t, "height in the jump", metre, k.Z)
		r.until(r.saw(EventLand), flatOut)
		equal(t, fmt.Sprint("orange boost for a hop at ", late), k.Boost == 35 && k.BoostGain == percent(30), want)
	}
}

func TestATrickLeavesAStrongerBoostAlone(t *testing.T) {
	r, k := beforeRamp(t, 0)
	r.until(r.saw(EventJump), flatOut)
	r.Karts[0].Item = ItemBoost
	r.run(1, input.Input{Buttons: input.Hop | input.Item})
	r.until(r.saw(EventLand), flatOut)
	equal(t, "tricks", r.count(EventTrick), 1)
	equal(t, "gain", k.BoostGain, percent(40))
}

func TestARampCoversPartOfTheRoad(t *testing.T) {
	r, _ := beforeRamp(t, 4)
	r.run(2*second, flatOut)
	equal(t, "jumps", r.count(EventJump), 0)
}

func TestOnlyAcesTrick(t *testing.T) {
	for level, want := range map[BotLevel]int{Basic: 0, Pro: 0, Ace: 1} {
		r := underWay(t, 1, Setup{Bots: level}, withFeature(track.Ramp, 30, 0, 4, 3))
		r.frame.Marks.Set(0, core.Empty)
		r.until(r.saw(EventLand))
		equal(t, level.String(), r.count(EventTrick), want)
	}
}
