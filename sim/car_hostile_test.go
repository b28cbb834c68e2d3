package sim

import (
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

// checkCars fails if any car's state has left its bounds.
func (r *rig) checkCars() {
	r.tb.Helper()
	for i := range r.Cars {
		k := r.cars().car(r.State, i)
		right, left := r.Track.Walls(k.Spot, k.Offset)
		sane := k.Vel.Len() < 125*perSecond && k.YawRate.Abs() < 20*perSecond && k.Accel.Len() < 150*perSecond2 &&
			k.Offset >= right && k.Offset <= left && k.Tip.Abs() <= onItsSide &&
			closer(k.Pos, r.Track.World(k.Spot), metre)
		front, rear := &k.Axles[Front], &k.Axles[Rear]
		for _, share := range []fixed.Num{
			k.Battery, k.Wake, k.TyreLife, k.Damage.Nose, k.Damage.Body, k.Damage.Chassis,
			front.FlatSpot, rear.FlatSpot, front.Temperature / 250, rear.Temperature / 250, front.grip / 60, rear.grip / 60,
		} {
			sane = sane && share >= 0 && share <= whole
		}
		if !sane {
			r.tb.Fatalf("tick %d, car %d: %+v %+v", r.Tick, i, *k.Racer, *k.Car)
		}
	}
}

func mixedField(setup Setup) Setup {
	for i := range uint8(MaxRacers) {
		setup.Drivers = append(setup.Drivers, Driver{Vehicle: i % uint8(VehicleCount), Trim: i % uint8(TrimCount)})
	}
	return setup
}

func TestNoInputUpsetsACar(t *testing.T) {
	tracks := track.Builtins()
	for seed := range uint64(len(tracks) * *carSeeds) {
		dice := core.NewRand(seed, 0)
		r := newRace(t, seed, MaxSeats, mixedField(Setup{
			Class: CircuitClass, Track: tracks[seed%uint64(len(tracks))].ID, Bots: Ace, Tyres: true, Field: 12,
			Rain: dice.Chance(1, 2), Assist: dice.Chance(1, 2), Reset: dice.Chance(3, 4), Session: Session(dice.Below(2)),
			RaceControl: dice.Chance(3, 4), Compounds: dice.Chance(1, 2), ManualGears: dice.Chance(1, 2), BatteryModes: dice.Chance(1, 2), Laps: 9,
		}))
		r.frame.Marks = core.AllPresent(MaxSeats)
		held, wild := make([]input.Input, MaxSeats), make([]bool, MaxSeats)
		for range 90 * second {
			for seat := range held {
				if dice.Chance(1, 100) {
					bits := dice.Uint64()
					wild[seat] = dice.Chance(1, 3)
					held[seat] = input.Input{Steer: int8(bits), Throttle: uint8(bits>>8&3) * 85, Brake: uint8(bits >> 16 & 3 / 3 * 255), Buttons: input.Buttons(bits >> 24)}
				}
				if !wild[seat] {
					held[seat] = r.BotInput(r.State, seat)
				}
			}
			order := dice.Uint64()
			r.command(uint8(order>>32)%MaxSeats, []byte{2 + byte(order)%128, byte(order>>8) % 10}, held...)
			r.checkCars()
		}
	}
}

func TestFullLockAtTopSpeedOnlyLosesEnergy(t *testing.T) {
	for vehicle := range VehicleCount {
		for _, brake := range []uint8{0, input.Full} {
			p := onSkidPad(t, vehicle, SpeedTrim, Setup{})
			p.placeCar(0, 100, 0, p.model.topSpeed.Float()*1.15, 0)
			for before := p.pace(); before > 2 && !p.match.Over(); before = p.pace() {
				p.tick(input.Input{Steer: -128, Brake: brake})
				p.checkCars()
				if p.Gear < 0 {
					break
				}
				if p.pace() > before+0.01 {
					t.Fatalf("%v sped up from %v to %v", vehicle, before, p.pace())
				}
			}
		}
	}
}

func TestATwentyCarPileUpSortsItselfOut(t *testing.T) {
	for seed := range uint64(2 * *carSeeds) {
		dice := core.NewRand(seed, 0)
		r := venue{name: "esses"}.race(t, seed, mixedField(Setup{Bots: Ace, Reset: true, Laps: 1}))
		r.run(5 * second)
		for i := range r.Cars {
			if seed%2 == 0 {
				r.placeCar(i, 200, 0, 0, 0) // all on one spot
			} else {
				r.placeCar(i, float64(dice.Between(180, 220)), float64(dice.Between(-4, 4)), 90, float64(dice.Below(360)))
			}
		}
		for !r.match.Over() {
			r.run(1)
			r.checkCars()
		}
		equal(t, "finishers", r.count(EventFinish), MaxRacers)
		below(t, "ticks", r.Clock, 140*second)
	}
}
