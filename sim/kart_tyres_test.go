package sim

import (
	"fmt"
	"testing"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
)

func TestWornTyresSlideWide(t *testing.T) {
	for life, want := range map[float64]float64{1: 0, 0.6: 0, 0.3: 0.05, 0: 0.15} {
		r := underWay(t, 1, Setup{})
		k := r.place(0, 0, 0, 20)
		k.TyreLife = num(life)
		r.run(20, input.Input{Throttle: input.Full, Steer: input.FullRight})
		about(t, fmt.Sprint("slide at ", life), (k.Vel.Angle() - k.Heading).Radians(), want, 0.001)
	}
}

func TestTyresFadeSteeplyUnder30Percent(t *testing.T) {
	r := underWay(t, 1, Setup{})
	speedAt := func(life fixed.Num) fixed.Num {
		r.Racers[0].TyreLife = life
		return settledSpeed(r, 0)
	}
	fresh, worn, dead := speedAt(whole), speedAt(percent(30)), speedAt(0)
	below(t, "worn tyres cost speed", worn, fresh)
	below(t, "the last 30% costs more than the first 70%", 3*(fresh-worn), worn-dead)
}

func TestTyresWearOnlyWithThePick(t *testing.T) {
	for pick, want := range map[bool]float64{false: 1, true: 1 - 60.0/(3*1600)} {
		r := underWay(t, 1, Setup{Tyres: pick})
		settledSpeed(r, 0)
		about(t, fmt.Sprint("life with the pick ", pick), r.Racers[0].TyreLife, want, 0.0001)
	}
}
