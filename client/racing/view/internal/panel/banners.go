package panel

import (
	"cmp"

	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/overlay"
	"github.com/retick/retick/sim"
)

const bannerSeconds = 2.4

func seconds(ticks int32) float32 { return float32(ticks) / sim.TickRate }

// drawBanners draws what matters most at this moment. It all follows from the state, so it is right after any seek.
func (p *Panel) drawBanners(r *field.Racer) {
	s, y := &p.field.State, max(p.Height*0.3, 150)
	lap, timed := seconds(r.LapTicks), p.field.Course.Setup.Session.Timed()
	if r.Car.Flag != sim.NoFlag {
		y += noticePitch
	}
	switch {
	case s.Phase == sim.Countdown && timed:
		title, _ := p.sessionNames()
		p.drawBanner(y, title, geom.Blue, 1)
	case s.Phase == sim.Countdown:
		p.drawLights(p.Height*0.26, s.Lights(), geom.RGB(0xff3030))
	case s.Phase == sim.Racing && s.PhaseTicks < sim.TickRate:
		since := seconds(s.PhaseTicks)
		p.Text(p.Width/2, p.Height*0.26, bold(84*p.pop(since), geom.Green.Fade(geom.Ramp(since, 1, 0.75)), overlay.Centre), "GO!")
	case r.Status == sim.Flagged:
		p.drawFinish(r, y)
	case r.Status == sim.Retired:
		p.drawBanner(y, cmp.Or(r.Why.String(), "retired"), geom.Slate, 1)
	case s.Phase != sim.Racing:
		p.drawBanner(y, "TIME IS UP", geom.Blue, 1)
	case r.WrongWay:
		p.drawBanner(y, "WRONG WAY", geom.Red.Shade(0.8+0.2*p.pulse(2)), 1)
	case r.Lap > 1 && lap < bannerSeconds:
		if p.field.LastLap(r) {
			p.drawBanner(y-16, "FINAL LAP", geom.RGB(0xf03c78), p.pop(lap))
		}
		colour := geom.White
		if r.LastLap == r.BestLap {
			colour = violet
		}
		p.Text(p.Width/2, y+36, bold(22, colour, overlay.Centre), p.words.start().clock(r.LastLap).String())
	}

	p.drawNotices(r)
}

// sessionNames returns a timed session's name in full and in short. A match does not know whether its first part of
// qualifying is the only one, so that part has a number only if its weekend gives it one.
func (p *Panel) sessionNames() (title, short string) {
	session := p.field.Course.Setup.Session
	if session == sim.Qualifying1 && p.Session != session.Title() {
		return "Qualifying", "QUAL"
	}
	return session.Title(), [...]string{sim.Practice: "PRAC", "Q1", "Q2", "Q3"}[session]
}

func (p *Panel) drawLights(y float32, lit int, colour geom.Colour) {
	const pitch, lights = 50, 5
	left := p.Width/2 - pitch*lights/2
	p.Box(left-10, y-33, pitch*lights+20, 66, 33, geom.Ink.Fade(0.92))
	for i := range lights {
		centre := at(left+pitch*(float32(i)+0.5), y)
		if i >= lit {
			p.Disc(centre, 19, geom.RGB(0x343a56))
			continue
		}
		p.Disc(centre, 24, colour.Fade(0.3))
		p.Disc(centre, 19, colour)
		p.Disc(at(centre.X-5, centre.Y-6), 6, geom.White.Fade(0.55))
	}
}

func (p *Panel) drawBanner(y float32, text string, colour geom.Colour, scale float32) (width float32) {
	letters := bold(34*scale, geom.White, overlay.Centre)
	width, height := letters.Width(text)+56, 58*scale
	p.Plate((p.Width-width)/2-3, y-height/2-3, width+6, height+8, geom.Ink)
	p.Plate((p.Width-width)/2, y-height/2, width, height, colour)
	p.Text(p.Width/2, y, letters, text)
	return width
}

func (p *Panel) drawFinish(r *field.Racer, y float32) {
	const check = 15
	width := p.drawBanner(y-16, "FINISH", geom.Blue, 1)
	for row := range 4 {
		for column := range 4 {
			colour := [...]geom.Colour{geom.White, geom.Ink}[(row+column)%2]
			top := y - 46 + check*float32(row)
			lean, reach := (y-23-top)*overlay.Slant, width/2+8+check*(float32(column)+0.5)
			p.Plate(p.Width/2+lean+reach-check/2, top, check, check, colour)
			p.Plate(p.Width/2+lean-reach-check/2, top, check, check, colour)
		}
	}
	ticks := r.FinishTicks + r.Penalty
	if p.field.Course.Setup.Session.Timed() {
		ticks = r.BestLap
	}
	text := "NO TIME"
	if ticks > 0 {
		text = p.words.start().number(int(r.Place), 1).add(ordinal(r.Place)).add("  ").clock(ticks).String()
	}
	p.Text(p.Width/2, y+40, bold(26, placeColour(r.Place), overlay.Centre), text)
	if r.Penalty > 0 {
		p.Text(p.Width/2, y+70, bold(14, alarm, overlay.Centre), p.words.start().add("WITH ").number(int(r.Penalty/sim.TickRate), 1).add(" SEC OF PENALTIES").String())
	}
}
