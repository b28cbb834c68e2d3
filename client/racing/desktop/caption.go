//go:build !js

package desktop

import (
	"image/color"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"

	"github.com/retick/retick/client/racing/internal/controls"
)

// The size of the debug font's letters and the margin around them, in its pixels, and the longest line in letters.
const letterWidth, letterHeight, captionMargin, lineLetters = 6, 16, 6, 56

// caption is a few lines at the bottom of the picture.
type caption struct {
	text  string
	image *ebiten.Image
}

var plainSigns = strings.NewReplacer("“", `"`, "”", `"`, "—", "-")

func wrap(text string) (lines []string) {
	for _, word := range strings.Fields(plainSigns.Replace(controls.Spelt(text))) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < lineLetters {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

func (c *caption) set(text string) {
	if text == c.text {
		return
	}
	if c.image != nil {
		c.image.Deallocate()
	}
	c.text, c.image = text, nil
	lines, letters := wrap(text), 0
	for _, line := range lines {
		letters = max(letters, len([]rune(line)))
	}
	if letters > 0 {
		c.image = ebiten.NewImage(letters*letterWidth+2*captionMargin, len(lines)*letterHeight+captionMargin)
		c.image.Fill(color.NRGBA{0x0e, 0x11, 0x26, 0xe6})
		ebitenutil.DebugPrintAt(c.image, strings.Join(lines, "\n"), captionMargin, captionMargin/2)
	}
}

func (c *caption) draw(screen *ebiten.Image) {
	if c.image == nil {
		return
	}
	size, own := screen.Bounds().Size(), c.image.Bounds().Size()
	scale := max(size.X/(windowWidth/2), 1)
	var options ebiten.DrawImageOptions
	options.GeoM.Scale(float64(scale), float64(scale))
	options.GeoM.Translate(float64((size.X-own.X*scale)/2), float64(size.Y*19/20-own.Y*scale))
	screen.DrawImage(c.image, &options)
}
