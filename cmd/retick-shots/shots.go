package main

import (
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/retick/retick/client/racing/view"
	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

// allShots lists every shot. The part of a name before its first hyphen names its contact sheet.
func allShots(recorded []race) []shot {
	return slices.Concat(posterShots(recorded), trackShots(), sceneShots(), circuitShots(), tellShots(recorded), controlShots(recorded))
}

func on(id string, change func(*sim.Setup)) []race {
	setup := sim.Setup{Track: id, Bots: sim.Ace, Laps: 3}
	if slices.ContainsFunc(track.Builtins(), func(t track.Info) bool { return t.ID == id && t.Class == track.Circuit }) {
		setup.Class = sim.CircuitClass
	}
	if change != nil {
		change(&setup)
	}
	races := make([]race, 12)
	for seed := range races {
		races[seed] = botRace(setup, uint64(seed+1))
	}
	return races
}

// midfield is the moment at which the racer in fifth place has driven a share of a lap.
func midfield(laps float64) func(moment) bool {
	return func(m moment) bool {
		return m.Place == 5 && m.Distance.Float() >= laps*m.course.Track.Length.Float()
	}
}

// nearing is the moment at which the racer in fifth place is some metres before a kind of road.
func nearing(flag track.Flags, metres fixed.Num) func(moment) bool {
	return func(m moment) bool {
		return m.Place == 5 && m.Distance > 0 && m.course.Track.At(m.Progress+metres*fixed.One).Flags&flag != 0
	}
}

// beforeUnderpass is the moment at which the racer in fifth place is about to drive under a bridge.
func beforeUnderpass(m moment) bool {
	t := m.course.Track
	ahead := t.At(m.Progress + 25*fixed.One)
	return m.Place == 5 && slices.ContainsFunc(t.Stations, func(s track.Station) bool {
		return s.Flags&track.Bridge != 0 && s.Height > ahead.Height+3*fixed.One && s.Pos.Sub(ahead.Pos).Len() < 2*fixed.One
	})
}

// facing is a moment at which a landmark is ahead of the racer in fifth place, at a good distance for its size.
func facing(kind track.PropKind) func(moment) bool {
	return func(m moment) bool {
		return m.Place == 5 && m.Distance > 0 && slices.ContainsFunc(m.course.Track.Scenery, func(p track.Prop) bool {
			to := p.Pos.Sub(m.Pos)
			reach := to.Len().Float() / (max(p.Length, p.Height) + max(p.Base-m.Z, 0)).Float()
			return p.Kind == kind && reach < 3.4 && reach > 1.5 && to.Unit().Dot(m.Vel.Unit()).Float() > 0.88
		})
	}
}

// inThePack is a moment, soon after a share of a lap, at which a kart is drifting hard with rivals ahead and none in the camera's way.
func inThePack(share float64) func(moment) bool {
	return func(m moment) bool {
		ahead, along := 0, m.Progress.Float()/m.course.Track.Length.Float()-share
		for i := range m.state.Racers {
			switch gap := (m.state.Racers[i].Distance - m.Distance).Float(); {
			case i != m.index && gap > -7 && gap < 2:
				return false
			case gap > 0 && gap < 22:
				ahead++
			}
		}
		return ahead >= 3 && along > 0 && along < 0.12 && m.kart.Charge != sim.NoCharge && m.index < sim.MaxKarts-1
	}
}

func atTick(tick core.Tick) func(moment) bool {
	return func(m moment) bool { return m.state.Tick >= tick && m.Place == 6 }
}

func event(kind core.EventKind, values ...int32) func(moment) bool {
	return func(m moment) bool {
		return slices.ContainsFunc(m.events, func(e core.Event) bool {
			return e.Kind == kind && int(e.Subject) == m.index && slices.Equal(e.Values[:len(values)], values)
		})
	}
}

// posterShots are the pictures in the manual.
func posterShots(recorded []race) []shot {
	small := image.Pt(640, 360)
	return []shot{
		{name: "poster-race", races: on("harbour", nil), when: inThePack(0.12), options: view.Options{Mirrors: [view.MaxViews]view.Mirror{view.MirrorOff}}},
		{name: "poster-fairground", races: on("fairground", nil), when: inThePack(0.85)},
		{name: "poster-circuit", races: on("alpine", nil), when: func(m moment) bool { return m.Place == 9 && m.Distance > 420*fixed.One }},
		{name: "poster-streets", races: on("streets", nil), when: midfield(0.51), size: small},
		{name: "poster-eight", races: on("eight", nil), when: beforeUnderpass, after: -45, size: small},
		{name: "poster-safety-car", races: recorded, when: behindSafetyCar(sim.SafetyCarLeading), after: 420, size: small},
		{name: "poster-split-screen", races: on("airfield", nil), when: midfield(1.42), views: 4},
	}
}

func trackShots() (shots []shot) {
	const stops = 7
	for _, info := range track.Builtins() {
		races := on(info.ID, nil)
		shots = append(shots, shot{name: info.ID + "-grid", races: races, when: atTick(200)})
		for i := range stops {
			shots = append(shots, shot{name: fmt.Sprint(info.ID, "-", i+1), races: races, when: midfield((float64(i) + 0.6) / stops)})
		}
		shots = append(shots, shot{
			name: info.ID + "-wet", races: on(info.ID, func(s *sim.Setup) { s.Rain, s.Laps = true, 5 }),
			when: func(m moment) bool { return m.state.Wetness == fixed.One && m.Place == 5 },
		})
	}
	return shots
}

func sceneShots() []shot {
	oval, fair, air, port := on("oval", nil), on("fairground", nil), on("airfield", nil), on("harbour", nil)
	camera := func(c view.Camera) view.Options { return view.Options{Camera: c} }
	return []shot{
		{name: "road-bridge-over", races: fair, when: nearing(track.Bridge, 0)},
		{name: "road-bridge-under", races: fair, when: beforeUnderpass},
		{name: "road-bridge-overhead", races: fair, when: beforeUnderpass, after: 30, options: camera(view.Overhead)},
		{name: "road-eight-under", races: on("eight", nil), when: beforeUnderpass, after: -50},
		{name: "road-eight-beneath", races: on("eight", nil), when: beforeUnderpass, after: 2},
		{name: "road-eight-over", races: on("eight", nil), when: nearing(track.Bridge, 45)},
		{name: "road-eight-overhead", races: on("eight", nil), when: beforeUnderpass, after: 14, options: camera(view.Overhead)},
		{name: "road-hangar-ahead", races: air, when: nearing(track.Hangar, 45)},
		{name: "road-hangar-inside", races: air, when: nearing(track.Hangar, -15)},
		{name: "road-tunnel-ahead", races: port, when: nearing(track.Tunnel, 30)},
		{name: "road-tunnel-inside", races: port, when: nearing(track.Tunnel, -25)},
		{name: "road-tunnel-overhead", races: port, when: nearing(track.Tunnel, 0), options: camera(view.Overhead)},
		{name: "road-racing-line", races: port, when: midfield(0.3), options: view.Options{RacingLine: true}},

		{name: "landmark-ferris-wheel", races: fair, when: facing(track.FerrisWheel)},
		{name: "landmark-airship", races: slices.Concat(oval, air, fair), when: facing(track.Airship)},
		{name: "landmark-control-tower", races: air, when: facing(track.ControlTower)},
		{name: "landmark-jet", races: air, when: facing(track.Jet)},
		{name: "landmark-yacht", races: port, when: facing(track.Yacht)},
		{name: "landmark-casino", races: port, when: facing(track.Casino)},

		{name: "camera-opening", races: fair, when: atTick(25)},
		{name: "camera-cockpit", races: air, when: midfield(0.1), options: camera(view.Cockpit)},
		{name: "camera-overhead", races: oval, when: midfield(0.2), options: camera(view.Overhead)},
		{name: "camera-trackside", races: port, when: midfield(0.12), options: view.Options{Camera: view.Trackside, Inputs: true}},
		{name: "camera-director", races: fair, when: atTick(700), options: view.Options{Camera: view.Director, HidePanel: true}},
		{name: "camera-ghost", races: oval, when: midfield(1.5), ghost: true, options: view.Options{Link: view.LinkGood, Ping: 42 * time.Millisecond}},
		{name: "camera-two-views", races: air, when: midfield(0.5), views: 2},
		{name: "camera-three-views", races: fair, when: midfield(0.5), views: 3},
		{name: "camera-four-views", races: port, when: midfield(0.7), views: 4},

		{name: "phone-landscape", races: fair, when: midfield(1.3), options: view.Options{Touch: true}, size: image.Pt(844, 390)},
		{name: "phone-circuit", races: on("alpine", nil), when: midfield(1.3), options: view.Options{Touch: true}, size: image.Pt(844, 390)},
		{name: "phone-portrait", races: port, when: midfield(1.3), options: view.Options{Touch: true, Link: view.LinkPoor, Ping: 230 * time.Millisecond}, size: image.Pt(390, 844)},
	}
}

func circuitShots() (shots []shot) {
	for vehicle := range sim.VehicleCount {
		races := on([...]string{"esses", "fjord", "causeway", "mountain"}[vehicle], func(s *sim.Setup) { s.Vehicle = vehicle })
		name := "vehicle-" + vehicle.String()
		shots = append(shots,
			shot{name: name + "-front", races: races, when: atTick(20), options: view.Options{HidePanel: true}},
			shot{name: name + "-chase", races: races, when: midfield(0.13)},
			shot{name: name + "-cockpit", races: races, when: midfield(0.13), options: view.Options{Camera: view.Cockpit}})
	}
	worn := on("esses", func(s *sim.Setup) { s.Bots, s.Tyres, s.Rain, s.Laps = sim.Basic, true, true, 6 })
	qualifying := on("alpine", func(s *sim.Setup) { s.Session, s.Minutes = sim.Qualifying1, 5 })
	return append(shots,
		shot{name: "circuit-wing", races: on("causeway", nil), when: event(sim.EventWing, 1), after: 60},
		shot{name: "circuit-battery", races: on("fjord", nil), when: event(sim.EventBattery), after: 25},
		shot{name: "circuit-damage", races: slices.Concat(worn, on("mountain", nil), on("harbour", func(s *sim.Setup) { s.Class = sim.CircuitClass })), when: event(sim.EventDamage), after: 10},
		shot{name: "circuit-garage", races: qualifying, when: atTick(200)},
		shot{name: "circuit-qualifying", races: qualifying, when: atTick(200 * sim.TickRate)},
		shot{name: "circuit-three-views", races: on("mountain", nil), when: midfield(1.3), views: 3},
		shot{name: "circuit-worn", races: worn, when: midfield(4.5), options: view.Options{Inputs: true}},
		shot{name: "circuit-trackside", races: on("mountain", nil), when: midfield(0.3), options: view.Options{Camera: view.Trackside, Inputs: true}},
		shot{name: "circuit-overhead", races: on("mountain", nil), when: midfield(0.27), options: view.Options{Camera: view.Overhead}},
	)
}

func tellShots(recorded []race) []shot {
	// The recordings hold the mistakes that bots do not make.
	races := slices.Concat(on("airfield", func(s *sim.Setup) { s.Tyres, s.Laps = true, 7 }), on("fairground", nil), recorded)
	tell := func(name string, after int, when func(moment) bool) shot {
		return shot{name: name, races: races, when: when, after: after}
	}
	near := func(features func(*track.Track) []track.Feature, metres fixed.Num) func(moment) bool {
		return func(m moment) bool {
			return slices.ContainsFunc(features(m.course.Track), func(f track.Feature) bool {
				return m.Place == 1 && m.course.Track.Gap(m.Progress+metres*fixed.One, f.Progress).Abs() < fixed.One
			})
		}
	}
	return []shot{
		tell("drive-rocket-start", 25, event(sim.EventBoost, int32(sim.BoostRocketStart))),
		tell("drive-stall", 70, event(sim.EventStall)),
		tell("drive-drift-orange", 12, event(sim.EventCharge, int32(sim.OrangeCharge))),
		tell("drive-drift-red", 2, event(sim.EventCharge, int32(sim.RedCharge))),
		tell("drive-mini-turbo", 16, event(sim.EventBoost, int32(sim.BoostRed))),
		tell("drive-ramp", 0, near(func(t *track.Track) []track.Feature { return t.Ramps }, 10)),
		tell("drive-trick", 12, event(sim.EventTrick)),
		tell("drive-pad", 0, near(func(t *track.Track) []track.Feature { return t.Pads }, 7)),
		tell("drive-slipstream", 12, event(sim.EventSlipstream)),

		tell("item-boxes", 0, near(func(t *track.Track) []track.Feature { return t.Boxes }, 8)),
		tell("item-reel", 9, event(sim.EventBox)),
		tell("item-coin", 10, event(sim.EventCoin)),
		tell("item-hazard", 10, event(sim.EventTrail)),
		tell("item-homing", 14, event(sim.EventItem, int32(sim.ItemHoming))),
		tell("item-warning", 25, event(sim.EventWarning)),
		tell("item-star", 45, event(sim.EventItem, int32(sim.ItemStar))),
		tell("item-horn", 9, event(sim.EventItem, int32(sim.ItemHorn))),
		tell("item-spin", 22, event(sim.EventCoinsLost, 3)),

		tell("hazard-bump", 5, event(sim.EventBump)),
		tell("hazard-wall", 6, event(sim.EventWall)),
		tell("hazard-sand", 0, func(m moment) bool { return m.Surface == track.Sand && m.Speed < 14*fixed.One }),
		tell("hazard-tyre-stack", 0, near(func(t *track.Track) []track.Feature { return t.Stacks }, 9)),
		tell("hazard-raised-kerb", 0, near(func(t *track.Track) []track.Feature { return t.RaisedKerbs }, 8)),
		tell("hazard-wheel", 0, func(m moment) bool {
			wheel := m.course.Wheel(m.state)
			return wheel.Rolling && (m.course.Track.Gap(m.Progress, wheel.Progress)-12*fixed.One).Abs() < fixed.One
		}),
		tell("hazard-worn-tyres", 30, func(m moment) bool { return m.TyreLife < fixed.One/4 && m.Speed > 15*fixed.One }),
		tell("hazard-wrong-way", 5, event(sim.EventWrongWay)),

		tell("race-go", 12, func(m moment) bool { return m.state.Phase == sim.Racing && m.Place == 4 }),
		tell("race-radio", 30, event(sim.EventRadioCall)),
		tell("race-pit-lane", 10, event(sim.EventPitEnter)),
		tell("race-pit-stop", 45, event(sim.EventPitStop)),
		{name: "race-last-lap", races: on("fairground", nil), when: event(sim.EventLastLap), after: 40},
		{name: "race-fireworks", races: on("fairground", nil), when: event(sim.EventLastLap), after: 215},
		tell("race-finish", 150, event(sim.EventFinish)),
	}
}
