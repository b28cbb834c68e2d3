package qr

import (
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"

	goqr "github.com/piglig/go-qr"
)

func TestTheTerminalsCodeScans(t *testing.T) {
	const link, scale = "http://192.168.1.20:8080/pad/KQXZ?name=Zoë", 4
	code, err := New(link)
	if err != nil {
		t.Fatal(err)
	}
	screen := image.NewGray(image.Rect(0, 0, scale*code.size(), scale*code.size()))
	draw.Draw(screen, screen.Rect, image.White, image.Point{}, draw.Src)
	for row, line := range strings.Split(strings.NewReplacer(blackOnWhite, "", reset, "").Replace(code.Terminal()), "\n") {
		for x, block := range []rune(line) {
			for half, inked := range []string{"▀█", "▄█"} {
				if y := 2*row + half; strings.ContainsRune(inked, block) {
					draw.Draw(screen, image.Rect(scale*x, scale*y, scale*(x+1), scale*(y+1)), image.NewUniform(color.Black), image.Point{}, draw.Src)
				}
			}
		}
	}
	if got, err := goqr.Decode(screen); got != link {
		t.Errorf("it reads %q, %v", got, err)
	}
}
