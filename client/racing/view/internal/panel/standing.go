package panel

import (
	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/overlay"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/client/racing/view/internal/vehicle"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

func placeColour(place uint8) geom.Colour {
	if place <= 3 {
		return [...]geom.Colour{1: geom.Gold, 2: geom.RGB(0xd4e6ff), 3: geom.RGB(0xffa060)}[place]
	}
	return geom.White
}

func (p *Panel) drawPlace(r *field.Racer, x, y, size float32) {
	change := &p.changes[r.Index]
	if change.place != r.Place {
		// The change came at some time since the last frame, so one found after a seek is long over.
		change.place, change.at = r.Place, p.field.Seconds-p.field.Step
	}
	big := bold(size*p.pop(p.field.Seconds-change.at), placeColour(r.Place), overlay.Left)
	number := p.words.start().number(int(r.Place), 1).String()
	p.Text(x, y-(big.Size-size)/2, big, number)
	x += big.Width(number) + size*0.2
	p.Text(x, y-size*0.26, bold(size*0.42, big.Colour, overlay.Left), ordinal(r.Place))
	p.Text(x-size*0.08, y+size*0.33, bold(size*0.28, geom.White, overlay.Left), p.words.start().add("/").number(len(p.field.Racers), 1).String())
}

// drawOrder lists the racers, or as many round this one as there is room for.
func (p *Panel) drawOrder(r *field.Racer, x, y, room float32) {
	order, pitch, width := p.field.State.Order, float32(23), float32(132)
	if r.Kind != vehicle.Kart {
		pitch, width = 21, 168
	}
	rows := min(len(order), int(room/pitch))
	if p.Compact || p.Brief {
		rows = min(rows, 4)
	}
	first := min(max(int(r.Place)-1-rows/2, 0), len(order)-rows)
	for row, index := range order[first : first+max(rows, 0)] {
		p.drawRow(&p.field.Racers[index], int(index) == r.Index, x, y+pitch*float32(row), width, pitch)
	}
}

func (p *Panel) drawRow(r *field.Racer, mine bool, x, y, width, pitch float32) {
	height, middle := pitch*0.9, y+pitch*0.45
	back, digits := plate, geom.White
	if mine {
		back, digits = geom.Blue.Fade(0.95), geom.Gold
	}
	p.Plate(x, y, width, height, back)
	p.Plate(x+pitch*1.15-1, y, pitch*0.3+2, height, geom.White.Fade(0.55))
	p.Plate(x+pitch*1.15, y+1, pitch*0.3, height-2, r.Colour)
	p.Text(x+pitch*0.6, middle, pen(pitch*0.48, digits, overlay.Centre), p.words.start().number(int(r.Place), 1).String())

	note, colour := p.note(r)
	small, room := pen(pitch*0.4, colour, overlay.Right), width-pitch*2
	if note != "" {
		p.Text(x+width-pitch*0.3, middle, small, note)
		room -= small.Width(note) + pitch*0.2
	}
	p.Name(r.Index, x+pitch*1.7, middle, pitch*0.82, room, geom.White)
	p.drawRowTags(r, x+width, middle, pitch)
}

// note is what the order says of a racer besides the name.
func (p *Panel) note(r *field.Racer) (string, geom.Colour) {
	timed := p.field.Course.Setup.Session.Timed()
	switch {
	case r.Status == sim.Retired:
		return "OUT", alarm
	case r.Status == sim.Flagged && !timed:
		return "FIN", geom.Green
	case r.Human && r.AwayTicks > 0:
		return "AWAY", geom.Orange
	case r.Pit != sim.OnTrack:
		return "PIT", geom.Cyan
	case timed && r.BestLap == 0:
		return "NO TIME", label
	case timed && r.Place == 1:
		return p.words.start().clock(r.BestLap).String(), violet
	case timed:
		return p.words.start().add("+").seconds(r.Car.Gap, 1).String(), geom.White
	case r.Car.Interval > 0:
		return p.words.start().add("+").seconds(r.Car.Interval, 1).String(), geom.White
	}
	return "", label
}

// drawTimes draws the lap, the clock, the best lap and the connection, and returns where they end.
func (p *Panel) drawTimes(r *field.Racer) (bottom float32) {
	// The corner itself is left for the page's menu button.
	const width, corner = 150, 50
	x, y := p.Width-margin-corner-width, float32(margin)
	p.Plate(x, y, width, 40, plate)
	p.drawLap(r, x, y, width)

	row := func(name string, ticks int32, colour geom.Colour) {
		y += 24
		left := x - (y-margin-9)*overlay.Slant
		p.Plate(left, y+19, width, 21, plate)
		p.Text(left+10, y+30, pen(9, label, overlay.Left), name)
		p.Text(left+width-10, y+29.5, pen(13, colour, overlay.Right), p.words.start().clock(ticks).String())
	}
	clock := p.field.State.Clock
	if r.Status != sim.Running {
		clock = r.FinishTicks
	}
	if p.field.Course.Setup.Session.Timed() {
		clock = r.LapTicks
	}
	row("TIME", clock, geom.White)
	if r.BestLap > 0 {
		row("BEST", r.BestLap, violet)
	}
	if s := &p.field.State; s.LastMinute && s.Phase == sim.Racing && r.Status == sim.Running {
		row("LEFT", s.TicksLeft, geom.Orange)
	}
	p.drawLink(p.Width-margin, margin+corner+8)
	if r.Kind != vehicle.Kart {
		y += 24
		p.drawSectors(r, x-(y-margin-9)*overlay.Slant, y+19, width)
		return margin + 116
	}
	return margin + 92
}

// drawLap draws the lap, or what is left of a timed session.
func (p *Panel) drawLap(r *field.Racer, x, y, width float32) {
	setup := &p.field.Course.Setup
	if setup.Session.Timed() {
		left := int(max(p.field.State.SessionLeft, 0)+sim.TickRate-1) / sim.TickRate
		_, name := p.sessionNames()
		p.Text(x+12, y+25, pen(13, label, overlay.Left), name)
		p.Text(x+width-12, y+21, pen(20, geom.Gold, overlay.Right), p.words.start().number(left/60, 1).add(":").number(left%60, 2).String())
		return
	}
	p.Text(x+14, y+25, pen(13, label, overlay.Left), "LAP")
	laps, small := p.words.start().add("/").number(int(setup.Laps), 1).String(), pen(17, geom.White, overlay.Right)
	p.Text(x+width-14, y+24, small, laps)
	x += width - 20 - small.Width(laps)
	p.Text(x, y+20, pen(26, geom.Gold, overlay.Right), p.words.start().number(int(r.Lap), 1).String())
}

func (p *Panel) drawLink(right, y float32) {
	if p.Link == NoLink {
		return
	}
	colour := [...]geom.Colour{GoodLink: geom.Green, PoorLink: geom.Gold, LostLink: geom.Red}[p.Link]
	for i := range 3 {
		lit, height := geom.Slate, 6+4*float32(i)
		if i <= int(LostLink-p.Link) {
			lit = colour
		}
		x := right - 28 + 8*float32(i)
		p.Box(x-1.5, y+6.5-height, 8, height+3, 2, geom.Ink)
		p.Box(x, y+8-height, 5, height, 1, lit)
	}
	text := "LOST"
	if p.Link != LostLink {
		text = p.words.start().number(int(p.Ping.Milliseconds()), 1).add("MS").String()
	}
	p.Text(right, y+20, bold(9, colour, overlay.Right), text)
}

// DrawNames puts nicknames over the racers who are near the followed one, but for one that is hidden.
func (p *Panel) DrawNames(lens *render.Lens, followed, hidden int) {
	const reach, most = 22, 4
	var nearest [sim.MaxRacers]struct {
		racer    *field.Racer
		distance float32
	}
	count, eye := 0, &p.field.Racers[followed]
	for i := range p.field.Racers {
		r := &p.field.Racers[i]
		// The distance is as it looks through the lens. A racer on another road may be behind a bridge or a hill.
		distance := lens.Origin.To(r.At) * lens.Spread
		if i == hidden || r.Car.Recovered || distance > reach || !lens.Sees(r.At, 0) ||
			p.field.Course.Track.Gap(eye.Progress, r.Progress).Abs() > 30*track.Spacing {
			continue
		}
		j := count
		for ; j > 0 && nearest[j-1].distance > distance; j-- {
			nearest[j] = nearest[j-1]
		}
		nearest[j].racer, nearest[j].distance = r, distance
		count++
	}
	var taken [most]struct{ x, y, half float32 }
	placed := 0
	for _, n := range nearest[:min(count, most)] {
		x, y, _ := lens.Project(n.racer.At.Add(geom.Up(n.racer.Shape.Height + 0.25)))
		tip := p.FromPixel(x, y)
		opacity := geom.Ramp(n.distance, reach, reach*0.8) * geom.Ramp(n.distance, 1.6, 2.6)
		height := geom.Lerp(18, 13, geom.Ramp(n.distance, 3, 16))
		half := p.NameWidth(n.racer.Index, height, 130)/2 + 8
		// A name gives way to a nearer one, and to the edge of its own picture.
		for _, t := range taken[:placed] {
			opacity *= geom.Ramp(max(geom.Abs(tip.X-t.x)-half-t.half, geom.Abs(tip.Y-t.y)-height), -2, 2)
		}
		if opacity *= geom.Ramp(min(tip.X-half, p.Width-tip.X-half, tip.Y-height-5), 0, 12); opacity < 0.05 {
			continue
		}
		taken[placed].x, taken[placed].y, taken[placed].half = tip.X, tip.Y, half
		placed++
		p.Plate(tip.X-half, tip.Y-height-3, 2*half, height, plate.Fade(opacity))
		p.Plate(tip.X-half-1, tip.Y-3.5, 2*half-2, 3, n.racer.Colour.Fade(opacity))
		p.Name(n.racer.Index, tip.X-half+8, tip.Y-3-height/2, height, 130, geom.White.Fade(opacity))
	}
}
