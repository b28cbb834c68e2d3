//go:build !js

package overlay

import (
	"image"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// rasterise draws a nickname in white with Go Bold, which has Latin, Greek and Cyrillic letters.
func rasterise(name string) (picture *image.RGBA, width int, err error) {
	parsed, err := opentype.Parse(gobold.TTF)
	if err != nil {
		return nil, 0, err
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: nameFontSize, DPI: 72})
	if err != nil {
		return nil, 0, err
	}
	pixels := image.NewRGBA(image.Rect(0, 0, nameRoom, nameHeight))
	pen := font.Drawer{Dst: pixels, Src: image.White, Face: face, Dot: fixed.P(1, nameBaseline)}
	pen.DrawString(name)
	return pixels, pen.Dot.X.Ceil() + 2, nil
}
