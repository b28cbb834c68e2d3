package view

import (
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/theme"
	"github.com/retick/retick/client/racing/view/internal/vehicle"
	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

// ahead is a place on the road some metres in front of a racer.
func (r *rig) ahead(racer int, metres fixed.Num) sim.Position {
	t := r.field.Course.Track
	spot := t.Spot(r.state().Racers[racer].Progress+metres*fixed.One, 0)
	return sim.Position{Pos: t.Stations[spot.Station].Pos, Z: t.Height(spot), Spot: spot}
}

// showEverything changes the view's copy of the state, so that race control has all that it can out at once.
func (r *rig) showEverything() {
	control, racer := &r.field.State.Control, &r.field.Racers[0]
	control.SafetyCar.Phase, control.Debris[0] = sim.SafetyCarLeading, sim.Debris{Position: r.ahead(0, 20), Ticks: 100}
	racer.Car.Flag, racer.Car.Owes, racer.Penalty, racer.LapDeleted, racer.PitRequested = sim.SafetyCarFlag, 1, 300, true, true
	r.field.Racers[3].Status = sim.Retired
}

// coloured counts the vertices that have about a colour's hue, however bright or clear they are.
func coloured(vertices []ebiten.Vertex, c geom.Colour) (count int) {
	for _, v := range vertices {
		count += geom.Count(geom.V(v.ColorR, v.ColorG, v.ColorB).Unit().To(geom.V(c.R, c.G, c.B).Unit()) < 0.03)
	}
	return count
}

func TestRaceControlIsDrawn(t *testing.T) {
	// The racer on pole has a marshal's post just ahead, at the line.
	r := newRig(t, sim.Setup{Track: "speedway", Class: sim.CircuitClass, Bots: sim.Ace, Field: 2, RaceControl: true})
	r.step(5*sim.TickRate + 2)
	pole, second := int(r.state().Order[0]), int(r.state().Order[1])
	r.Options = Options{Follow: []int{second}, Mirrors: [MaxViews]Mirror{MirrorOff}}
	// added is how many more vertices of a colour the picture and the panel have after a change.
	added := func(colour geom.Colour, change func(*sim.State)) (picture, panel int) {
		count := func(match *core.Match) (int, int) {
			r.Jump()
			r.Show(sim.Game.State(match), int(match.Tick()), false)
			r.ration = newRation()
			r.build(1)
			return coloured(r.screen.pictures[0].Vertices, colour), coloured(r.panel.Vertices, colour)
		}
		changed := r.match.Clone()
		change(sim.Game.State(changed))
		pictureBefore, panelBefore := count(r.match)
		picture, panel = count(changed)
		return picture - pictureBefore, panel - panelBefore
	}
	yellow := field.FlagColour(sim.YellowFlag)
	for name, c := range map[string]struct {
		colour           geom.Colour
		change           func(*sim.State)
		trackside, panel bool
	}{
		"a yellow here":      {yellow, func(s *sim.State) { s.Control.Yellow = 1 }, true, true},
		"a yellow elsewhere": {yellow, func(s *sim.State) { s.Control.Yellow = 1 << 6 }, false, true},
		"a driver's yellow":  {yellow, func(s *sim.State) { s.Cars[second].Flag = sim.YellowFlag }, false, true},
		"a green":            {field.FlagColour(sim.GreenFlag), func(s *sim.State) { s.Control.Green = 1 }, true, true},
		"a blue":             {field.FlagColour(sim.BlueFlag), func(s *sim.State) { s.Cars[second].Flag = sim.BlueFlag }, true, true},
		"another's blue":     {field.FlagColour(sim.BlueFlag), func(s *sim.State) { s.Cars[pole].Flag = sim.BlueFlag }, false, true},
		"debris":             {geom.Orange, func(s *sim.State) { s.Control.Debris[3] = sim.Debris{Position: r.ahead(second, 12), Ticks: 900} }, true, true},
		"soft tyres":         {vehicle.CompoundColour(input.Soft), func(s *sim.State) { s.Cars[second].Compound = input.Soft }, true, true},
		"the safety car": {geom.Gold, func(s *sim.State) {
			s.Control.SafetyCar = sim.SafetyCar{Phase: sim.SafetyCarLeading, Position: r.ahead(second, 12), Heading: s.Racers[second].Heading}
		}, true, true},
	} {
		if picture, panel := added(c.colour, c.change); picture > 0 != c.trackside || panel > 0 != c.panel {
			t.Errorf("%s adds %d vertices of its colour to the picture and %d to the panel", name, picture, panel)
		}
	}

	retire := func(recovered bool) func(*sim.State) {
		return func(s *sim.State) { s.Racers[pole].Status, s.Cars[pole].Recovered = sim.Retired, recovered }
	}
	paint := r.field.Racers[pole].Colour
	wreck, wreckOnMap := added(paint, retire(false))
	if gone, goneFromMap := added(paint, retire(true)); gone >= wreck || goneFromMap >= wreckOnMap {
		t.Errorf("a recovered car adds %d and %d vertices, and a wreck %d and %d", gone, goneFromMap, wreck, wreckOnMap)
	}
}

func TestCloudsGatherBeforeAShowerAndTheRoadDriesAfterIt(t *testing.T) {
	setup := sim.Setup{Track: "speedway", Class: sim.CircuitClass, Bots: sim.Ace, Field: 1, Laps: 12, Rain: true, Compounds: true}
	var f *field.Field
	var match *core.Match
	for seed := uint64(1); f == nil || f.State.RainLap != 3; seed++ {
		var v *View
		match, v = start(t, seed, setup)
		f = v.field
		v.Close()
	}
	var seen []string
	for frame := match.NewFrame(); !match.Over(); {
		if err := match.Step(&frame); err != nil {
			t.Fatal(err)
		}
		f.Show(sim.Game.State(match), int(match.Tick()), false)
		switch f.Advance(1); {
		case f.Rain > 0.25:
			seen = append(seen, "rain")
		case f.Rain < 0.01 && f.Wetness > 0.1:
			seen = append(seen, "drying")
		case f.Wetness == 0 && f.Cloud > 0.5:
			seen = append(seen, "cloud")
		case f.Wetness == 0 && f.Cloud < 0.01:
			seen = append(seen, "fair")
		}
		seen = slices.Compact(seen)
	}
	if want := []string{"fair", "cloud", "rain", "drying", "fair"}; !slices.Equal(seen, want) {
		t.Errorf("the weather went %v, want %v", seen, want)
	}
}

func TestEachCircuitHasALookOfItsOwn(t *testing.T) {
	looks := map[*theme.Theme]string{}
	for _, info := range track.Builtins() {
		course, err := track.Builtin(info.ID)
		if err != nil {
			t.Fatal(err)
		}
		if other, taken := looks[theme.Of(course)]; taken {
			t.Errorf("%s looks like %s", info.ID, other)
		}
		looks[theme.Of(course)] = info.ID
	}
}

func TestOnlyAMovingDriverWhoAllowsItSeesABlur(t *testing.T) {
	r := newRig(t, sim.Setup{Track: "oval", Class: sim.CircuitClass, Bots: sim.Ace, Field: 1})
	blur := func(o Options) float32 {
		r.Options = o
		r.build(1)
		return r.screen.pictures[0].blur
	}
	standing := blur(Options{})
	for r.field.Racers[0].Pace() < 30 {
		r.step(10)
	}
	if moving, calm, watching := blur(Options{}), blur(Options{ReducedMotion: true}), blur(Options{Camera: Trackside}); moving == 0 || standing+calm+watching != 0 {
		t.Errorf("blur %v at speed, %v on the grid, %v with reduced motion and %v from the trackside", moving, standing, calm, watching)
	}
}
