// Package overlay draws smooth flat shapes, lettering and nicknames over the picture, in one draw call.
package overlay

import (
	_ "embed"
	"fmt"
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/render"
)

//go:embed overlay.kage
var shaderSource []byte

// What a vertex's last custom value asks of the shader.
const (
	drawBox = iota
	drawLetter
	drawPicture
)

// Slant is how far lettering and plates lean to the right, for each unit of height.
const Slant = 0.18

// Point is a place on a canvas, in its units, with y downwards.
type Point struct{ X, Y float32 }

// Canvas gathers shapes for a rectangle of the screen. It measures in units, whose size in pixels is chosen for each picture.
type Canvas struct {
	render.Batch
	// Width and Height are the rectangle's, in units.
	Width, Height float32

	origin  Point
	unit    float32
	atlas   *atlas
	texture *ebiten.Image
	shader  *ebiten.Shader
	options ebiten.DrawTrianglesShaderOptions
}

// New makes a canvas that can draw some nicknames.
func New(names []string) (*Canvas, error) {
	shader, err := ebiten.NewShader(shaderSource)
	if err != nil {
		return nil, fmt.Errorf("compiling the panel's shader: %w", err)
	}
	c := &Canvas{shader: shader}
	if c.atlas, err = newAtlas(names); err != nil {
		return nil, err
	}
	c.texture = ebiten.NewImageWithOptions(c.atlas.image.Rect, &ebiten.NewImageOptions{Unmanaged: true})
	c.texture.WritePixels(c.atlas.image.Pix)
	c.options.Images[0] = c.texture
	return c, nil
}

// Close frees what the canvas holds on the graphics card.
func (c *Canvas) Close() {
	c.texture.Deallocate()
	c.shader.Deallocate()
}

// Use aims what is drawn next at a rectangle, with a unit of so many pixels.
func (c *Canvas) Use(bounds image.Rectangle, unit float32) {
	c.origin, c.unit = Point{float32(bounds.Min.X), float32(bounds.Min.Y)}, unit
	c.Width, c.Height = float32(bounds.Dx())/unit, float32(bounds.Dy())/unit
}

// Zoom scales the unit.
func (c *Canvas) Zoom(k float32) { c.unit, c.Width, c.Height = c.unit*k, c.Width/k, c.Height/k }

// FromPixel gives the point at a pixel of the screen.
func (c *Canvas) FromPixel(x, y float32) Point {
	return Point{(x - c.origin.X) / c.unit, (y - c.origin.Y) / c.unit}
}

// ToPixel gives the pixel of the screen at a point.
func (c *Canvas) ToPixel(p Point) image.Point {
	return image.Pt(int(c.origin.X+p.X*c.unit), int(c.origin.Y+p.Y*c.unit))
}

// DrawOn draws all that has been gathered.
func (c *Canvas) DrawOn(screen *ebiten.Image) {
	screen.DrawTrianglesShader32(c.Vertices, c.Indices, c.shader, &c.options)
}

// quad adds a parallelogram from its middle and two half sides, showing a rectangle of the source.
func (c *Canvas) quad(middle, u, v Point, source [4]float32, colour geom.Colour, shape [4]float32) {
	x, y := c.origin.X+middle.X*c.unit, c.origin.Y+middle.Y*c.unit
	ux, uy, vx, vy := u.X*c.unit, u.Y*c.unit, v.X*c.unit, v.Y*c.unit
	corners := c.Quad()
	p := &corners[0]
	p.ColorR, p.ColorG, p.ColorB, p.ColorA = colour.R*colour.A, colour.G*colour.A, colour.B*colour.A, colour.A
	p.Custom0, p.Custom1, p.Custom2, p.Custom3 = shape[0], shape[1], shape[2], shape[3]
	corners[1], corners[2], corners[3] = *p, *p, *p
	corners[0].DstX, corners[0].DstY, corners[0].SrcX, corners[0].SrcY = x-ux-vx, y-uy-vy, source[0], source[1]
	corners[1].DstX, corners[1].DstY, corners[1].SrcX, corners[1].SrcY = x+ux-vx, y+uy-vy, source[2], source[1]
	corners[2].DstX, corners[2].DstY, corners[2].SrcX, corners[2].SrcY = x+ux+vx, y+uy+vy, source[2], source[3]
	corners[3].DstX, corners[3].DstY, corners[3].SrcX, corners[3].SrcY = x-ux+vx, y-uy+vy, source[0], source[3]
}

// rounded adds a rounded box along two unit directions, with a pixel to spare for its soft edge.
func (c *Canvas) rounded(middle, u, v Point, halfWidth, halfHeight, radius float32, colour geom.Colour) {
	w, h := halfWidth+1/c.unit, halfHeight+1/c.unit
	c.quad(middle, Point{u.X * w, u.Y * w}, Point{v.X * h, v.Y * h},
		[4]float32{-w * c.unit, -h * c.unit, w * c.unit, h * c.unit}, colour,
		[4]float32{halfWidth * c.unit, halfHeight * c.unit, radius * c.unit, drawBox})
}

// Box adds a box with round corners, from its top left.
func (c *Canvas) Box(x, y, width, height, radius float32, colour geom.Colour) {
	c.rounded(Point{x + width/2, y + height/2}, Point{1, 0}, Point{0, 1}, width/2, height/2, radius, colour)
}

// Plate adds a box that leans like the lettering.
func (c *Canvas) Plate(x, y, width, height float32, colour geom.Colour) {
	if width > 0 {
		radius := geom.Clamp(height/5, 0, geom.Clamp(width/3, 0, 8))
		c.rounded(Point{x + width/2, y + height/2}, Point{1, 0}, Point{-Slant, 1}, width/2, height/2, radius, colour)
	}
}

// Disc adds a circle.
func (c *Canvas) Disc(centre Point, radius float32, colour geom.Colour) {
	c.rounded(centre, Point{1, 0}, Point{0, 1}, radius, radius, radius, colour)
}

// Line adds a line with round ends.
func (c *Canvas) Line(from, to Point, width float32, colour geom.Colour) {
	run := geom.V(to.X-from.X, to.Y-from.Y, 0)
	along := run.Unit()
	if along == (geom.Vec{}) {
		along.X = 1
	}
	c.rounded(Point{(from.X + to.X) / 2, (from.Y + to.Y) / 2}, Point{along.X, along.Y}, Point{-along.Y, along.X},
		(run.Len()+width)/2, width/2, width/2, colour)
}

// Shape fills an opaque outline, all of which can be seen from its first point, and rounds it by a margin.
// The points are scaled and then moved to a centre.
func (c *Canvas) Shape(centre Point, scale, margin float32, colour geom.Colour, outline []Point) {
	at := func(i int) Point {
		p := outline[i%len(outline)]
		return Point{centre.X + p.X*scale, centre.Y + p.Y*scale}
	}
	corners := c.Fan(len(outline))
	for i := range corners {
		corners[i] = ebiten.Vertex{
			DstX: c.origin.X + at(i).X*c.unit, DstY: c.origin.Y + at(i).Y*c.unit,
			ColorR: colour.R, ColorG: colour.G, ColorB: colour.B, ColorA: 1, Custom0: 1, Custom1: 1, Custom3: drawBox,
		}
	}
	for i := range outline {
		c.Line(at(i), at(i+1), 2*margin, colour)
	}
}
