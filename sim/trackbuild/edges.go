package trackbuild

import (
	"math"

	"github.com/retick/retick/sim/track"
)

const (
	wallGap     = 1.0  // between the walls of two roads that run side by side
	leastVerge  = 0.5  // from the road to a wall
	wallTaper   = 0.25 // metres sideways for each metre along
	insideShare = 0.8  // of a corner's radius that its inside wall may take
	kerbWidth   = 1.25
)

// measureRoom finds how far out each wall could stand: short of the centre of a
// corner, and no farther than halfway to another part of the road.
func (c *course) measureRoom() error {
	near, count := newAtlas(c.path.points), len(c.nodes)
	for i := range c.nodes {
		n := &c.nodes[i]
		reach := min(n.road+max(n.section.runoff[0].width, n.section.runoff[1].width, pitWidth)+2, track.MaxWall.Float())
		n.room = [2]float64{reach, reach}
		for j := range near.within(n.pos, 2*reach/insideShare+maxWidth/2) {
			if j == i || crossed(c.crossings, i, j, count) {
				continue
			}
			other := &c.nodes[j]
			to := other.pos - n.pos
			side := track.Left
			if cross(n.dir, to) < 0 {
				side = track.Right
			}
			// The radius of the circle that touches this node and passes through the other.
			sideways := math.Abs(cross(n.dir, to))
			room := insideShare * dot(to, to) / (2 * sideways)
			if apart(i, j, count) > max(1.5*norm(to), 2*n.road) {
				extra := other.road - n.road + wallGap
				if room = (dot(to, to) - extra*extra) / (2 * max(sideways+extra, 1e-9)); norm(to) < n.road+other.road+wallGap+2*leastVerge {
					return c.nodes[max(i, j)].errorf("the road runs into %v: keep their edges %.0f m apart, or cross it squarely",
						c.nodes[min(i, j)].anchor, wallGap+2*leastVerge)
				}
			}
			n.room[side] = min(n.room[side], room)
		}
	}
	return nil
}

// placeEdges sets the walls, kerbs and run-off.
func (c *course) placeEdges() error {
	for side := track.Left; side <= track.Right; side++ {
		c.placeWall(side)
		c.placeKerbs(side)
	}
	c.pavePit()
	return nil
}

func (c *course) placeWall(side track.Side) {
	const rounding = 4
	wanted := blur(collect(c.nodes, func(n *node) float64 { return n.road + n.section.runoff[side].width }), 2*rounding)
	limit := collect(c.nodes, func(n *node) float64 { return n.room[side] })
	for i, n := range c.nodes {
		narrow := n.flags&(track.Bridge|track.Tunnel) != 0
		for _, x := range c.crossings {
			narrow = narrow || x[0].holds(i, len(c.nodes)) || x[1].holds(i, len(c.nodes))
		}
		if narrow {
			limit[i] = min(limit[i], n.road+bridgeVerge)
		}
		wanted[i] = min(wanted[i], limit[i])
	}
	limit = shave(limit, wallTaper)
	for i, wall := range blur(shave(wanted, wallTaper), rounding) {
		c.nodes[i].wall[side] = max(min(wall, limit[i]), c.nodes[i].road+leastVerge/2)
	}
}

// placeKerbs lays kerbs inside corners and outside their exits, and sand outside them.
func (c *course) placeKerbs(side track.Side) {
	bends := blur(collect(c.nodes, func(n *node) float64 { return n.curvature * sign(side) * c.style.kerbRadius }), 4)
	// turns reports whether the road bends this way, or with way -1 the other, in a range of distances from a node.
	turns := func(i int, way, from, to float64) bool {
		for k := steps(from); k <= steps(to); k++ {
			if bends[wrap(i+k, len(bends))]*way > 1 {
				return true
			}
		}
		return false
	}
	exit := c.style.kerbRadius / 6
	for i := range c.nodes {
		n := &c.nodes[i]
		kerbed := turns(i, 1, -4, 4) || turns(i, -1, -exit-6, -exit+6)
		if n.section.kerbs != nil {
			kerbed = n.section.kerbs[side]
		}
		n.kerb[side] = n.road
		if kerbed {
			n.kerb[side] = min(n.road+kerbWidth, n.wall[side])
		}
		switch chosen := n.section.runoff[side].surface; {
		case chosen != nil:
			n.surface[side] = *chosen
		case n.flags&(track.Bridge|track.Tunnel|track.Hangar) != 0:
			n.surface[side] = track.Asphalt
		case turns(i, -1.5, -exit, 6) && !turns(i, 1, -4, 4):
			n.surface[side] = track.Sand
		default:
			n.surface[side] = track.Grass
		}
	}
}
