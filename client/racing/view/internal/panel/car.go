package panel

import (
	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/overlay"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
)

// drawCar draws a circuit car's battery, wing, tyres and damage, upwards from a bottom left corner.
func (p *Panel) drawCar(r *field.Racer, x, y float32) {
	car, info := &r.Car, r.Car.Vehicle.Info()
	if info.HasBattery {
		y -= 22
		name, colour := "BATT", [...]geom.Colour{input.Balanced: geom.Cyan, input.Harvest: geom.Green, input.Attack: geom.Orange}[car.BatteryMode]
		if p.field.Course.Setup.BatteryModes {
			name = [...]string{input.Balanced: "BALANCED", input.Harvest: "HARVEST", input.Attack: "ATTACK"}[car.BatteryMode]
		}
		if car.Boosting {
			colour = colour.Mix(geom.White, 0.7)
		}
		p.drawGauge(x, y, name, world.Float(car.Battery), colour)
	}
	const height = 62
	x, y = x+height*overlay.Slant*0.6, y-height-3
	p.Plate(x, y, dashWidth, height, plate)
	if aside := x - 22; car.Compound != input.Standard {
		if p.Touch {
			aside = x + dashWidth + 26
		}
		p.drawTyreSets(r, aside, y)
	}

	// The car from above: its bodywork is coloured by damage, and its tyres by heat.
	middle := x + 34
	p.Box(middle-14, y+6, 28, 5, 2, p.repair(world.Float(car.Damage.Nose)))
	p.Box(middle-8, y+27, 16, 14, 3, p.repair(world.Float(car.Damage.Body)))
	p.Box(middle-3.5, y+13, 7, 43, 3, p.repair(world.Float(car.Damage.Chassis)))
	for i := range car.Axles {
		axle, top := &car.Axles[i], y+14+27*float32(i)
		heat := p.tyreColour(car, axle)
		p.Box(middle-18, top, 8, 14, 2.5, heat)
		p.Box(middle+10, top, 8, 14, 2.5, heat)

		line, life := y+18+27*float32(i), 1-world.Float(axle.Wear)
		p.Text(x+88, line, pen(10, heat, overlay.Right), p.words.start().number(int(axle.Temperature.Round()), 1).add("C").String())
		p.Text(x+128, line, pen(10, p.health(life), overlay.Right), p.words.start().number(int(life*100+0.5), 1).add("%").String())
		p.Text(x+128, line+11, pen(7, geom.Orange, overlay.Right), tyreTrouble(axle))
	}
	if info.HasWing {
		colour := geom.White
		if car.WingOpen {
			colour = geom.Green
		}
		p.drawLamp(x+138, y+9, 47, "WING", car.WingOpen || car.WingReady, colour)
	}
	if p.field.Course.Setup.Assist {
		p.drawLamp(x+133, y+36, 47, "AID", car.Assisting, geom.Gold)
	}
}

func tyreTrouble(axle *sim.Axle) string {
	switch {
	case axle.Puncture > 0:
		return "PUNCTURE"
	case world.Float(axle.Graining) > max(0.15, world.Float(axle.FlatSpot)):
		return "GRAINING"
	case world.Float(axle.FlatSpot) > 0.15:
		return "FLAT SPOT"
	}
	return ""
}

func (p *Panel) repair(damage float32) geom.Colour {
	if damage < 0.05 {
		return geom.Steel
	}
	return p.health(min(1-damage, 0.6))
}

func (p *Panel) tyreColour(car *sim.Car, axle *sim.Axle) geom.Colour {
	low, high := p.field.Course.TyreWindow(car.Compound)
	switch {
	case axle.Puncture > 0:
		return p.health(0)
	case axle.Locked || axle.Spinning:
		return geom.White
	case axle.Temperature < low:
		return geom.RGB(0x68b0ff)
	case axle.Temperature > high:
		return geom.RGB(0xff6058)
	}
	return geom.Green
}

// drawSectors draws the latest time in each sector. Those still from the last lap are dimmed.
func (p *Panel) drawSectors(r *field.Racer, x, y, width float32) {
	pitch := (width + 3) / sim.SectorCount
	for i, ticks := range r.Car.Sectors {
		back, ink := plate, label
		text := p.words.start().add("S").number(i+1, 1)
		if ticks > 0 {
			text.start().seconds(ticks, 1)
			ink = [...]geom.Colour{sim.SlowerSector: geom.Gold, sim.PersonalBest: geom.Green, sim.OverallBest: violet}[p.field.State.RateSector(r.Index, i)]
			if i < int(r.Car.Sector) {
				back, ink = ink, geom.Ink
			}
		}
		p.Plate(x+pitch*float32(i), y, pitch-3, 19, back)
		p.Text(x+pitch*(float32(i)+0.5)-1.5, y+9.5, pen(9, ink, overlay.Centre), text.String())
	}
}
