// Package qr draws QR codes as SVG and as text.
package qr

import (
	"fmt"
	"strings"

	goqr "github.com/piglig/go-qr"
)

// quietZone is the light margin that a scanner needs, in modules.
const quietZone = 4

// maxBytes is ample for a link, and keeps a code quick to make and to scan.
const maxBytes = 400

// Code is a QR code.
type Code struct{ modules *goqr.QrCode }

// New encodes text.
func New(text string) (Code, error) {
	if len(text) > maxBytes {
		return Code{}, fmt.Errorf("a QR code takes at most %d bytes", maxBytes)
	}
	modules, err := goqr.EncodeBinary([]byte(text), goqr.Medium)
	return Code{modules}, err
}

func (c Code) size() int { return c.modules.Size() + 2*quietZone }

func (c Code) dark(x, y int) bool { return c.modules.Module(x-quietZone, y-quietZone) }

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

const blackOnWhite, reset = "\x1b[30;107m", "\x1b[0m"

// Terminal draws two rows to a line, and sets both colours so that the theme does not matter.
func (c Code) Terminal() string {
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
