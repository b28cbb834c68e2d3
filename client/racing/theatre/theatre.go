// Package theatre plays a replay as a viewer wants it: at any speed, in either direction and from
// any moment. It verifies the file, and finds the moments worth seeing, a little ahead of the viewer.
package theatre

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
)

// Speeds are those that a viewer is offered.
var Speeds = [...]float64{0.1, 0.25, 0.5, 1, 2, 4, 8, 16}

const (
	// scoutTime is how long one Advance verifies for, so that a replay of any length leaves the page alive.
	// It takes seekTime while the viewer is waiting for a moment that it has not reached.
	scoutTime = 4 * time.Millisecond
	seekTime  = 25 * time.Millisecond
	// maxAdvance keeps a replay from running on while its tab is hidden.
	maxAdvance = time.Second
	// maxEventSpeed is the fastest speed at which sounds and effects still make sense.
	maxEventSpeed = 2
	skipTicks     = 5 * sim.TickRate
)

// Theatre is a replay being watched.
type Theatre struct {
	scene.Shot
	// Speed is a multiple of real time.
	Speed     float64
	Backwards bool

	player *replay.Player
	// position is the moment wanted, in ticks. The player follows it as far as the scout has been.
	position float64
	scout
}

// Open starts to play a file. An error names the file as the command line does.
func Open(name string, data []byte) (*Theatre, error) {
	parsed, err := replay.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	player, err := replay.NewPlayer(sim.Game.Rules, parsed)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &Theatre{
		Shot: scene.Shot{Match: player.Match()}, Speed: 1, player: player,
		scout: scout{ahead: player.Fork(), end: parsed.Ticks, marked: map[Mark]bool{}},
	}, nil
}

// Player returns the player, which stands at the tick on show.
func (t *Theatre) Player() *replay.Player { return t.player }

// Advance lets time pass.
func (t *Theatre) Advance(elapsed time.Duration) {
	if t.Seeking() {
		t.explore(seekTime)
	} else {
		t.explore(scoutTime)
	}
	if !t.Paused && !t.Seeking() {
		step := min(elapsed, maxAdvance).Seconds() * sim.TickRate * t.Speed
		if t.Backwards {
			step = -step
		}
		t.position += step
		t.Paused = t.atEnd()
	}
	t.follow()
}

// Wanted returns the tick that the viewer has asked for.
func (t *Theatre) Wanted() core.Tick { return core.Tick(math.Ceil(t.position)) }

// Seeking reports whether the wanted tick is yet to be verified, and so cannot be shown.
func (t *Theatre) Seeking() bool { return t.Wanted() > t.ahead.Match().Tick() }

// Play plays in a direction, from the far end if there is nothing left that way.
func (t *Theatre) Play(backwards bool) {
	t.Paused, t.Backwards = false, backwards
	switch {
	case t.atEnd() && backwards:
		t.Seek(t.end)
	case t.atEnd():
		t.Seek(0)
	}
}

// Toggle pauses a replay that is playing in a direction, and otherwise plays it in that direction.
func (t *Theatre) Toggle(backwards bool) {
	if t.Paused || t.Backwards != backwards {
		t.Play(backwards)
	} else {
		t.Paused = true
	}
}

func (t *Theatre) atEnd() bool {
	return t.Backwards && t.position <= 0 || !t.Backwards && t.position >= float64(t.end)
}

// Seek goes to a tick, or to the nearer end. If the tick is not verified yet, later calls of
// Advance get there.
func (t *Theatre) Seek(tick core.Tick) {
	t.position, t.Jumped = float64(tick), true
	t.follow()
}

// Step pauses, and moves a number of ticks on or back.
func (t *Theatre) Step(ticks core.Tick) {
	t.Paused, t.position = true, float64(t.Match.Tick()+ticks)
	t.follow()
}

func (t *Theatre) changeSpeed(places int) {
	index, _ := slices.BinarySearch(Speeds[:], t.Speed)
	t.Speed = Speeds[min(max(index+places, 0), len(Speeds)-1)]
}

// Press acts on a viewer's key, and reports whether it is one of the theatre's.
func (t *Theatre) Press(key controls.Key) bool {
	switch key {
	case "Space", "KeyK":
		t.Toggle(t.Backwards && !t.Paused)
	case "KeyJ":
		t.Toggle(true)
	case "Comma":
		t.Step(-1)
	case "Period":
		t.Step(1)
	case "ArrowLeft":
		t.Seek(t.Wanted() - skipTicks)
	case "ArrowRight":
		t.Seek(t.Wanted() + skipTicks)
	case "Minus":
		t.changeSpeed(-1)
	case "Equal":
		t.changeSpeed(1)
	case "Home":
		t.Seek(0)
	case "End":
		t.Seek(t.end)
	default:
		return false
	}
	return true
}

func (t *Theatre) follow() {
	t.position = min(max(t.position, 0), float64(t.end))
	t.Fraction = scene.FractionAt(t.position)
	target := min(t.Wanted(), t.ahead.Match().Tick())
	t.Jumped = t.Jumped || t.Seeking()
	if target < t.Match.Tick() || t.Jumped || t.Speed > maxEventSpeed || target-t.Match.Tick() > maxEventSpeed*sim.TickRate {
		// The scout has been through these frames, so a mismatch is known, and nothing else can fail.
		for t.Match.Tick() != target && isMismatch(t.player.Seek(target)) {
			t.Jumped = true
		}
		return
	}
	for t.Match.Tick() < target {
		if err := t.player.Step(); err != nil && !isMismatch(err) {
			return
		}
		t.Tell(t.Match.Events()...)
	}
}

func isMismatch(err error) bool {
	_, ok := errors.AsType[*replay.MismatchError](err)
	return ok
}

// Star returns the racer to follow at first: the first with a player, or else the first of all.
func (t *Theatre) Star() int {
	frame, err := t.player.Replay().Frames().At(0)
	if err != nil || frame.Marks.Present == 0 {
		return 0
	}
	return bits.TrailingZeros32(frame.Marks.Present)
}

// CheckTakeOver says why a racer cannot be driven on from this moment, or returns nil if it can.
func (t *Theatre) CheckTakeOver(racer int) error {
	state := sim.Game.State(t.Match)
	mismatch, _ := errors.AsType[*replay.MismatchError](t.fault)
	switch {
	case mismatch != nil && mismatch.Tick <= t.Match.Tick():
		return fmt.Errorf("the replay does not rerun this far: %w", mismatch)
	case racer >= t.Match.Spec().Seats:
		return errors.New("this racer has no seat for a driver, so follow another")
	case state.Phase > sim.Racing || state.Racers[racer].Status != sim.Running:
		return errors.New("this racer's race is over by now, so go back a little")
	}
	return nil
}
