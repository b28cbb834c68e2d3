// Package tape holds the last seconds of a match that is still running, for a kill-cam.
package tape

import (
	"math"
	"time"

	"github.com/retick/retick/client/smooth"
	"github.com/retick/retick/core"
)

// length is how far back a [Tape] reaches at least.
const length = 10 * time.Second

const (
	// A tape is a ring of stretches, each a state and the frames that follow it. One of them is still being filled.
	stretchSeconds = 2
	stretches      = int(length/time.Second)/stretchSeconds + 1
)

// Tape holds the last seconds of a running match. The zero value is empty. Once full it allocates nothing.
type Tape struct {
	ring [stretches]stretch
	// first is the tick at which the unbroken run of frames began, and end the tick after its last.
	first, end   core.Tick
	stretchTicks core.Tick
}

type stretch struct {
	start  *core.Match
	frames []core.PackedFrame
}

// Record takes a sealed frame and the state that is about to step it. It suits rollback.SessionOptions.OnSealed.
// A frame that does not follow the last begins the tape again. Use a new tape for another match.
func (t *Tape) Record(state *core.Match, frame *core.PackedFrame) {
	if state.Tick() != t.end || t.stretchTicks == 0 {
		t.first, t.stretchTicks = state.Tick(), core.Tick(stretchSeconds*state.Spec().TicksPerSecond())
	}
	t.end = state.Tick() + 1
	into, place := t.locate(state.Tick())
	if into.start == nil {
		into.start, into.frames = state.Clone(), make([]core.PackedFrame, t.stretchTicks)
	} else if place == 0 {
		into.start.CopyFrom(state)
	}
	into.frames[place].CopyFrom(frame)
}

func (t *Tape) locate(tick core.Tick) (*stretch, core.Tick) {
	since := tick - t.first
	return &t.ring[int(since/t.stretchTicks)%stretches], since % t.stretchTicks
}

// oldest returns the first tick that is still held.
func (t *Tape) oldest() core.Tick {
	newest := (t.end - 1 - t.first) / t.stretchTicks
	return t.first + max(newest+1-core.Tick(stretches), 0)*t.stretchTicks
}

// Clip is a part of a tape being played.
type Clip struct {
	smooth.Shot
	// Speed is a multiple of real time.
	Speed float64

	tape      *Tape
	tapeFirst core.Tick
	position  float64
	end       core.Tick
	broken    bool
}

// Play returns a clip from one tick to another, or nil if the tape has none of that. It begins later if the tape does
// not reach so far back. Its end may be yet to be recorded, as that of a predicted event is.
func (t *Tape) Play(from, to core.Tick) *Clip {
	if t.end == t.first {
		return nil
	}
	if from = max(from, t.oldest()); from >= min(to, t.end) {
		return nil
	}
	holder, _ := t.locate(from)
	c := &Clip{Speed: 1, tape: t, tapeFirst: t.first, position: float64(from), end: to}
	c.Match, c.Previous = holder.start.Clone(), holder.start.Clone()
	c.Advance(0)
	c.Shown()
	c.Jumped = true
	return c
}

// Advance lets time pass. The clip waits where the tape has no frames yet.
func (c *Clip) Advance(elapsed time.Duration) {
	if c.broken = c.broken || c.tape.first != c.tapeFirst || c.Match.Tick() < c.tape.oldest(); c.broken {
		return
	}
	if !c.Paused {
		c.position += max(elapsed.Seconds()*c.Speed, 0) * float64(c.Match.Spec().TicksPerSecond())
	}
	c.position = min(c.position, float64(min(c.end, c.tape.end)))
	c.Fraction = smooth.FractionAt(c.position)
	for target := core.Tick(math.Ceil(c.position)); c.Match.Tick() < target && !c.broken; {
		if c.Match.Tick() == target-1 {
			c.Previous.CopyFrom(c.Match)
		}
		holder, place := c.tape.locate(c.Match.Tick())
		c.broken = c.Match.Step(&holder.frames[place]) != nil
		c.Tell(c.Match.Events()...)
	}
}

// Done reports whether the clip has reached its end or the match's, or the tape has moved on without it.
func (c *Clip) Done() bool { return c.broken || c.position >= float64(c.end) || c.Match.Over() }
