package online

import (
	"errors"
	"slices"
	"time"

	"github.com/retick/retick/client/internal/tape"
	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
)

// flashback is the moments around an event, shown again.
type flashback struct {
	*tape.Clip
	about core.EventID
}

var errNoFlashbacks = errors.New("the game has to set Flashbacks in its online.Options")

// sessionOptions returns the game's, which also fill the visit's tape if it has flashbacks.
func (c *Client) sessionOptions(v *visit) rollback.SessionOptions {
	options := c.options.Session
	if !c.options.Flashbacks {
		return options
	}
	games := options.OnSealed
	options.OnSealed = func(state *core.Match, frame *core.PackedFrame) {
		if games != nil {
			games(state, frame)
		}
		if v.room == nil {
			return // A solo room is still being opened.
		}
		if v.taped != v.room.Session() {
			v.tape, v.taped = &tape.Tape{}, v.room.Session()
		}
		v.tape.Record(state, frame)
	}
	return options
}

// Flashback shows the moments around an event of the running match again, as a kill-cam does, at a multiple of real
// time. It reaches back ten seconds. Meanwhile Shot, Match and Events are the flashback's, and the
// match goes on unseen. It ends early if the event is cancelled, and does nothing during another or in a replay.
// It needs [Options.Flashbacks].
func (c *Client) Flashback(event core.Event, before, after time.Duration, speed float64) {
	if !c.options.Flashbacks {
		c.problem = &Problem{Heading: "That moment cannot be shown again", Err: errNoFlashbacks}
		return
	}
	v := c.visit
	if v == nil || c.screening != nil || v.flashback != nil || v.tape == nil || v.taped != v.room.Session() || !(speed > 0) {
		return
	}
	rate := float64(v.taped.Sealed().Spec().TicksPerSecond())
	if clip := v.tape.Play(event.Tick-core.Tick(before.Seconds()*rate), event.Tick+1+core.Tick(after.Seconds()*rate)); clip != nil {
		clip.Speed = speed
		v.flashback = &flashback{clip, event.ID()}
	}
}

// InFlashback reports whether a flashback is on show.
func (c *Client) InFlashback() bool {
	return c.screening == nil && c.visit != nil && c.visit.flashback != nil
}

// EndFlashback goes back to the running match.
func (c *Client) EndFlashback() {
	if c.visit != nil && c.visit.flashback != nil {
		c.visit.endFlashback()
	}
}

func (v *visit) endFlashback() {
	v.flashback = nil
	v.shot.Shown()
	v.shot.Jumped = true
}

func (v *visit) advanceFlashback(elapsed time.Duration) {
	f := v.flashback
	if f == nil {
		return
	}
	cancelled := slices.ContainsFunc(v.room.Events(), func(e rollback.Event) bool { return e.Status == rollback.Cancelled && e.ID() == f.about })
	// A match that was cut has no more frames for a clip to wait for.
	stranded := v.room.View().Phase.BetweenMatches() && f.Match.Tick() >= v.taped.Sealed().Tick()
	if f.Done() || cancelled || stranded || v.taped != v.room.Session() {
		v.endFlashback()
		return
	}
	f.Paused = v.shot.Paused
	f.Advance(elapsed)
}
