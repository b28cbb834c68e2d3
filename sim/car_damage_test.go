package sim

import (
	"testing"

	"github.com/retick/retick/core/fixed"
)

func harmedCar(t *testing.T, damage Damage, flatSpot fixed.Num) *skidPad {
	t.Helper()
	p := onSkidPad(t, Formula, BalancedTrim, assisted)
	p.Damage, p.Axles[Front].FlatSpot, p.Axles[Rear].FlatSpot = damage, flatSpot, flatSpot
	return p
}

func TestWhatDamageAndFlatSpotsCost(t *testing.T) {
	// The figures are cornering at 72 and 216 km/h, and top speed.
	measure := func(damage Damage, flatSpot fixed.Num) [3]float64 {
		straight := harmedCar(t, damage, flatSpot)
		straight.hold(40, flatOut)
		return [...]float64{harmedCar(t, damage, flatSpot).cornering(20), harmedCar(t, damage, flatSpot).cornering(60), straight.pace()}
	}
	sound := measure(Damage{}, 0)
	for name, c := range map[string]struct {
		damage   Damage
		flatSpot fixed.Num
		left     [3]float64
	}{
		"nose":       {damage: Damage{Nose: whole}, left: [...]float64{0.97, 0.82, 1}},
		"body":       {damage: Damage{Body: whole}, left: [...]float64{1, 1, 0.93}},
		"chassis":    {damage: Damage{Chassis: whole * 99 / 100}, left: [...]float64{0.88, 0.88, 1}},
		"flat spots": {flatSpot: whole, left: [...]float64{0.92, 0.92, 1}},
	} {
		got := measure(c.damage, c.flatSpot)
		for i, what := range []string{"slow cornering", "fast cornering", "top speed"} {
			about(t, what+" left by the "+name, num(got[i]/sound[i]), c.left[i], 0.025)
		}
	}
}

func TestAFlatSpotWearsTheTyreFaster(t *testing.T) {
	wear := func(flatSpot fixed.Num) fixed.Num {
		p := onSkidPad(t, Formula, BalancedTrim, Setup{Assist: true, Tyres: true})
		p.Axles[Front].FlatSpot = flatSpot
		p.hold(20, flatOut)
		return p.Axles[Front].Wear
	}
	below(t, "wear", wear(0)*13/10, wear(whole))
}
