package smooth

import (
	"cmp"
	"math"
	"time"

	"github.com/retick/retick/core"
)

// defaultEase hides a usual correction without letting the picture lag behind the rules for long.
const defaultEase = 100 * time.Millisecond

// Pose is where a thing is, in the game's own units, and which way it faces, in radians.
type Pose struct{ X, Y, Z, Angle float64 }

func (p Pose) plus(q Pose, times float64) Pose {
	return Pose{p.X + q.X*times, p.Y + q.Y*times, p.Z + q.Z*times, p.Angle + q.Angle*times}
}

// minus turns the short way round.
func (p Pose) minus(q Pose) Pose {
	d := p.plus(q, -1)
	if math.Abs(d.Angle) > math.Pi {
		d.Angle = math.Remainder(d.Angle, 2*math.Pi)
	}
	return d
}

// Tracker says where to draw the things of a state. Make one with [Track].
type Tracker struct {
	// Ease is the time in which about two thirds of a rewind's jump is made up. Zero means 100 ms.
	Ease time.Duration
	// Teleport, unless zero, is the distance beyond which a thing is not seen to travel: it appears at its new place.
	Teleport float64

	list func(*core.Match, func(core.ID, Pose))
	// The methods are bound once, so that an update allocates nothing.
	noteBefore, noteNow func(core.ID, Pose)
	things              map[core.ID]*thing
	spare               []*thing
	updates             int
	// time is that of the last update, in ticks.
	time float64
}

type thing struct {
	before, now Pose
	// beforeAt and nowAt are the updates that last saw the thing in each state, and drawnAt the last that placed it.
	beforeAt, nowAt, drawnAt int
	// exact is where the states put it, speed how far it goes in a tick, and offset how far from there it is drawn.
	exact, speed, offset Pose
}

// Track returns a tracker of the things that list finds in a state. list calls put once for each, with an id that
// stays the same from tick to tick: a [core.ID], or for things that never come and go any number of their own.
func Track[Setup, State, Input any](game *core.Game[Setup, State, Input], list func(state *State, put func(core.ID, Pose))) *Tracker {
	t := &Tracker{things: map[core.ID]*thing{}, updates: 1}
	t.list = func(match *core.Match, put func(core.ID, Pose)) { list(game.State(match), put) }
	t.noteBefore = func(id core.ID, pose Pose) {
		if known := t.things[id]; known != nil {
			known.before, known.beforeAt = pose, t.updates
		}
	}
	t.noteNow = func(id core.ID, pose Pose) {
		known := t.find(id)
		known.now, known.nowAt = pose, t.updates
	}
	return t
}

func (t *Tracker) find(id core.ID) *thing {
	known := t.things[id]
	if known != nil {
		return known
	}
	if last := len(t.spare) - 1; last >= 0 {
		known, t.spare = t.spare[last], t.spare[:last]
		*known = thing{}
	} else {
		known = &thing{}
	}
	t.things[id] = known
	return known
}

// Update takes in a shot. Call it after each update of the client, so that it hears of every rewind.
func (t *Tracker) Update(shot *Shot) {
	t.updates++
	var passed, kept float64
	if shot.Match != nil {
		t.list(shot.Match, t.noteNow)
		t.list(cmp.Or(shot.Previous, shot.Match), t.noteBefore)
		passed, t.time = shot.Time()-t.time, shot.Time()
		easeTicks := cmp.Or(t.Ease, defaultEase).Seconds() * float64(shot.Match.Spec().TicksPerSecond())
		kept = math.Exp(-math.Abs(passed) / easeTicks)
	}
	for id, known := range t.things {
		if known.nowAt != t.updates {
			delete(t.things, id)
			t.spare = append(t.spare, known)
			continue
		}
		t.place(known, shot, passed, kept)
	}
}

func (t *Tracker) place(known *thing, shot *Shot, passed, kept float64) {
	expected := known.exact.plus(known.speed, passed)
	known.speed = known.now.minus(known.before)
	appeared := known.beforeAt != t.updates || t.far(known.speed)
	if appeared {
		known.speed = Pose{}
	}
	known.exact = known.now.plus(known.speed, shot.Fraction-1)
	if shot.Rewound {
		known.offset = known.offset.plus(expected.minus(known.exact), 1)
	}
	known.offset = Pose{}.plus(known.offset, kept)
	if appeared || shot.Jumped || known.drawnAt != t.updates-1 || t.far(known.offset) {
		known.offset = Pose{}
	}
	known.drawnAt = t.updates
}

// far is also true of a distance that is no number, which would otherwise never ease away.
func (t *Tracker) far(p Pose) bool {
	square := p.X*p.X + p.Y*p.Y + p.Z*p.Z
	return t.Teleport > 0 && square > t.Teleport*t.Teleport || math.IsNaN(square+p.Angle) || math.IsInf(square, 0)
}

// At returns where to draw a thing. It is the zero Pose for one that is not in the state.
func (t *Tracker) At(id core.ID) Pose {
	if known := t.things[id]; known != nil {
		return known.exact.plus(known.offset, 1)
	}
	return Pose{}
}
