// Package font is the game's typeface: capitals drawn as strokes, so the same
// letters serve the instrument panel and the signs beside the track.
package font

import (
	"strings"
	"unicode"
)

// Measures of a letter's centre lines, in grid units.
const (
	Height = 6
	// Gap is the distance from one letter's centre lines to the next's.
	Gap = 2.2
)

// Stroke is a straight line, with y upwards from the baseline.
type Stroke struct{ X0, Y0, X1, Y1 float32 }

// Glyph is one letter.
type Glyph struct {
	Strokes []Stroke
	Width   float32
}

// Glyphs holds the letters from the space to the underscore, in ASCII order.
var Glyphs = parse()

// Index finds a rune's glyph. Lower case is shown as capitals, and what is missing as a question mark.
func Index(r rune) int {
	if r = unicode.ToUpper(r); r < ' ' || int(r-' ') >= len(Glyphs) {
		r = '?'
	}
	return int(r - ' ')
}

// Width measures text in grid units.
func Width(text string) float32 {
	width := float32(-Gap)
	for _, r := range text {
		width += Glyphs[Index(r)].Width + Gap
	}
	return width
}

// outlines gives each letter as lines through points, a point being two digits: x, then y.
var outlines = map[rune]string{
	'A': "000516364540 0242", 'B': "00063645443303 3342413000", 'C': "461605011040", 'D': "00063645413000",
	'E': "46060040 0333", 'F': "460600 0333", 'G': "4616050110404323", 'H': "0006 4046 0343",
	'I': "0006", 'J': "4641301001", 'K': "0006 461303 1340", 'L': "060040",
	'M': "0006336660", 'N': "00064046", 'O': "100105163645413010", 'P': "00063645433202",
	'Q': "100105163645413010 3240", 'R': "00063645433202 2240", 'S': "46160504133342413000", 'T': "0646 2620",
	'U': "060110304146", 'V': "062046", 'W': "0610345066", 'X': "0046 0640", 'Y': "062346 2320", 'Z': "06460040",
	'0': "100105163645413010", '1': "152620 1030", '2': "0516364544010040", '3': "063645443313 3342413000",
	'4': "160242 3430", '5': "4606033342413000", '6': "36160501103041423303", '7': "064610",
	'8': "130405163645443313020110304142 4233", '9': "10304145361605041343",
	'.': "0000", ':': "0101 0404", '/': "0036", '-': "0333", '+': "0343 2125", '!': "0603 0000",
	'%': "1056 0605 6160", '?': "05163645442322 2020", '<': "350331", '>': "053301", '\'': "0605",
}

func parse() (glyphs [64]Glyph) {
	for r, outline := range outlines {
		g := &glyphs[r-' ']
		for line := range strings.FieldsSeq(outline) {
			at := func(i int) float32 { return float32(line[i] - '0') }
			for i := 0; i+3 < len(line); i += 2 {
				g.Strokes = append(g.Strokes, Stroke{at(i), at(i + 1), at(i + 2), at(i + 3)})
				g.Width = max(g.Width, at(i), at(i+2))
			}
		}
		// Digits are equally wide, so a running clock stands still.
		if unicode.IsDigit(r) {
			g.Width = 4
		}
	}
	glyphs[0].Width = 1
	return glyphs
}
