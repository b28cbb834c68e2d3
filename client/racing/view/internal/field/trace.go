package field

import "github.com/retick/retick/client/racing/view/internal/geom"

const (
	// smoothingSeconds is how long the jump that a rewind causes takes to go.
	smoothingSeconds = 0.1
	// leap is a distance that nothing drives in a tick, and that is not worth smoothing: a respawn.
	leap = 12
)

type pose struct {
	pos     geom.Vec
	heading float32
}

func (p pose) minus(q pose) pose { return pose{p.pos.Sub(q.pos), geom.Wrap(p.heading - q.heading)} }

func (p pose) plus(q pose, k float32) pose {
	return pose{p.pos.Along(q.pos, k), p.heading + q.heading*k}
}

// trace turns a pose for each tick into a pose for any moment.
type trace struct {
	// latest is the newest tick's pose, and stride is how it moved in that tick.
	latest, stride pose
	// slip is how far rewinds have moved the pose from where it was seen, when left was full.
	slip pose
	left float32
}

// follow takes a pose some ticks after the last, with its velocity in metres a tick.
func (t *trace) follow(p pose, velocity geom.Vec, ticks int, rewound, jumped bool) {
	moved := p.minus(t.latest)
	switch {
	case rewound && !jumped:
		expected := t.latest.plus(t.stride, float32(ticks))
		t.slip, t.left = expected.minus(p).plus(t.slip, t.left/smoothingSeconds), smoothingSeconds
		t.stride.pos = geom.V(velocity.X, velocity.Y, t.stride.pos.Z)
		jumped = t.slip.pos.Len() > leap
	case ticks != 0:
		t.stride = pose{}.plus(moved, 1/float32(ticks))
		jumped = jumped || t.stride.pos.Len() > leap/4
	}
	if t.latest = p; jumped {
		t.stride, t.left = pose{pos: velocity}, 0
	}
}

// at gives the pose a fraction of the way through the newest tick, some seconds after it was last asked.
func (t *trace) at(fraction, seconds float32) pose {
	t.left = max(t.left-seconds, 0)
	return t.latest.plus(t.stride, fraction-1).plus(t.slip, t.left/smoothingSeconds)
}
