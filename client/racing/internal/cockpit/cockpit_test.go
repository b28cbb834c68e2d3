package cockpit_test

import (
	"math"
	"testing"

	"github.com/retick/retick/client/racing/internal/cockpit"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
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
	type thumbs = map[controls.Action]cockpit.Thumb
	const strip, throttle, brake, hop = cockpit.Strip, controls.Throttle, controls.Brake, controls.Hop
	at := func(x, y float64) cockpit.Thumb { return cockpit.Thumb{Down: true, X: x, Y: y} }
	analog, oneThumb := cockpit.Hands{Analog: true}, cockpit.Hands{OneThumb: true, Tilt: 1}
	for name, c := range map[string]struct {
		hands  cockpit.Hands
		thumbs thumbs
		want   input.Input
	}{
		"nothing held":            {analog, thumbs{throttle: {Y: 0.2}, strip: {X: 1}}, input.Input{}},
		"the middle is flat out":  {analog, thumbs{throttle: at(0, 0.5)}, input.Input{Throttle: 255}},
		"low down is gentle":      {analog, thumbs{throttle: at(0, 0.75), brake: at(0, 1)}, input.Input{Throttle: 147, Brake: 38}},
		"a thumb that slid off":   {analog, thumbs{throttle: at(3, -1), brake: at(0, 2), strip: at(-1, 0)}, input.Input{Throttle: 255, Brake: 38, Steer: -127}},
		"a zone with no size":     {analog, thumbs{throttle: at(0, math.NaN()), strip: at(math.Inf(1), 0)}, input.Input{}},
		"tilt beats the strip":    {cockpit.Hands{Tilting: true, Tilt: 0.5}, thumbs{strip: at(0, 0), hop: at(0, 0)}, input.Input{Steer: 64, Buttons: input.Hop}},
		"one thumb hops and goes": {oneThumb, thumbs{strip: at(0.675, 0), hop: at(0, 0)}, input.Input{Steer: 64, Throttle: 255, Buttons: input.Hop}},
		"but not against a brake": {oneThumb, thumbs{brake: at(0, 1), controls.GearUp: at(0, 0)}, input.Input{Brake: 255, Buttons: input.GearUp}},
	} {
		for zone, thumb := range c.thumbs {
			c.hands.Touch(zone, thumb)
		}
		if got := c.hands.Input(); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestAThumbThatMovesOnAButtonGivesOneOrder(t *testing.T) {
	var hands cockpit.Hands
	for i, thumb := range []cockpit.Thumb{{Down: true}, {Down: true, X: 0.5}, {}} {
		if ordered := hands.Touch(controls.Pit, thumb); ordered != (i == 0) {
			t.Errorf("change %d ordered: %v", i, ordered)
		}
	}
}
