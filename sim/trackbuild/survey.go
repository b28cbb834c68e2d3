package trackbuild

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/retick/retick/sim/track"
)

const (
	surveyWidth    = 12.0
	longestKartLap = 1600.0
	surveySlope    = 0.15 // recorded heights are cut down to this
)

// survey makes a plan from the lap among some recorded lines.
func survey(lines []geoLine, notes []string, options Options) (*plan, error) {
	if width := options.Width; width != 0 && !(width >= minWidth && width <= maxWidth) {
		return nil, fmt.Errorf("the width is %g m, and must be from %g to %g", width, minWidth, maxWidth)
	}
	if !(options.Length >= 0 && options.Length <= track.MaxLength.Float()) {
		return nil, fmt.Errorf("the length to look for is %g m, and must be up to %.0f", options.Length, track.MaxLength.Float())
	}
	p := &plan{heightBlur: 25, pit: &pitRequest{sides: []track.Side{track.Right, track.Left}, optional: true}, notes: notes}
	line, err := p.chooseLine(lines, options)
	if err = cmp.Or(err, checkNameEncoding(line.name)); err != nil {
		return nil, err
	}
	p.info = track.Info{Name: line.name, Class: track.Circuit}
	positions, err := p.cleanLap(line)
	if err != nil {
		return nil, err
	}
	for i, at := range positions {
		p.path.points = append(p.path.points, at.from(positions[0]))
		p.path.source = append(p.path.source, p.path.sourceLength)
		if at.hasHeight && math.Abs(at.height) < track.MaxHeight.Float() {
			p.heights = append(p.heights, heightMark{anchor: anchor{at: p.path.sourceLength}, height: at.height})
		}
		p.path.sourceLength += norm(positions[(i+1)%len(positions)].from(at))
	}
	if err := checkLength(p.path.sourceLength); err != nil {
		return nil, fmt.Errorf("%w; if that is not its length, the coordinates are not degrees, or in a table not metres", err)
	}
	if options.Length > 0 && math.Abs(p.path.sourceLength/options.Length-1) > 0.02 {
		p.notef("the nearest lap to %.0f m is %.0f m long", options.Length, p.path.sourceLength)
	}
	if options.Class != nil {
		p.info.Class = *options.Class
	} else if p.path.sourceLength < longestKartLap {
		p.info.Class = track.Kart
	}
	widest := p.takeWidths(positions, options.Width)
	p.path.resample(straightBlend)
	p.levelHeights()
	return p, p.path.makeDrivable(widest)
}

// takeWidths gives the road one width, or if that is zero the source's own, and returns the widest.
func (p *plan) takeWidths(positions []position, chosen float64) (widest float64) {
	verge, width, limited := runoff{width: styleOf(p.info.Class).runoff}, surveyWidth, false
	if first := slices.IndexFunc(positions, func(at position) bool { return at.width > 0 }); first >= 0 {
		width = positions[first].width
	}
	for i, at := range positions {
		wanted := cmp.Or(chosen, at.width, width)
		width = clamp(wanted, minWidth, maxWidth)
		widest, limited = max(widest, width), limited || width != wanted
		if i == 0 || width != p.sections[len(p.sections)-1].width {
			p.sections = append(p.sections, section{anchor: anchor{at: p.path.source[i]}, width: width, runoff: [2]runoff{verge, verge}})
		}
	}
	if limited {
		p.notef("a road is from %g to %g m wide, so widths beyond those were brought within them", minWidth, maxWidth)
	}
	return widest
}

// dropStrayHeights forgets spikes, and the zeros that tools write for a height they lack.
func (p *plan) dropStrayHeights() {
	const stray = 30 // metres from what is usual
	median := func(marks []heightMark) float64 {
		heights := collect(marks, func(m *heightMark) float64 { return m.height })
		slices.Sort(heights)
		return heights[len(heights)/2]
	}
	known := slices.DeleteFunc(slices.Clone(p.heights), func(m heightMark) bool { return m.height == 0 })
	if len(known) > 0 && !slices.ContainsFunc(known, func(m heightMark) bool { return math.Abs(m.height) < stray }) {
		p.heights = known
	}
	all, n := p.heights, len(p.heights)
	p.heights = nil
	for i, mark := range all {
		if math.Abs(mark.height-median([]heightMark{all[wrap(i-1, n)], mark, all[(i+1)%n]})) < stray {
			p.heights = append(p.heights, mark)
		}
	}
}

// levelHeights puts the lowest point at zero and cuts down slopes that only a bad recording has.
func (p *plan) levelHeights() {
	p.dropStrayHeights()
	heights := shave(collect(p.path.source, func(at *float64) float64 { return p.heightAt(*at) }), surveySlope)
	lowest := slices.Min(heights)
	p.heights = make([]heightMark, len(heights))
	for i, height := range heights {
		p.heights[i] = heightMark{anchor: anchor{at: p.path.source[i]}, height: height - lowest}
	}
}
