package trackbuild

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/retick/retick/sim/track"
)

const (
	maxLayoutLines    = 20_000
	maxRequestedProps = 2000
	minWidth          = 8.0
	maxWidth          = 30.0
)

// layoutReader turns a layout into a plan in two passes. The first reads the
// pieces and closes the loop. The second reads the lines under each piece, whose
// places depend on the closed lengths.
type layoutReader struct {
	plan
	pieces []piece
	// current is the piece that lines are being read for, and section its cross-section.
	current *piece
	section section
	given   map[string]int // the line of each statement that may come only once
}

func readLayout(text string) (*plan, error) {
	lines := strings.SplitN(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n", maxLayoutLines+1)
	if len(lines) > maxLayoutLines {
		return nil, anchor{line: len(lines)}.errorf("a layout may have %d lines at most", maxLayoutLines)
	}
	r := &layoutReader{given: map[string]int{}}
	var details []*words
	for i, line := range lines {
		line, _, _ = strings.Cut(line, "#")
		w := splitWords(i+1, line)
		switch keyword := w.peek(); {
		case keyword == "":
			continue
		case r.readOutline(w, line):
			w.options(nil)
		case r.detailReader(keyword) != nil:
			details = append(details, w)
		default:
			w.failf("%.20q is not a statement: docs/tracks.md lists them", keyword)
		}
		if w.err != nil {
			return nil, w.err
		}
	}
	if len(r.pieces) == 0 {
		return nil, errors.New("the layout has no road: it needs lines such as `straight 100` and `left 90 radius 30`")
	}
	if err := r.checkRadii(details); err != nil {
		return nil, err
	}
	if err := closeLoop(r.pieces); err != nil {
		return nil, err
	}
	if err := r.readDetails(details); err != nil {
		return nil, err
	}
	return &r.plan, r.finish()
}

// once refuses a second statement of a kind.
func (r *layoutReader) once(w *words, keyword string) {
	if line := r.given[keyword]; line != 0 {
		w.failf("%s was given already, on line %d", keyword, line)
	}
	r.given[keyword] = w.line
}

// readOutline reads a line if it is a piece or describes the whole track.
func (r *layoutReader) readOutline(w *words, text string) bool {
	keyword := w.peek()
	switch {
	case w.take("straight"):
		p := piece{line: w.line, free: w.take("auto"), length: 100}
		if !p.free {
			p.length = w.number("length", 1, 10_000)
		}
		r.pieces = append(r.pieces, p)
		return true
	case w.take("left"), w.take("right"):
		r.readCorner(w, keyword)
		return true
	case w.take("name"):
		r.info.Name, w.rest = strings.Join(strings.Fields(text)[1:], " "), nil
		if err := checkNameEncoding(r.info.Name); err != nil {
			w.failf("%v", err)
		} else if r.info.Name == "" || len(r.info.Name) > track.MaxNameSize {
			w.failf("a name has from 1 to %d bytes", track.MaxNameSize)
		}
	case w.take("id"):
		if r.info.ID = w.next(); r.info.ID == "" || r.info.ID != idFrom(r.info.ID) || len(r.info.ID) > track.MaxNameSize {
			w.failf("an id is up to %d letters and digits, with hyphens between words", track.MaxNameSize)
		}
	case w.take("class"):
		r.info.Class = choose[track.Class](w, "class")
	case w.take("theme"):
		r.theme = choose[track.Theme](w, "theme")
	case w.take("pit"):
		r.pit = &pitRequest{line: w.line, sides: []track.Side{readSide(w)}}
	case w.take("sea"):
		r.sea = true
	default:
		return false
	}
	r.once(w, keyword)
	return true
}

func (r *layoutReader) readCorner(w *words, way string) {
	p := piece{line: w.line, free: w.take("auto"), angle: math.Pi / 2}
	if !p.free {
		p.angle = w.number("angle", 1, 360) * math.Pi / 180
	}
	if way == "right" {
		p.angle = -p.angle
	}
	if !w.take("radius") {
		w.failf("a corner is written `%s ANGLE radius METRES`", way)
	}
	p.radius = w.number("radius", 1, 10_000)
	p.length = p.radius * math.Abs(p.angle)
	r.pieces = append(r.pieces, p)
}

func readSide(w *words) track.Side {
	if w.take("right") {
		return track.Right
	}
	if !w.take("left") {
		w.failf("say which side: left or right")
	}
	return track.Left
}

// checkRadii comes before closing the loop, which a wrong radius would fail with a less useful message.
func (r *layoutReader) checkRadii(details []*words) error {
	width := styleOf(r.info.Class).width
	for i, p := range r.pieces {
		for ; len(details) > 0 && r.precedes(details[0], i+1); details = details[1:] {
			if ahead := *details[0]; ahead.take("width") {
				if width = readWidth(&ahead); ahead.err != nil {
					return ahead.err
				}
			}
		}
		if p.radius > 0 && p.radius < width {
			return anchor{line: p.line}.errorf("the corner is tighter than the road is wide: its radius is %g m and the width %g m", p.radius, width)
		}
	}
	return nil
}

// precedes reports whether a line comes before a piece. Every line comes before the one after the last.
func (r *layoutReader) precedes(w *words, piece int) bool {
	return piece == len(r.pieces) || w.line < r.pieces[piece].line
}

// readDetails reads the lines before the first piece, and then those under each piece.
func (r *layoutReader) readDetails(details []*words) error {
	style := styleOf(r.info.Class)
	r.section = section{width: style.width, runoff: [2]runoff{{width: style.runoff}, {width: style.runoff}}}
	for next := 0; next <= len(r.pieces); next++ {
		for len(details) > 0 && r.precedes(details[0], next) {
			w := details[0]
			r.detailReader(w.next())(w)
			if w.options(nil); w.err != nil {
				return w.err
			}
			details = details[1:]
		}
		if p := r.current; p != nil {
			r.section.anchor = anchor{at: p.from, line: p.line}
			r.sections = append(r.sections, r.section)
		}
		if next < len(r.pieces) {
			r.current = &r.pieces[next]
		}
	}
	return nil
}

// finish draws the pieces and checks the slopes.
func (r *layoutReader) finish() error {
	r.path = trace(r.pieces)
	easement := styleOf(r.info.Class).easement
	r.heightBlur = 3 * easement
	for _, p := range r.pieces {
		if p.radius > 0 {
			easement = min(easement, p.radius/3)
		}
	}
	r.path.smooth(easement)

	slices.SortStableFunc(r.heights, func(a, b heightMark) int { return cmp.Compare(a.at, b.at) })
	for i, to := range r.heights {
		from := r.heights[wrap(i-1, len(r.heights))]
		run, rise := math.Mod(to.at-from.at+r.path.sourceLength, r.path.sourceLength), math.Abs(to.height-from.height)
		if rise > run*track.MaxSlope.Float() {
			return to.errorf("the road changes height by %.1f m in the %.0f m since line %d, and the steepest allowed is %.0f%%",
				rise, run, from.line, 100*track.MaxSlope.Float())
		}
	}
	return nil
}
