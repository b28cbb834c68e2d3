package panel

import (
	"cmp"

	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/overlay"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
)

const (
	noticePitch = 36
	newsSeconds = 3
)

var alarm = geom.RGB(0xff8088)

// news is an event that is worth a notice, because the state does not say when it happened.
type news struct {
	core.Event
	at    float32
	fresh bool
}

// Event takes note of what a driver should be told.
func (p *Panel) Event(e core.Event) {
	switch latest := (news{e, p.field.Seconds, true}); e.Kind {
	case sim.EventRain, sim.EventRainStops:
		for i := range p.news {
			p.news[i] = latest
		}
	case sim.EventLapDeleted, sim.EventTrackLimits, sim.EventPenalty, sim.EventShiftRefused, sim.EventPitRequest:
		p.news[int(e.Subject)%len(p.news)] = latest
	}
}

// Cancel takes back the notice of an event that a rewind undid.
func (p *Panel) Cancel(e core.Event) {
	for i := range p.news {
		if n := &p.news[i]; n.Kind == e.Kind && n.Subject == e.Subject && n.Key == e.Key {
			n.fresh = false
		}
	}
}

// Forget drops all news, as after a seek.
func (p *Panel) Forget() { clear(p.news[:]) }

// drawNotices draws the flag that a driver is shown, and under it the one thing that they most need to know.
func (p *Panel) drawNotices(r *field.Racer) {
	if r.Status != sim.Running || p.field.State.Phase == sim.Countdown {
		return
	}
	if r.Kart.Warned {
		p.Disc(at(p.Width/2, p.Height-62), 30+3*p.pulse(4), geom.Ink)
		p.Disc(at(p.Width/2, p.Height-62), 27+3*p.pulse(4), geom.RGB(0xff7078))
		p.drawIcon(sim.ItemHoming, at(p.Width/2, p.Height-62), 19)
	}
	y, zoom := float32(108), float32(1) // under the mirror, and above the road
	switch {
	case p.narrow():
		y = p.Height * 0.38
	case p.Compact:
		y, zoom = 128, 0.78 // to fit beside the times
	}
	p.Zoom(zoom)
	if r.Car.Flag != sim.NoFlag {
		p.drawFlag(y, r.Car.Flag)
		y += noticePitch
	}
	if text, colour := p.notice(r); text != "" {
		p.drawNotice(y, text, colour)
	}
	p.Zoom(1 / zoom)
}

func (p *Panel) notice(r *field.Racer) (string, geom.Colour) {
	w, latest := p.words.start(), &p.news[r.Index]
	age := p.field.Seconds - latest.at
	switch {
	case r.Car.Wrecked:
		return "WRECKED", alarm
	case r.Car.MayReset:
		return w.add("STUCK? PRESS ").add(cmp.Or(p.ResetKey, "RESET")).String(), geom.Gold
	case r.Car.Owes != 0:
		return w.add("GIVE THE PLACE BACK: ").number((int(r.Car.OweTicks)+sim.TickRate-1)/sim.TickRate, 1).String(), alarm
	case r.Pit == sim.PitStopped:
		return w.add("PIT STOP ").seconds(int32(r.PitLength-r.PitTicks), 1).String(), geom.Cyan
	case latest.fresh && age >= 0 && age < newsSeconds:
		return p.headline(latest.Event)
	case r.Pit != sim.OnTrack:
		return "PIT LIMITER", geom.Cyan
	case r.Car.Punctured():
		return p.towardsPits("PUNCTURE: PIT NOW"), alarm
	case r.RadioCall:
		return p.towardsPits("RADIO: PIT FOR TYRES"), geom.Gold
	case r.Kart.Stall > 0:
		return "STALLED: THROTTLE TOO EARLY", geom.Orange
	case p.field.Course.Setup.Session.Timed() && r.Checkpoints == 0:
		return "OUT LAP", geom.White
	}
	return "", geom.White
}

func (p *Panel) towardsPits(text string) string {
	side := p.field.Course.Track.Pit.Side
	return p.words.start().add([...]string{"< ", ""}[side]).add(text).add([...]string{"", " >"}[side]).String()
}

func (p *Panel) headline(e core.Event) (string, geom.Colour) {
	w, value := p.words.start(), int(e.Values[0])
	switch e.Kind {
	case sim.EventRain:
		return "RAIN", geom.Cyan
	case sim.EventRainStops:
		return "THE RAIN HAS STOPPED", geom.Cyan
	case sim.EventLapDeleted:
		return "TRACK LIMITS: LAP TIME DELETED", geom.Orange
	case sim.EventTrackLimits:
		return w.add("TRACK LIMITS: WARNING ").number(value, 1).add(" OF ").number(warnings, 1).String(), geom.Orange
	case sim.EventPenalty:
		offence := [...]string{sim.LeftTheTrack: "TRACK LIMITS", sim.PassedUnderCaution: "PASSING"}[value]
		return w.number(int(e.Values[1]/sim.TickRate), 1).add(" SEC PENALTY: ").add(offence).String(), alarm
	case sim.EventShiftRefused:
		return w.add("TOO FAST FOR GEAR ").number(value, 1).String(), geom.Orange
	}
	if next := input.Compound(value); next != input.Standard {
		return w.add("PIT CREW: ").add(compoundNames[next]).add(" READY").String(), geom.Cyan
	}
	return "PIT CREW: READY", geom.Cyan
}

// drawFlag says what a flag means in words, since its colour alone is lost on some drivers.
func (p *Panel) drawFlag(y float32, flag sim.Flag) {
	text := [...]string{
		sim.GreenFlag: "GREEN FLAG: RACE ON", sim.BlueFlag: "BLUE FLAG: LET THEM BY",
		sim.YellowFlag: "YELLOW FLAG: NO PASSING", sim.SafetyCarFlag: "SAFETY CAR: NO PASSING",
	}[flag]
	switch p.field.State.Control.SafetyCar.Phase {
	case sim.SafetyCarComingIn:
		text = "SAFETY CAR IN THIS LAP"
	case sim.SafetyCarRestart:
		text = "NO PASSING BEFORE THE LINE"
	}
	const cloth, folds = 35, 5
	colour := field.FlagColour(flag)
	letters := pen(14, colour.Mix(geom.White, 0.25), overlay.Left)
	width := letters.Width(text) + cloth + 38
	x := (p.Width - width) / 2
	p.Plate(x-2.5, y-17, width+5, 34, colour)
	p.Plate(x, y-14.5, width, 29, geom.Ink)
	p.Text(x+cloth+25, y, letters, text)
	for i := range folds {
		var wave float32
		if !p.Calm {
			wave = geom.Sin(p.field.Seconds*9 - float32(i)*1.1)
		}
		p.Box(x+13+cloth/folds*float32(i), y-10+0.45*wave*float32(i), cloth/folds+1, 20, 0, colour.Shade(0.92+0.08*wave))
	}
}

func (p *Panel) drawNotice(y float32, text string, colour geom.Colour) {
	letters := pen(15, geom.Ink, overlay.Centre)
	width := letters.Width(text) + 30
	p.Plate((p.Width-width)/2-2, y-17, width+4, 35, geom.Ink)
	p.Plate((p.Width-width)/2, y-15, width, 30, colour)
	p.Text(p.Width/2, y, letters, text)
}
