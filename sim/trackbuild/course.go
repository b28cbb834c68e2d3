package trackbuild

import (
	"math"
	"sort"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// course is a track under construction.
type course struct {
	*plan
	style style
	nodes []node
	// first is the node on the start line. The nodes stay in the source's order.
	first     int
	crossings []crossing
	out       track.Track
}

// node is a station under construction. Arrays of two are indexed by side.
type node struct {
	anchor
	section   *section
	pos, dir  point
	curvature float64
	height    float64
	flags     track.Flags

	road             float64 // half its width
	room, kerb, wall [2]float64
	surface          [2]track.Surface

	racingLine, lineCurvature, speed float64
}

func (n *node) point(offset float64) point { return n.pos + scale(n.dir*1i, offset) }

func newCourse(p *plan) *course {
	p.path.resample(curvedBlend)
	p.path.resize(float64(len(p.path.points)) * spacing)
	c := &course{plan: p, style: styleOf(p.info.Class), nodes: make([]node, len(p.path.points))}
	c.out.Info, c.out.Theme = p.info, p.theme

	dirs, n := directions(p.path.points), len(c.nodes)
	for i, at := range p.path.source {
		s := &p.sections[sort.Search(len(p.sections), func(k int) bool { return p.sections[k].at > at })-1]
		c.nodes[i] = node{
			anchor: anchor{at: at, line: s.line}, section: s, pos: p.path.points[i], dir: dirs[i],
			curvature: turn(dirs[wrap(i-1, n)], dirs[(i+1)%n]) / (2 * spacing), road: s.width / 2, height: p.heightAt(at),
		}
	}
	const widthBlur = 8
	heights := blur(collect(c.nodes, func(n *node) float64 { return n.height }), p.heightBlur)
	for i, road := range blur(collect(c.nodes, func(n *node) float64 { return n.road }), widthBlur) {
		c.nodes[i].road, c.nodes[i].height = road, heights[i]
	}
	for _, z := range p.zones {
		for i := c.station(z.from); i < c.station(z.to); i++ {
			c.node(i).flags |= z.flag
		}
	}
	return c
}

// heightAt joins the height marks with straight slopes, round the loop.
func (p *plan) heightAt(at float64) float64 {
	n := len(p.heights)
	if n == 0 {
		return 0
	}
	next := sort.Search(n, func(k int) bool { return p.heights[k].at > at })
	from, to := p.heights[wrap(next-1, n)], p.heights[next%n]
	switch next {
	case 0:
		from.at -= p.path.sourceLength
	case n:
		to.at += p.path.sourceLength
	}
	return from.height + (to.height-from.height)*(at-from.at)/max(to.at-from.at, 1e-9)
}

// node returns the node of any station, counted from the start line.
func (c *course) node(station int) *node { return &c.nodes[wrap(c.first+station, len(c.nodes))] }

// station returns the station at an anchor. It is negative before the start line.
func (c *course) station(a anchor) int { return sort.SearchFloat64s(c.path.source, a.at) - c.first }

func (c *course) length() float64 { return float64(len(c.nodes)) * spacing }

func (c *course) progress(metres float64) fixed.Num {
	return fixed.FromFloat(math.Round(metres*16) / 16).Mod(fixed.FromFloat(c.length()))
}

func (c *course) place(metres, offset float64) track.Place {
	return track.Place{Progress: c.progress(metres), Offset: fixed.FromFloat(offset)}
}

func (c *course) compile() *track.Track {
	c.out.Stations = make([]track.Station, len(c.nodes))
	for i := range c.out.Stations {
		n, s := c.node(i), &c.out.Stations[i]
		*s = track.Station{Pos: toVec(n.pos), Height: fixed.FromFloat(n.height), Flags: n.flags, Line: fixed.FromFloat(n.racingLine)}
		// Edges are kept to 1/64 m, which is finer than anyone sees and deflates well.
		round := func(v float64) fixed.Num { return fixed.FromFloat(math.Round(v*64) / 64) }
		for side := range s.Edges {
			s.Edges[side] = track.Edge{Road: round(n.road), Kerb: round(n.kerb[side]), Wall: round(n.wall[side]), Runoff: n.surface[side]}
		}
	}
	return &c.out
}
