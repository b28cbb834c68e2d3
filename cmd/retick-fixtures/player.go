package main

import (
	"slices"

	"github.com/retick/retick/cmd/internal/headless"
	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
)

// player is a generated occupant of a seat. It drives as a bot would, with faults that reach the rules that bots avoid.
type player struct {
	// keys rounds its steering to left, right or neither.
	keys bool
	// lapses is how many half-seconds in forty it spends holding the controls at random.
	lapses        int32
	jumpsTheStart bool
	// reckless aims at raised kerbs, and gets in the runaway wheel's way.
	reckless bool
	away     span
	// idles is spent with no control touched.
	idles span
	// wrongWay is spent reversing.
	wrongWay span
	// swerves is spent at full throttle and full left lock.
	swerves span
	// forgetsButtons is spent with none pressed, and so in one gear.
	forgetsButtons span
	// stamps brakes as hard as it can, or not at all.
	stamps bool
	// quitsAt, unless zero, is the tick at which it quits.
	quitsAt core.Tick
	// orders holds its other commands, by the second at which it sends each.
	orders map[core.Tick][]byte
	// colourBlind drives as if it were shown no flag, and aims at debris.
	colourBlind bool
}

type span struct{ from, to core.Tick }

func seconds(from, to core.Tick) span { return span{from * sim.TickRate, to * sim.TickRate} }

func (s span) holds(tick core.Tick) bool { return tick >= s.from && tick < s.to }

func script(seed uint64, players []player) headless.Script {
	return func(match *core.Match, frame *core.PackedFrame) {
		size := match.InputLayout().Size
		frame.Commands = nil
		for seat, p := range players {
			if p.away.holds(match.Tick()) {
				frame.Marks.Set(seat, core.Away)
				continue
			}
			frame.Marks.Set(seat, core.Present)
			if p.quitsAt != 0 && p.quitsAt == match.Tick() {
				frame.Commands = append(frame.Commands, core.Command{Seat: uint8(seat), Data: sim.QuitCommand()})
			}
			if order := p.orders[match.Tick()/sim.TickRate]; order != nil && match.Tick()%sim.TickRate == 0 {
				frame.Commands = append(frame.Commands, core.Command{Seat: uint8(seat), Data: order})
			}
			packed := sim.Game.Pack(p.drive(match, seed, seat))
			copy(frame.Inputs[seat*size:], packed[:size])
		}
	}
}

func (p player) drive(match *core.Match, seed uint64, seat int) input.Input {
	state := sim.Game.State(match)
	in := sim.CourseOf(match).BotInput(state, seat)
	mood := core.NewRand(seed, uint64(match.Tick()/(sim.TickRate/2))*sim.MaxSeats+uint64(seat))
	switch {
	case state.Phase == sim.Countdown && p.jumpsTheStart:
		in.Throttle = input.Full
	case p.idles.holds(match.Tick()):
		in = input.Input{}
	case p.wrongWay.holds(match.Tick()):
		in = input.Input{Brake: input.Full}
	case p.swerves.holds(match.Tick()):
		in = input.Input{Steer: input.FullLeft, Throttle: input.Full}
	case p.forgetsButtons.holds(match.Tick()):
		in.Buttons = 0
	case p.stamps && in.Brake > 0:
		in.Brake = input.Full
	case p.colourBlind:
		in = ignoreFlags(sim.CourseOf(match), *state, seat)
	case p.reckless:
		in = seekTrouble(match, seat, in)
	case state.Phase == sim.Racing && mood.Chance(p.lapses, 40):
		in = input.Input{Steer: int8(mood.Uint64()), Throttle: input.Full, Buttons: input.Buttons(mood.Uint64())}
	case p.keys:
		in.Steer = in.Steer / 64 * input.FullRight
	}
	return in
}

func steerAt(racer *sim.Racer, target fixed.Vec) int8 {
	right := (racer.Heading - target.Sub(racer.Pos).Angle()).Radians()
	return int8(((6*right).Clamp(-fixed.One, fixed.One) * input.FullRight).Round())
}

func ignoreFlags(course *sim.Course, seen sim.State, seat int) input.Input {
	seen.Cars = slices.Clone(seen.Cars)
	seen.Cars[seat].Flag = sim.NoFlag
	in, racer := course.BotInput(&seen, seat), &seen.Racers[seat]
	for _, piece := range seen.Control.Debris {
		if gap := course.Track.Gap(racer.Progress, piece.Progress); piece.Ticks > 0 && gap > 0 && gap < 60*fixed.One {
			in.Steer = steerAt(racer, piece.Pos)
		}
	}
	return in
}

func seekTrouble(match *core.Match, seat int, in input.Input) input.Input {
	state, course := sim.Game.State(match), sim.CourseOf(match)
	racer := &state.Racers[seat]
	for _, kerb := range course.Track.RaisedKerbs {
		if gap := course.Track.Gap(racer.Progress, kerb.Progress); gap > 0 && gap < 30*fixed.One {
			in = input.Input{Steer: steerAt(racer, kerb.Pos), Throttle: input.Full / 2}
		}
	}
	if racer.Lap == 1 {
		return waitForWheel(course, *state, racer, in)
	}
	return in
}

// waitForWheel looks into the future for where the wheel will cross, and stops there.
func waitForWheel(course *sim.Course, future sim.State, racer *sim.Racer, in input.Input) input.Input {
	for range 7 * sim.TickRate {
		future.Tick++
		wheel := course.Wheel(&future)
		if !wheel.Rolling || (wheel.Offset-racer.Offset).Abs() > fixed.Half {
			continue
		}
		gap := course.Track.Gap(racer.Progress, wheel.Progress)
		if gap > -fixed.One && gap < 40*fixed.One && racer.Speed >= gap {
			return input.Input{Steer: in.Steer, Throttle: input.Full, Brake: input.Full}
		}
		break
	}
	return in
}
