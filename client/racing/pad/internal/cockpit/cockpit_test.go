package cockpit_test

import (
	"math"
	"testing"

	"github.com/retick/retick/client/racing/pad/internal/cockpit"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/transport/room/message"
)

func TestThePadSpeaksAsTheRulesDo(t *testing.T) {
	in := input.Input{Steer: -100, Throttle: 200, Brake: 7, Buttons: input.Hop | input.Reset}
	packed := cockpit.Pack(in)
	if got := sim.Game.Unpack(packed[:]); got != in || cockpit.Game != sim.Game.Name {
		t.Errorf("the rules %q read %+v", sim.Game.Name, got)
	}
	if size := sim.Game.InputLayout(sim.Game.Revision).Size; size != len(packed) {
		t.Errorf("the rules' input has %d bytes", size)
	}
}

func TestHands(t *testing.T) {
	at := func(x, y float64) cockpit.Thumb { return cockpit.Thumb{Down: true, X: x, Y: y} }
	for name, c := range map[string]struct {
		hands cockpit.Hands
		want  input.Input
	}{
		"nothing held":           {cockpit.Hands{Throttle: cockpit.Thumb{Y: 0.2}, Strip: cockpit.Thumb{X: 1}}, input.Input{}},
		"the middle is flat out": {cockpit.Hands{Throttle: at(0, 0.5)}, input.Input{Throttle: 255}},
		"low down is gentle":     {cockpit.Hands{Throttle: at(0, 0.75), Brake: at(0, 1)}, input.Input{Throttle: 147, Brake: 38}},
		"a thumb that slid off":  {cockpit.Hands{Throttle: at(3, -1), Brake: at(0, 2), Strip: at(-1, 0)}, input.Input{Throttle: 255, Brake: 38, Steer: -127}},
		"a zone with no size":    {cockpit.Hands{Throttle: at(0, math.NaN()), Strip: at(math.Inf(1), 0)}, input.Input{}},
		"tilt beats the strip":   {cockpit.Hands{Tilting: true, Tilt: 9, Strip: at(0, 0), Hop: true}, input.Input{Steer: 9, Buttons: input.Hop}},
		"one thumb hops and goes": {
			cockpit.Hands{Tilt: 9, Strip: at(0.675, 0), Hop: true}, input.Input{Steer: 64, Throttle: 255, Buttons: input.Hop},
		},
	} {
		if got := c.hands.Input(); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestTheLessonTakesItsStepsInOrder(t *testing.T) {
	var lesson cockpit.Lesson
	for i, step := range []struct {
		in   input.Input
		want int
	}{
		{input.Input{Throttle: 255, Brake: 255, Steer: 40}, 0},
		{input.Input{Steer: -127}, 0},
		{input.Input{Steer: 100}, 1},
		{input.Input{Throttle: 50}, 1},
		{input.Input{Brake: 50}, message.LessonSteps},
	} {
		lesson.Try(step.in)
		if resumed := cockpit.LessonAt(step.want); lesson.Steps() != step.want || resumed.Steps() != step.want {
			t.Errorf("after input %d: %+v", i, lesson)
		}
	}
}
