package view

import (
	"fmt"
	"image"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/client/racing/view/internal/render"
)

// The 3D pictures carry all their colour in their vertices, so their shader reads no texture.
const flatShader = `//kage:unit pixels
package main

func Fragment(dst vec4, src vec2, colour vec4) vec4 { return colour }
`

// picture is the triangles of one camera, for a rectangle of the scaled screen.
type picture struct {
	render.Batch
	bounds image.Rectangle
	// place is where it ends up on the screen itself.
	place  image.Rectangle
	blur   float32
	mirror bool
	// target is that rectangle of parent. It is kept because making one allocates.
	parent, target *ebiten.Image
}

// screen puts the 3D pictures on the screen, at a resolution that the device can keep up with.
type screen struct {
	// Each part of the screen has a picture, and perhaps a mirror.
	pictures [2 * MaxViews]picture
	count    int

	shader    *ebiten.Shader
	scaled    *ebiten.Image
	polish    polish
	governor  governor
	lastFrame time.Time
	flat      ebiten.DrawTrianglesShaderOptions
	stretch   ebiten.DrawImageOptions
}

func newScreen() (*screen, error) {
	shader, err := ebiten.NewShader([]byte(flatShader))
	if err != nil {
		return nil, fmt.Errorf("compiling the world's shader: %w", err)
	}
	s := &screen{shader: shader, governor: newGovernor()}
	s.stretch.Filter, s.stretch.Blend, s.stretch.DisableMipmaps = ebiten.FilterLinear, ebiten.BlendCopy, true
	return s, s.polish.compile()
}

func (s *screen) close() {
	s.shader.Deallocate()
	s.polish.close()
	free(&s.scaled)
}

// adapt is called once a frame. It decides on the polish, and returns the scale to draw at.
func (s *screen) adapt(now time.Time, size image.Point, fixed float64, plain bool) float32 {
	s.governor.observe(now.Sub(s.lastFrame), size)
	s.lastFrame = now
	s.polish.fade(!plain && (fixed > 0 || s.governor.polished()))
	if fixed > 0 {
		return min(max(float32(fixed), scales[0]), scales[len(scales)-1])
	}
	return s.governor.scale()
}

func (s *screen) reset() { s.count = 0 }

func scaled(p image.Point, scale float32) image.Point {
	return image.Pt(int(float32(p.X)*scale+0.5), int(float32(p.Y)*scale+0.5))
}

// addPicture starts a picture for a rectangle of the screen, unless it would have no pixels.
func (s *screen) addPicture(bounds image.Rectangle, scale float32) *picture {
	bounds = image.Rectangle{Min: scaled(bounds.Min, scale), Max: scaled(bounds.Max, scale)}
	if bounds.Empty() {
		return nil
	}
	p := &s.pictures[s.count]
	s.count++
	p.Reset()
	p.bounds = bounds
	return p
}

// fit makes an image anew unless it has a size already.
func fit(kept **ebiten.Image, size image.Point) *ebiten.Image {
	if *kept == nil || (*kept).Bounds().Max != size {
		free(kept)
		*kept = ebiten.NewImageWithOptions(image.Rectangle{Max: size}, &ebiten.NewImageOptions{Unmanaged: true})
	}
	return *kept
}

func free(kept **ebiten.Image) {
	if *kept != nil {
		(*kept).Deallocate()
		*kept = nil
	}
}

// present draws the pictures. Night says how dark the track is, from 0 to 1.
func (s *screen) present(screen *ebiten.Image, scale, night float32) {
	switch {
	case s.count == 0:
	case s.polish.strength == 0:
		s.paint(screen, scale)
	default:
		s.paint(fit(&s.polish.plain, screen.Bounds().Max), scale)
		s.polish.draw(screen, s.pictures[:s.count], night)
	}
}

func (s *screen) paint(screen *ebiten.Image, scale float32) {
	canvas, full := screen, screen.Bounds().Max
	if scale != 1 {
		canvas = fit(&s.scaled, scaled(full, scale))
	}
	for i := range s.pictures[:s.count] {
		p := &s.pictures[i]
		if p.parent != canvas || p.target.Bounds() != p.bounds {
			p.parent, p.target = canvas, canvas.SubImage(p.bounds).(*ebiten.Image)
		}
		p.target.DrawTrianglesShader32(p.Vertices, p.Indices, s.shader, &s.flat)
	}
	if canvas != screen {
		size := canvas.Bounds().Max
		s.stretch.GeoM.Reset()
		if scale < 1 {
			// The outer half pixel would be blended with nothing, and show as a dark edge.
			s.stretch.GeoM.Translate(-0.5, -0.5)
			size = image.Pt(max(size.X-1, 1), max(size.Y-1, 1))
		}
		s.stretch.GeoM.Scale(float64(full.X)/float64(size.X), float64(full.Y)/float64(size.Y))
		screen.DrawImage(canvas, &s.stretch)
	}
}
