package panel

import (
	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/overlay"
	"github.com/retick/retick/client/racing/view/internal/vehicle"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
)

const (
	dashWidth  = 190
	dashHeight = 66
)

// drawDash draws the speed, gear, shift lights and gauges, upwards from a bottom left corner.
func (p *Panel) drawDash(r *field.Racer, x, bottom float32) {
	y := bottom - dashHeight
	p.Plate(x, y, dashWidth, dashHeight, plate)
	const lights = 12
	for i := range lights {
		colour := [...]geom.Colour{geom.Green, geom.Green, geom.Gold, geom.Red}[i/3]
		if int(r.Revs)*lights < i*255+60 {
			colour = faint
		}
		if r.Car.Limiting {
			colour = geom.Red.Mix(geom.White, 0.7*(1-p.pulse(2.5)))
		}
		p.Plate(x+15+14.1*float32(i), y+8, 11.5, 8, colour)
	}
	speed := int(geom.Abs(world.Float(r.Speed))*3.6 + 0.5)
	p.Text(x+141, y+41, pen(33, geom.White.Mix(geom.Gold, geom.Clamp(r.Rush, 0, 1)), overlay.Right), p.words.start().number(speed, 1).String())
	p.Text(x+146, y+53, pen(8.5, label, overlay.Left), "KM/H")

	p.drawGear(r, x+8, y+24)

	if r.Kind != vehicle.Kart {
		p.drawCar(r, x+8, y)
	} else if p.field.Course.Setup.Tyres {
		life := world.Float(r.TyreLife)
		p.drawGauge(x+8, y-22, "TYRES", life, p.health(life))
	}
}

// drawGear draws the gear. A driver who shifts by hand is told when to shift up.
func (p *Panel) drawGear(r *field.Racer, x, y float32) {
	const due = 245
	gear, back := "R", geom.White
	if r.Gear >= 0 {
		gear = p.words.start().number(int(r.Gear), 1).String()
	}
	if p.field.Course.Setup.ManualGears && r.Kind != vehicle.Kart {
		word, colour := "MANUAL", label
		switch {
		case r.Car.Limiting:
			word, colour, back = "LIMIT", alarm, alarm
		case r.Revs >= due && r.Gear > 0 && r.Gear < r.Car.Vehicle.Info().Gears:
			word, colour, back = "SHIFT", geom.Gold, geom.Gold
		}
		p.Text(x+138, y+9, pen(6.5, colour, overlay.Left), word)
	}
	p.Plate(x, y, 32, 34, back)
	p.Text(x+16, y+17, pen(22, geom.Ink, overlay.Centre), gear)
}

// health is the colour of something that is whole at 1 and gone at 0.
func (p *Panel) health(left float32) geom.Colour {
	switch {
	case left <= 0.3:
		return geom.Red.Mix(geom.White, 0.4*(1-p.pulse(2)))
	case left <= 0.6:
		return geom.Gold
	}
	return geom.Green
}

func (p *Panel) drawGauge(x, y float32, name string, level float32, colour geom.Colour) {
	const end = 144
	letters := pen(9, label, overlay.Left)
	bar := min(end-16-letters.Width(name), 84)
	p.Plate(x, y, dashWidth, 19, plate)
	p.Text(x+9, y+9.5, letters, name)
	p.Plate(x+end-bar, y+5, bar, 9, faint)
	p.Plate(x+end-bar, y+5, bar*geom.Clamp(level, 0, 1), 9, colour)
	p.Text(x+dashWidth-8, y+9.5, pen(10, geom.White, overlay.Right), p.words.start().number(int(level*100+0.5), 1).add("%").String())
}

// drawInputs shows what the driver's hands and feet are doing.
func (p *Panel) drawInputs(r *field.Racer) {
	const width, height = 172, inputsHeight
	x, y := p.Width-margin-dashWidth-width-24, p.Height-margin-height
	if p.Touch {
		x = (p.Width - width) / 2
	} else if p.narrow() {
		x, y = margin, p.Height-placeRoom-height
	}
	p.Plate(x, y, width, height, plate)
	for i, pedal := range [...]struct {
		travel uint8
		colour geom.Colour
	}{{r.Input.Brake, geom.Red}, {r.Input.Throttle, geom.Green}} {
		left, depth := x+width-42+16*float32(i), 40*float32(pedal.travel)/input.Full
		p.Box(left, y+8, 11, 40, 3, faint)
		if depth > 0 {
			p.Box(left, y+48-depth, 11, depth, min(3, depth/2), pedal.colour)
		}
	}
	middle, knob := at(x+68, y+17), at(x+68+46*float32(r.Input.Steer)/input.FullRight, y+17)
	p.Line(at(middle.X-46, middle.Y), at(middle.X+46, middle.Y), 7, faint)
	p.Line(middle, knob, 7, geom.Cyan)
	p.Disc(knob, 7, geom.White)

	names := [...]string{"HOP", "ITEM"}
	if p.field.Course.Setup.Class == sim.CircuitClass {
		names = [...]string{"WING", "BATT"}
	}
	for i, button := range [...]input.Buttons{input.Hop, input.Item} {
		p.drawLamp(x+14+54*float32(i), y+31, 50, names[i], r.Input.Buttons.Has(button), geom.Gold)
	}
}

// drawLamp draws a word that lights up.
func (p *Panel) drawLamp(x, y, width float32, name string, on bool, colour geom.Colour) {
	back, ink := faint, label
	if on {
		back, ink = colour, geom.Ink
	}
	p.Plate(x, y, width, 17, back)
	p.Text(x+width/2, y+8.5, pen(9, ink, overlay.Centre), name)
}
