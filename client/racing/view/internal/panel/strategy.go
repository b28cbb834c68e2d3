package panel

import (
	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/overlay"
	"github.com/retick/retick/client/racing/view/internal/vehicle"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
)

const (
	// warnings is how many a driver gets for track limits before the penalties begin.
	warnings  = 3
	chipPitch = 21
)

// compoundNames has a question mark for the team's choice.
var compoundNames = [input.CompoundCount]string{"?", "SOFTS", "MEDIUMS", "HARDS", "INTERS", "WETS"}

// drawCompound draws a tyre from the side, with its compound's colour and letter.
func (p *Panel) drawCompound(c input.Compound, centre overlay.Point, radius float32) {
	colour := vehicle.CompoundColour(c)
	if c == input.Standard {
		colour = label
	}
	p.Disc(centre, radius, colour)
	p.Disc(centre, radius*0.76, geom.Ink)
	p.Text(centre.X, centre.Y, pen(radius*0.85, geom.White, overlay.Centre), compoundNames[c][:1])
}

// drawTyreSets draws the set that is on a car, and under it any that its driver has asked for.
func (p *Panel) drawTyreSets(r *field.Racer, x, top float32) {
	p.Disc(at(x, top+17), 17, geom.Ink)
	p.drawCompound(r.Car.Compound, at(x, top+17), 15)
	if r.PitRequested {
		p.Box(x-17, top+38, 30, 42, 7, geom.Cyan)
		p.Text(x-2, top+47, pen(8.5, geom.Ink, overlay.Centre), "PIT")
		p.Disc(at(x-2, top+66), 12.5, geom.Ink)
		p.drawCompound(r.Car.NextCompound, at(x-2, top+66), 11)
	}
}

// drawRecord lists what stands against a driver, and the state of a wet road, in lines that are a pitch apart.
func (p *Panel) drawRecord(r *field.Racer, x, y, pitch float32) {
	chip := func(colour geom.Colour, text *words) {
		letters := pen(9.5, colour, overlay.Left)
		p.Plate(x, y, letters.Width(text.String())+18, chipPitch-3, plate)
		p.Text(x+9, y+(chipPitch-3)/2, letters, text.String())
		y += pitch
	}
	if percent := int(p.field.Wetness*100 + 0.5); percent > 0 && p.field.Course.Setup.Compounds {
		weather := "DRYING: "
		if p.field.State.Raining() {
			weather = "RAIN: "
		}
		chip(geom.Cyan, p.words.start().add(weather).number(percent, 1).add("% WET"))
	}
	switch {
	case r.Penalty > 0:
		chip(alarm, p.words.start().add("PENALTY +").number(int(r.Penalty/sim.TickRate), 1).add(" SEC"))
	case r.Car.Warnings > 0:
		chip(geom.Orange, p.words.start().add("WARNINGS ").number(int(r.Car.Warnings), 1).add("/").number(warnings, 1))
	}
	if r.LapDeleted && r.Status == sim.Running {
		chip(geom.Orange, p.words.start().add("LAP DELETED"))
	}
}

// drawRowTags follows a row of the order with the racer's tyres and penalty.
func (p *Panel) drawRowTags(r *field.Racer, x, middle, pitch float32) {
	if r.Car.Compound != input.Standard && r.Status != sim.Retired {
		p.drawCompound(r.Car.Compound, at(x+pitch*0.55, middle), pitch*0.43)
		x += pitch
	}
	if r.Penalty > 0 {
		p.Text(x+pitch*0.2, middle, bold(pitch*0.45, alarm, overlay.Left), p.words.start().add("+").number(int(r.Penalty/sim.TickRate), 1).String())
	}
}
