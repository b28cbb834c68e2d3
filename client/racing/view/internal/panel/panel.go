// Package panel draws the instrument panel.
package panel

import (
	"image"
	"time"

	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/overlay"
	"github.com/retick/retick/client/racing/view/internal/vehicle"
	"github.com/retick/retick/sim"
)

const (
	margin = 16
	// placeRoom is the height that the place takes at the bottom left. On a narrow panel the inputs stand above it.
	placeRoom, inputsHeight = 118, 56
)

var (
	plate  = geom.Ink.Fade(0.8)
	faint  = geom.White.Fade(0.22)
	violet = geom.RGB(0xd8a0ff)
	label  = geom.RGB(0xb4c0dc)
)

// Link is the state of a connection.
type Link uint8

// The states.
const (
	NoLink Link = iota
	GoodLink
	PoorLink
	LostLink
)

// Style says how a panel is laid out and what it shows.
type Style struct {
	// Compact draws fewer things larger, for a part of a screen or a small one.
	Compact bool
	// Touch keeps the bottom corners clear for thumbs.
	Touch bool
	// Brief lists only the nearest rivals, as Compact does, to spare a slow device.
	Brief bool
	// Calm leaves out pulsing and popping.
	Calm   bool
	Inputs bool
	Link   Link
	Ping   time.Duration
	// Session is the name that a weekend gives the session, if that is known.
	Session string
	// ResetKey names the driver's reset control, if it has a name.
	ResetKey string
}

// Panel draws the instruments of a field.
type Panel struct {
	*overlay.Canvas
	Style

	field *field.Field
	chart chart
	words words
	// changes remembers when each racer's place last changed, to make it pop.
	changes [sim.MaxRacers]struct {
		place uint8
		at    float32
	}
	// news holds the latest for each racer.
	news [sim.MaxRacers]news
}

// New makes a panel.
func New(canvas *overlay.Canvas, f *field.Field) *Panel {
	return &Panel{Canvas: canvas, field: f, chart: newChart(f.World.Course)}
}

// Aim sets the rectangle that is drawn in next, and a size of unit that suits it.
func (p *Panel) Aim(bounds image.Rectangle) {
	height, width := float32(620), float32(720)
	if p.Compact {
		height, width = 420, 520
	}
	p.Use(bounds, min(float32(bounds.Dy())/height, float32(bounds.Dx())/width))
}

// Draw draws one racer's instruments.
func (p *Panel) Draw(r *field.Racer) {
	top := float32(margin)
	if r.Kind == vehicle.Kart {
		p.drawItem(r, margin, top)
		top += itemSize + 12
	}
	if p.Touch {
		p.drawForThumbs(r)
	} else {
		room := p.Height - top - placeRoom
		if p.Inputs && p.narrow() {
			room -= inputsHeight
		}
		p.drawOrder(r, margin, top, room)
		p.drawPlace(r, margin+4, p.Height-margin-37, 68)
		p.drawDash(r, p.Width-margin-dashWidth-10, p.Height-margin)
		p.drawRecord(r, margin+150, p.Height-margin-chipPitch, -chipPitch)
	}
	bottom := p.drawTimes(r)
	size := geom.Clamp(p.Height-bottom-130, 0, 150)
	if r.Kind != vehicle.Kart && !p.Touch {
		size = geom.Clamp(p.Height-bottom-215, 0, 150)
	}
	if p.Compact {
		size = min(size, 104)
	}
	p.drawChart(r, p.Width-margin-size, bottom+10, size, size)
	p.drawBanners(r)
	if p.Inputs {
		p.drawInputs(r)
	}
}

// drawForThumbs gathers the place and a small dash at the top left.
func (p *Panel) drawForThumbs(r *field.Racer) {
	const zoom = 0.72
	bottom := float32(188)
	if r.Kind == vehicle.Kart {
		p.drawPlace(r, margin+itemSize+14, margin+60, 40)
		if bottom = 156; p.field.Course.Setup.Tyres {
			bottom += 16
		}
	} else {
		p.drawPlace(r, margin+4, margin+22, 46)
	}
	p.Zoom(zoom)
	p.drawDash(r, margin/zoom, bottom/zoom)
	p.Zoom(1 / zoom)
	p.drawRecord(r, margin, bottom+5, chipPitch)
}

// DrawOverview fills a spare part of a split screen with the map and the order.
func (p *Panel) DrawOverview(watched []int) {
	p.Box(-1, -1, p.Width+2, p.Height+2, 0, geom.RGB(0x1c2448))
	rows := len(p.field.Racers)
	pitch := min((p.Height-2*margin)/float32(rows), 44)
	width := min(p.Width*0.38, 9*pitch)
	for rank, index := range p.field.State.Order[:rows] {
		mine := false
		for _, w := range watched {
			mine = mine || w == int(index)
		}
		p.drawRow(&p.field.Racers[index], mine, 1.5*margin, (p.Height-pitch*float32(rows))/2+pitch*float32(rank), width, pitch)
	}
	p.drawChart(nil, width+3*margin, 2*margin, p.Width-width-5*margin, p.Height-4*margin)
}

// narrow reports whether the top of the picture has no room in its middle.
func (p *Panel) narrow() bool { return p.Width < 640 }

// pulse swings between 0 and 1 so many times a second, or is 1 when calm.
func (p *Panel) pulse(rate float32) float32 {
	if p.Calm {
		return 1
	}
	return 0.5 + 0.5*geom.Sin(p.field.Seconds*rate*geom.Turn)
}

// pop is a scale that starts large and settles, some seconds after a change.
func (p *Panel) pop(seconds float32) float32 {
	if p.Calm {
		return 1
	}
	return 1 + 0.35*geom.Ease(geom.Abs(seconds), 0.25, 0)
}

func pen(size float32, colour geom.Colour, align overlay.Align) overlay.Pen {
	return overlay.Pen{Size: size, Colour: colour, Align: align}
}

func bold(size float32, colour geom.Colour, align overlay.Align) overlay.Pen {
	return overlay.Pen{Size: size, Colour: colour, Align: align, Outlined: true}
}

func at(x, y float32) overlay.Point { return overlay.Point{X: x, Y: y} }
