package plot

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
)

const (
	pageWidth  = 1200
	background = "#fbfaf7"
	ink        = "#23262e"
	faint      = "#dedcd5"
)

type point struct{ x, y float64 }

type box struct{ x, y, width, height float64 }

// pen is the SVG attributes of a line.
type pen string

type page struct {
	bytes.Buffer
}

func newPage(height int, title string) *page {
	p := new(page)
	p.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`font-family="sans-serif" font-size="13" fill="%s" stroke-linejoin="round">`, pageWidth, height, ink)
	p.printf(`<rect width="100%%" height="100%%" fill="%s"/>`, background)
	p.text(point{30, 40}, `font-size="22" font-weight="bold"`, title)
	return p
}

func (p *page) printf(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) close() []byte {
	p.printf("</svg>")
	return p.Bytes()
}

func (p *page) text(at point, attributes, text string) {
	var escaped bytes.Buffer
	_ = xml.EscapeText(&escaped, []byte(text))
	p.printf(`<text x="%.1f" y="%.1f" %s>%s</text>`, at.x, at.y, attributes, escaped.Bytes())
}

func (p *page) line(with pen, points ...point) {
	fmt.Fprintf(p, `<polyline fill="none" %s points="`, with)
	for _, at := range points {
		fmt.Fprintf(p, "%.1f,%.1f ", at.x, at.y)
	}
	p.printf(`"/>`)
}

// axis maps values from first to last onto one side of a chart.
type axis struct {
	first, last float64
	// whole keeps the grid on whole numbers.
	whole bool
}

func (a axis) share(value float64) float64 {
	if a.first == a.last {
		return 0.5
	}
	return min(max((value-a.first)/(a.last-a.first), 0), 1)
}

// marks returns up to about so many round values on the axis.
func (a axis) marks(most float64) (values []float64) {
	low, high := min(a.first, a.last), max(a.first, a.last)
	rough := max((high-low)/most, 0.01)
	if a.whole {
		rough = max(rough, 1)
	}
	unit := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, multiple := range []float64{1, 2, 5, 10} {
		if step := multiple * unit; step >= rough {
			for i := math.Ceil(low / step); i*step <= high; i++ {
				values = append(values, i*step+0) // adding zero turns -0 into 0
			}
			break
		}
	}
	return values
}

type chart struct {
	box
	across, up axis
}

func (c chart) at(x, y float64) point {
	return point{c.x + c.width*c.across.share(x), c.y + c.height*(1-c.up.share(y))}
}

func (p *page) grid(c chart, title string) {
	const rule = `stroke="` + faint + `"`
	p.text(point{c.x, c.y - 10}, `font-weight="bold"`, title)
	for _, x := range c.across.marks(c.width / 60) {
		foot := c.at(x, c.up.first)
		p.line(rule, foot, c.at(x, c.up.last))
		p.text(point{foot.x, c.y + c.height + 16}, `text-anchor="middle" font-size="11"`, fmt.Sprintf("%.6g", x))
	}
	for _, y := range c.up.marks(c.height / 18) {
		left := c.at(c.across.first, y)
		p.line(rule, left, c.at(c.across.last, y))
		p.text(point{c.x - 8, left.y + 4}, `text-anchor="end" font-size="11"`, fmt.Sprintf("%.6g", y))
	}
}
