package geom

// Colour has parts from 0 to 1. They are not multiplied by the opacity, A.
type Colour struct{ R, G, B, A float32 }

// Colours that many models share.
var (
	White  = RGB(0xffffff)
	Ink    = RGB(0x161a2e)
	Red    = RGB(0xf0343c)
	Orange = RGB(0xff9421)
	Gold   = RGB(0xffd12e)
	Green  = RGB(0x3ddc6a)
	Cyan   = RGB(0x35d6ff)
	Blue   = RGB(0x2470e8)
	Violet = RGB(0xb45cff)
	Steel  = RGB(0xaeb7c6)
	Slate  = RGB(0x4a5268)
)

// RGB is the opaque colour 0xRRGGBB.
func RGB(hex uint32) Colour {
	return Colour{float32(hex>>16&255) / 255, float32(hex>>8&255) / 255, float32(hex&255) / 255, 1}
}

// Rainbow is a bright colour whose hue goes round once as t goes from 0 to 1.
func Rainbow(t float32) Colour {
	part := func(shift float32) float32 { return Clamp(Abs(Fract(t+shift)*6-3)-0.7, 0.25, 1) }
	return Colour{part(0), part(2.0 / 3), part(1.0 / 3), 1}
}

// Shade scales the brightness.
func (c Colour) Shade(k float32) Colour { return Colour{c.R * k, c.G * k, c.B * k, c.A} }

// Fade scales the opacity.
func (c Colour) Fade(k float32) Colour { return Colour{c.R, c.G, c.B, c.A * k} }

// Mix goes from c at 0 to d at 1.
func (c Colour) Mix(d Colour, t float32) Colour {
	return Colour{c.R + (d.R-c.R)*t, c.G + (d.G-c.G)*t, c.B + (d.B-c.B)*t, c.A + (d.A-c.A)*t}
}
