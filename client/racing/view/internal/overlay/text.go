package overlay

import (
	"github.com/retick/retick/client/racing/view/internal/font"
	"github.com/retick/retick/client/racing/view/internal/geom"
)

// Align says which part of some text is at its position.
type Align float32

// The alignments.
const (
	Left   Align = 0
	Centre Align = 0.5
	Right  Align = 1
)

// Pen is a style of lettering.
type Pen struct {
	// Size is the height of a capital.
	Size   float32
	Colour geom.Colour
	Align  Align
	// Outlined adds a dark edge and a drop shadow, to be read against anything.
	Outlined bool
}

// Radii of a stroke and of its outline, in the font's units.
const (
	strokeRadius  = 0.74
	outlineRadius = 1.42
)

func (p Pen) scale() float32 { return p.Size / (font.Height + 2*strokeRadius) }

// Width measures text.
func (p Pen) Width(text string) float32 { return (font.Width(text) + 2*strokeRadius) * p.scale() }

// Text letters a line whose middle is at y.
func (c *Canvas) Text(x, y float32, pen Pen, text string) {
	scale := pen.scale()
	x += strokeRadius*scale - pen.Width(text)*float32(pen.Align)
	if pen.Outlined {
		c.letters(x, y+0.3*scale, scale, outlineRadius, geom.Ink.Fade(pen.Colour.A*pen.Colour.A), text)
	}
	c.letters(x, y, scale, strokeRadius, pen.Colour, text)
}

func (c *Canvas) letters(x, y, scale, radius float32, colour geom.Colour, text string) {
	for _, r := range text {
		index := font.Index(r)
		width := font.Glyphs[index].Width
		if r != ' ' {
			left, top := letterCell(index)
			halfWidth, halfHeight := width/2+letterMargin, float32(font.Height/2+letterMargin)
			c.quad(Point{x + width/2*scale, y}, Point{halfWidth * scale, 0}, Point{-Slant * halfHeight * scale, halfHeight * scale},
				[4]float32{float32(left), float32(top), float32(left) + 2*halfWidth*letterScale, float32(top) + 2*halfHeight*letterScale},
				colour, [4]float32{radius / letterMargin, letterMargin * scale * c.unit, 0, drawLetter})
		}
		x += (width + font.Gap) * scale
	}
}

// NameWidth is how wide a nickname is in a line of some height, given the most room that it may take.
func (c *Canvas) NameWidth(name int, height, room float32) float32 {
	return min(float32(c.atlas.nameWidths[name])*height/nameHeight, room)
}

// Name draws a nickname from its left end, with its middle at y. A name too long for its room is narrowed a little, then cut.
func (c *Canvas) Name(name int, x, y, height, room float32, colour geom.Colour) {
	const narrowest = 0.72
	width := c.NameWidth(name, height, room)
	shown := min(float32(c.atlas.nameWidths[name]), width/narrowest*nameHeight/height)
	left, top := nameCell(name)
	c.quad(Point{x + width/2, y}, Point{width / 2, 0}, Point{0, height / 2},
		[4]float32{float32(left), float32(top), float32(left) + shown, float32(top + nameHeight)}, colour, [4]float32{3: drawPicture})
}
