package panel

import (
	"image"

	"github.com/retick/retick/client/racing/view/internal/geom"
)

// FrameMirror draws the frame of the rear-view mirror, and returns the pixels inside it.
func (p *Panel) FrameMirror() image.Rectangle {
	// It hangs between the item slot and the lap counter, or below them if the picture is narrow.
	width, y := geom.Clamp(p.Width-480, 170, 250), float32(margin-4)
	if p.narrow() {
		y += 104 + 26*float32(geom.Count(p.field.Course.Setup.Compounds))
	}
	x, height := (p.Width-width)/2, width*0.27
	corners := [...]struct{ x, y float32 }{{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}}
	for _, edge := range [...]struct {
		width  float32
		colour geom.Colour
	}{{7, geom.Ink}, {2.5, geom.White}} {
		for i, from := range corners {
			to := corners[(i+1)%len(corners)]
			p.Line(at(from.x, from.y), at(to.x, to.y), edge.width, edge.colour)
		}
	}
	return image.Rectangle{Min: p.ToPixel(at(x, y)), Max: p.ToPixel(at(x+width, y+height))}
}
