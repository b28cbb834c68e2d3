package sim

import (
	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
)

// readSeats notes who has each racer.
func (r *race) readSeats() {
	marks := r.frame.Marks
	for i := range r.Racers {
		racer := &r.Racers[i]
		mark := marks.Of(i)
		if racer.Status != Running || r.Phase == Outro {
			racer.Bot = true
			continue
		}
		racer.Human, racer.Bot = mark != core.Empty, mark != core.Present
		if mark == core.Away {
			racer.AwayTicks++
		} else {
			racer.AwayTicks = 0
		}
	}
}

// takeInputs gives every racer its input before any of them moves, so a bot knows no more than a human does.
func (r *race) takeInputs() {
	for i := range r.Racers {
		racer := &r.Racers[i]
		var next input.Input
		if racer.Bot {
			next = r.class.botInput(r.State, r.Course, i)
		} else {
			next = r.frame.Inputs[i]
		}
		racer.pressed, racer.Input = next.Buttons&^racer.Input.Buttons, next
	}
}

// steering returns an input's steer from -1 at full left to 1 at full right.
func steering(in input.Input) fixed.Num {
	return fixed.FromInt(max(in.Steer, input.FullLeft)) / input.FullRight
}

// pedal returns a pedal's travel from zero to one.
func pedal(travel uint8) fixed.Num {
	return fixed.Num(uint64(travel) << fixed.FractionBits / input.Full)
}
