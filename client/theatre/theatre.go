package theatre

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/retick/retick/client/smooth"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// Speeds are those that a viewer is offered.
var Speeds = [...]float64{0.1, 0.25, 0.5, 1, 2, 4, 8, 16}

const (
	// verifyTime is how long one Advance verifies for, so that a replay of any length leaves the page alive.
	// It takes seekTime while the viewer is waiting for a moment that it has not reached.
	verifyTime = 4 * time.Millisecond
	seekTime   = 25 * time.Millisecond
	// maxAdvance keeps a replay from running on while its tab is hidden.
	maxAdvance = time.Second
	// maxEventSpeed is the fastest speed at which sounds and effects still make sense.
	maxEventSpeed = 2
	skipSeconds   = 5
)

// Theatre is a replay being watched.
type Theatre struct {
	smooth.Shot
	// Speed is a multiple of real time.
	Speed     float64
	Backwards bool

	player *replay.Player
	// position is the moment wanted, in ticks. The player follows it as far as has been verified.
	position float64
	tickRate core.Tick
	// fieldCount is how many fields the state had when it was last inspected.
	fieldCount int
	verifier
}

// Open starts to play a file. The highlights may be nil.
func Open(rules *core.Rules, file []byte, highlights Highlights) (*Theatre, error) {
	parsed, err := replay.Parse(file)
	if err != nil {
		return nil, err
	}
	player, err := replay.NewPlayer(rules, parsed)
	if err != nil {
		return nil, err
	}
	return &Theatre{
		Shot:  smooth.Shot{Match: player.Match(), Previous: player.Match().Clone()},
		Speed: 1, player: player, tickRate: core.Tick(parsed.Spec.TicksPerSecond()),
		verifier: verifier{ahead: player.Fork(), end: parsed.Ticks, highlights: highlights, marked: map[Mark]bool{}},
	}, nil
}

// Player returns the player, which stands at the tick on show.
func (t *Theatre) Player() *replay.Player { return t.player }

// Advance lets time pass. Call Shown once a frame has shown the result.
func (t *Theatre) Advance(elapsed time.Duration) {
	if t.seeking() {
		t.verifyFor(seekTime)
	} else {
		t.verifyFor(verifyTime)
	}
	if !t.Paused && !t.seeking() {
		step := min(elapsed, maxAdvance).Seconds() * float64(t.tickRate) * t.Speed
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

// seeking reports whether the wanted tick is yet to be verified, and so cannot be shown.
func (t *Theatre) seeking() bool { return t.Wanted() > t.ahead.Match().Tick() }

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
	t.Paused, t.position = true, float64(t.Wanted()+ticks)
	t.follow()
}

func (t *Theatre) changeSpeed(places int) {
	index, _ := slices.BinarySearch(Speeds[:], t.Speed)
	t.Speed = Speeds[min(max(index+places, 0), len(Speeds)-1)]
}

// Press acts on a viewer's key, named as by a browser's KeyboardEvent.code, and reports whether it is one of the theatre's.
func (t *Theatre) Press(key string) bool {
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
		t.Seek(t.Wanted() - skipSeconds*t.tickRate)
	case "ArrowRight":
		t.Seek(t.Wanted() + skipSeconds*t.tickRate)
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
	t.Fraction, t.Jumped = smooth.FractionAt(t.position), t.Jumped || t.seeking()
	from, target := t.Match.Tick(), min(t.Wanted(), t.ahead.Match().Tick(), t.end)
	if from == target {
		return
	}
	heard := from < target && !t.Jumped && t.Speed <= maxEventSpeed && target-from <= maxEventSpeed*t.tickRate
	// These frames have been verified, so a mismatch is known, and nothing else can fail.
	for before := max(target-1, 0); !heard && t.Match.Tick() != before && isMismatch(t.player.Seek(before)); {
		t.Jumped = true
	}
	if target == 0 {
		t.Previous.CopyFrom(t.Match)
	}
	for t.Match.Tick() < target {
		if t.Match.Tick() == target-1 {
			t.Previous.CopyFrom(t.Match)
		}
		if err := t.player.Step(); err != nil && !isMismatch(err) {
			return
		}
		if heard {
			t.Tell(t.Match.Events()...)
		}
	}
}

// FirstSeat returns the first seat that has a player as the match begins, or else seat 0.
func (t *Theatre) FirstSeat() int {
	frame, err := t.player.Replay().Frames().At(0)
	if err != nil || frame.Marks.Present == 0 {
		return 0
	}
	return bits.TrailingZeros32(frame.Marks.Present)
}

// CheckTakeOver says why a seat cannot be played on from this moment, or returns nil if it can. To play it, give
// [Theatre.Player] to play.Solo.
func (t *Theatre) CheckTakeOver(seat int) error {
	mismatch, _ := errors.AsType[*replay.MismatchError](t.fault)
	switch {
	case mismatch != nil && mismatch.Tick <= t.Match.Tick():
		return fmt.Errorf("the replay does not rerun this far: %w", mismatch)
	case seat < 0 || seat >= t.Match.Spec().Seats:
		return errors.New("the match has no such seat for a player")
	case t.Match.Over():
		return errors.New("the match is over by now, so go back a little")
	}
	return nil
}
