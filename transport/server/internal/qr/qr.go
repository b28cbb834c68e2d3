// Package qr draws QR codes as SVG and as text.
package qr

import (
	"fmt"
	"strings"

	"github.com/yeqown/go-qrcode/v2"
)

// quietZone is the light margin that a scanner needs, in modules.
const quietZone = 4

// maxBytes is ample for a link, and keeps a code quick to make and to scan.
const maxBytes = 400

// Code holds the modules by row. True is dark.
type Code [][]bool

// New encodes text.
func New(text string) (Code, error) {
	if len(text) > maxBytes {
		return nil, fmt.Errorf("a QR code takes at most %d bytes", maxBytes)
	}
	encoded, err := qrcode.NewWith(text, qrcode.WithErrorCorrectionLevel(qrcode.ErrorCorrectionMedium))
	if err != nil {
		return nil, err
	}
	var w writer
	err = encoded.Save(&w)
	return w.code, err
}

type writer struct{ code Code }

func (w *writer) Write(matrix qrcode.Matrix) error {
	w.code = matrix.Bitmap()
	return nil
}

func (*writer) Close() error { return nil }

func (c Code) size() int { return len(c) + 2*quietZone }

func (c Code) dark(x, y int) bool {
	x, y = x-quietZone, y-quietZone
	return x >= 0 && y >= 0 && x < len(c) && y < len(c) && c[y][x]
}

// SVG is black on white, whatever the page's colours.
func (c Code) SVG() []byte {
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %[1]d" shape-rendering="crispEdges">`+
		`<path fill="#fff" d="M0 0h%[1]dv%[1]dH0z"/><path d="`, c.size())
	for y := range c.size() {
		for x := range c.size() {
			if c.dark(x, y) {
				svg = fmt.Appendf(svg, "M%d %dh1v1h-1z", x, y)
			}
		}
	}
	return append(svg, `"/></svg>`...)
}

// Terminal draws two rows to a line, and sets both colours so that the theme does not matter.
func (c Code) Terminal() string {
	const blackOnWhite, reset = "\x1b[30;107m", "\x1b[0m"
	blocks := map[[2]bool]rune{{false, false}: ' ', {true, false}: '▀', {false, true}: '▄', {true, true}: '█'}
	var text strings.Builder
	for y := 0; y < c.size(); y += 2 {
		text.WriteString(blackOnWhite)
		for x := range c.size() {
			text.WriteRune(blocks[[2]bool{c.dark(x, y), c.dark(x, y+1)}])
		}
		text.WriteString(reset + "\n")
	}
	return text.String()
}
