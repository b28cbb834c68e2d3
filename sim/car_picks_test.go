package sim

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
)

// onTyres is a skid pad with the compounds pick, at a wetness.
func onTyres(t *testing.T, compound input.Compound, wetness fixed.Num) *skidPad {
	p := onSkidPad(t, Formula, BalancedTrim, Setup{Assist: true, Compounds: true})
	p.Wetness = wetness
	p.cars().fitTyres(p.car, compound)
	return p
}

func TestRevision1RefusesLaterPicks(t *testing.T) {
	for _, setup := range []Setup{{RaceControl: true}, {Compounds: true}, {ManualGears: true}, {BatteryModes: true}, {Drivers: []Driver{{Ratings: Ratings{Pace: 1}}}}} {
		spec := newRace(t, 1, 1, setup).match.Spec()
		spec.Revision = 1
		if _, err := Game.Start(spec); err == nil || !strings.Contains(err.Error(), "came with revision 2") {
			t.Errorf("%+v gave %v", setup, err)
		}
	}
}

func TestOrdersDoNothingWithoutTheirPicks(t *testing.T) {
	plain, ordered := carsUnderWay(t, 1, Setup{}, withPit), carsUnderWay(t, 1, Setup{}, withPit)
	for _, command := range [][]byte{input.PitCommand(input.Wet), input.GearCommand(5), input.BatteryCommand(input.Attack), {}, {200, 1}} {
		plain.run(1, flatOut)
		ordered.command(0, command, flatOut)
	}
	equal(t, "checksum", ordered.match.Checksum(), plain.match.Checksum())
}

func TestEachCompoundSuitsItsWeather(t *testing.T) {
	cornering := func(compound input.Compound, wetness fixed.Num) float64 {
		p := onTyres(t, compound, wetness)
		p.hold(30, input.Input{Throttle: 150, Steer: 50})
		p.stop(fullBrake)
		return p.cornering(30)
	}
	for wetness, ranking := range map[fixed.Num][]input.Compound{
		0:         {input.Soft, input.Medium, input.Hard, input.Intermediate, input.Wet},
		whole / 3: {input.Intermediate, input.Medium},
		whole:     {input.Wet, input.Intermediate, input.Soft},
	} {
		for i, compound := range ranking[1:] {
			below(t, fmt.Sprint(compound, " against ", ranking[i], " at ", wetness), cornering(compound, wetness), cornering(ranking[i], wetness))
		}
	}
	below(t, "a slick on a soaked track", cornering(input.Soft, whole), 0.6*cornering(input.Wet, whole))
}

func TestSofterTyresWearFasterAndWetsOverheatInTheDry(t *testing.T) {
	after := func(compound input.Compound, wetness fixed.Num) Axle {
		p := onTyres(t, compound, wetness)
		p.hold(40, input.Input{Throttle: 150, Steer: 40})
		return p.Axles[Front]
	}
	below(t, "hard against medium", after(input.Hard, 0).Wear, after(input.Medium, 0).Wear)
	below(t, "medium against soft", after(input.Medium, 0).Wear, after(input.Soft, 0).Wear)
	_, high := onTyres(t, input.Wet, 0).TyreWindow(input.Wet)
	below(t, "a wet's heat in the dry", high+10*celsius, after(input.Wet, 0).Temperature)
	below(t, "a wet's heat in the wet", after(input.Wet, whole).Temperature, high)
}

func TestColdTyresThatSlideGrainAndRecover(t *testing.T) {
	p := onTyres(t, input.Hard, 0)
	front := &p.Axles[Front]
	p.hold(30, input.Input{})
	p.reach(25, flatOut)
	equal(t, "graining in a straight line", front.Graining, 0)
	p.hold(6, input.Input{Throttle: 100, Steer: input.FullLeft})
	below(t, "graining", whole/4, front.Graining)
	p.holdUntil(input.Input{Throttle: 200, Steer: 50}, func() bool { return front.Graining == 0 })
}

func TestWithCompoundsRainStopsAndTheTrackDries(t *testing.T) {
	r := venue{name: "esses"}.race(t, 1, Setup{Compounds: true, Rain: true, Laps: 12, Field: 2, Bots: Pro})
	r.RainLap, r.rainTicks, r.Wetness = 2, 0, 0
	r.shower.peak, r.shower.stops = whole, 4*r.shower.rise
	for i := range r.Cars {
		r.cars().fitTyres(r.cars().car(r.State, i), input.Medium)
	}
	r.until(r.saw(EventRain))
	equal(t, "raining", r.Raining(), true)
	r.until(r.saw(EventRainStops))
	equal(t, "raining and wetness", fmt.Sprint(r.Raining(), r.Wetness), fmt.Sprint(false, whole))
	equal(t, "a bot's tyres in the wet", r.Cars[0].Compound, input.Wet)
	r.until(func() bool { return r.Wetness == 0 })
	r.until(r.match.Over)
	equal(t, "a bot is back on slicks", r.Cars[0].Compound.Slick(), true)
}

func TestADriverPicksTheStartingSetAndTheNext(t *testing.T) {
	r := venue{name: "esses"}.race(t, 1, Setup{Compounds: true, Bots: NoBots, Drivers: []Driver{{Compound: input.Hard}}})
	equal(t, "the set in the setup", r.Cars[0].Compound, input.Hard)
	r.command(0, input.PitCommand(input.Soft))
	equal(t, "the set after a change on the grid", r.Cars[0].Compound, input.Soft)
	r.run(10 * second)
	r.command(0, input.PitCommand(input.Wet))
	r.command(0, input.StayOutCommand())
	r.until(r.saw(EventLap))
	equal(t, "stops after staying out", r.Racers[0].Stops, 0)
	r.command(0, input.PitCommand(input.Intermediate))
	r.until(r.saw(EventTyres))
	equal(t, "the next set", r.Cars[0].Compound, input.Intermediate)
	equal(t, "radio calls", r.count(EventRadioCall), 1)
	equal(t, "requested", r.Racers[0].PitRequested, false)
	r.until(r.match.Over)
	equal(t, "stints", fmt.Sprintf("%v", r.Results()[0].Stints), "[soft intermediate]")
}

func TestBotsStopEarlierUnderTheSafetyCar(t *testing.T) {
	r := venue{name: "esses"}.race(t, 1, Setup{Compounds: true, RaceControl: true, Laps: 20, Field: 1})
	r.run(6 * second)
	wearToStop := func(phase SafetyCarPhase) (wear fixed.Num) {
		k := r.placeCar(0, 10*r.Track.Length.Float(), 0, 0, 0)
		r.Control.SafetyCar.Phase, k.Compound = phase, input.Medium
		for k.TyreLife = whole; k.TyreLife > 0 && !r.carRules().strategyCalls(k); {
			k.TyreLife -= whole / 100
		}
		return whole - k.TyreLife
	}
	below(t, "wear at a stop", wearToStop(SafetyCarLeading)+percent(5), wearToStop(SafetyCarIn))
	below(t, "wear at a stop under green", wearToStop(SafetyCarIn), percent(70))
}

func TestManualGears(t *testing.T) {
	p := onSkidPad(t, Formula, BalancedTrim, Setup{Assist: true, ManualGears: true})
	press := func(button input.Buttons) {
		p.hold(0.2, input.Input{Throttle: input.Full, Buttons: button})
		p.tick(flatOut)
	}
	p.hold(8, flatOut)
	equal(t, "gear", p.Gear, 1)
	about(t, "speed at the limiter", p.Speed, p.model.gearTops[1].Float()*1.03, 0.5)
	p.holdUntil(flatOut, func() bool { return p.Limiting })
	press(input.GearUp)
	equal(t, "gear after one press", p.Gear, 2)
	p.hold(3, flatOut)
	press(input.GearDown)
	equal(t, "gear and refusals", [2]int{int(p.Gear), p.count(EventShiftRefused)}, [2]int{2, 1})
	p.stop(fullBrake)
	p.command(0, input.GearCommand(8))
	equal(t, "gear after a command", p.Gear, 8)
	bogged := p.reach(20, flatOut)
	p.stop(fullBrake)
	p.command(0, input.GearCommand(1))
	below(t, "a start in first against one in eighth", 2*p.reach(20, flatOut), bogged)
}

func TestBotsLoseNothingToManualGears(t *testing.T) {
	best := func(manual bool) int32 {
		r := venue{name: "esses"}.race(t, 1, Setup{ManualGears: manual, Field: 1, Bots: Ace, Laps: 2})
		r.until(r.match.Over)
		return r.Racers[0].BestLap
	}
	about(t, "the ratio of best laps", fixed.Ratio(best(true), best(false)), 1, 0.005)
}

func TestBatteryModesTradePowerForCharge(t *testing.T) {
	var seconds, charge [input.BatteryModeCount]float64
	for mode := range input.BatteryModeCount {
		p := onSkidPad(t, Formula, BalancedTrim, Setup{Assist: true, BatteryModes: true})
		p.Battery = whole / 2
		p.command(0, input.BatteryCommand(mode))
		seconds[mode], charge[mode] = p.reach(60, flatOut), p.Battery.Float()
	}
	for _, pair := range [][2]input.BatteryMode{{input.Attack, input.Balanced}, {input.Balanced, input.Harvest}} {
		below(t, "seconds to 216 km/h", seconds[pair[0]], seconds[pair[1]])
		below(t, "charge", charge[pair[0]]+0.2, charge[pair[1]])
	}
}

func TestEachRatingTells(t *testing.T) {
	best := Ratings{MaxRating, MaxRating, MaxRating, MaxRating, MaxRating, MaxRating}
	lone := func(change func(*Ratings)) (total, spread int32) {
		ratings := best
		change(&ratings)
		r := venue{name: "esses"}.race(t, 1, Setup{Field: 1, Bots: Pro, Laps: 6, Drivers: []Driver{{Ratings: ratings}}})
		r.until(r.match.Over)
		var laps []int32
		for _, lap := range r.LapsDone(0)[1:5] {
			laps = append(laps, lap.Ticks)
		}
		return r.Racers[0].FinishTicks, slices.Max(laps) - slices.Min(laps)
	}
	quickest, steadiest := lone(func(*Ratings) {})
	for what, change := range map[string]func(*Ratings){
		"power": func(r *Ratings) { r.Power = 1 }, "grip": func(r *Ratings) { r.Grip = 1 }, "pace": func(r *Ratings) { r.Pace = 1 },
	} {
		total, _ := lone(change)
		below(t, "race time without "+what, quickest*101/100, total)
	}
	_, spread := lone(func(r *Ratings) { r.Consistency = 1 })
	below(t, "the spread of laps", steadiest, spread)

	failures := func(reliability uint8) (count int) {
		r := venue{name: "esses"}.race(t, 1, Setup{Drivers: []Driver{{Ratings: Ratings{Reliability: reliability}}}})
		for seed := range uint64(1000) {
			count += int(r.cars().ratings.breakdownAt(seed, r.Course, 0).Sign())
		}
		return count
	}
	equal(t, "failures of the best car and of an unrated one", failures(MaxRating)+failures(0), 0)
	about(t, "failures of the worst", fixed.FromInt(failures(1)), 140, 30)
}

func TestRacecraftHoldsAQuickerCarOffForLonger(t *testing.T) {
	holds := func(racecraft uint8) int {
		drivers := []Driver{{Ratings: Ratings{Pace: 60, Consistency: 100, Racecraft: racecraft}}, {Ratings: Ratings{Pace: 100, Consistency: 100}}}
		r := venue{name: "esses"}.race(t, 1, Setup{Field: 2, Bots: Pro, Laps: 9, Drivers: drivers})
		r.run(15 * second)
		return r.until(func() bool { return r.Order[0] == 1 })
	}
	below(t, "ticks in front", holds(1)+5*second, holds(MaxRating))
}

func TestOnlyARatedCarFailsAPlayer(t *testing.T) {
	for _, reliability := range []uint8{0, 50} {
		r := carsUnderWay(t, 1, Setup{RaceControl: true, Drivers: []Driver{{Ratings: Ratings{Reliability: reliability}}}})
		r.Cars[0].breaksAt = 20 * metre
		r.run(4*second, flatOut)
		equal(t, "broke down", r.Racers[0].Why == BrokeDown, reliability > 0)
	}
}
