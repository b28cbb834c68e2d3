// Package render turns meshes into one list of screen triangles, sorted from far to near.
//
// There is no depth buffer. Each mesh knows the order of its own faces, and meshes are
// sorted by a distance from the eye that their owner gives. Distance, unlike depth, does
// not change as the camera turns, so turning cannot make anything flicker.
package render

import (
	"image"

	"github.com/retick/retick/client/racing/view/internal/geom"
)

// nearPlane is the least depth that is drawn.
const nearPlane = 0.12

// Camera is an eye and the rectangle that it fills.
type Camera struct {
	geom.Frame
	// Spread is the tangent of half the vertical field of view.
	Spread float32
	// Mirrored swaps left and right.
	Mirrored bool
}

// Lens projects through a camera onto a rectangle of pixels.
type Lens struct {
	Camera
	Bounds image.Rectangle

	centreX, centreY float32
	// focalX and focalY turn leftwards and upwards slopes into pixels.
	focalX, focalY float32
	wide           float32
	// secantX and secantY turn a sphere's radius into its reach past a side of the view.
	secantX, secantY float32
}

// NewLens aims a camera at a rectangle.
func NewLens(camera Camera, bounds image.Rectangle) Lens {
	width, height := float32(bounds.Dx()), float32(bounds.Dy())
	l := Lens{
		Camera: camera, Bounds: bounds,
		centreX: float32(bounds.Min.X) + width/2, centreY: float32(bounds.Min.Y) + height/2,
		focalY: -height / 2 / camera.Spread,
		wide:   camera.Spread * width / height,
	}
	l.focalX = l.focalY
	if camera.Mirrored {
		l.focalX = -l.focalX
	}
	l.secantX, l.secantY = geom.Sqrt(1+l.wide*l.wide), geom.Sqrt(1+l.Spread*l.Spread)
	return l
}

// Sees reports whether any of a sphere may be in view.
func (l *Lens) Sees(centre geom.Vec, radius float32) bool {
	d := centre.Sub(l.Origin)
	depth := d.Dot(l.Forward)
	wide := geom.Abs(d.Dot(l.Left)) - depth*l.wide - radius*l.secantX
	tall := geom.Abs(d.Dot(l.Up)) - depth*l.Spread - radius*l.secantY
	return geom.Positive(wide)+geom.Positive(tall)+geom.Positive(-depth-radius) == 0
}

// Project finds a point's pixel. It fails for a point that is not in front of the eye.
func (l *Lens) Project(p geom.Vec) (x, y float32, ok bool) {
	v := l.Resolve(p.Sub(l.Origin))
	return l.centreX + v.Y/v.X*l.focalX, l.centreY + v.Z/v.X*l.focalY, v.X > nearPlane
}
