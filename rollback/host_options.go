package rollback

import (
	"cmp"
	"fmt"
	"time"

	"github.com/retick/retick/core"
)

// Mode says what a host does about an input that has not come.
type Mode uint8

// The modes.
const (
	// Rollback guesses it. Sessions predict, and a bad connection costs only its owner.
	Rollback Mode = iota
	// Lockstep waits for it. Sessions step sealed frames only.
	Lockstep
)

func (m Mode) String() string {
	if m == Lockstep {
		return "lockstep"
	}
	return "rollback"
}

// HostOptions configures a [Host]. The zero value is a rollback match that waits for nobody.
type HostOptions struct {
	Mode Mode
	// Players are the seats that the first frame waits for. Those that miss it start away.
	Players Seats
	// Absent are seats that are taken but not waited for. They are away until someone joins in them. All other
	// seats start empty.
	Absent Seats
	// StartWait bounds the wait for Players. Zero means 15 s at tick 0, and 30 s later.
	StartWait time.Duration
	// Epoch must differ from that of every earlier host of the same match, whose last frames may have been lost.
	Epoch uint32
	// AwayAfter is how long a seat's input may be missing before it is sealed as away. Zero means a second.
	AwayAfter time.Duration
	// MaxWait is how long past its time a frame waits for an input before that is guessed. Zero means not at all in
	// rollback mode, and until the seat is away in lockstep.
	MaxWait time.Duration
	// SpectatorDelay is how far behind the match the connections added by [Host.Watch] are kept.
	SpectatorDelay time.Duration
	// AcceptCommand, if set, says which commands the game has. Any other is a malformed packet, so that no player
	// can fill the others' connections and the replay with ballast.
	AcceptCommand func(data []byte) bool
	// OnSeal is called for each frame, with the match just after it and before any packet carries it. It must change
	// and keep neither, and must not call the host.
	OnSeal func(frame *core.PackedFrame, match *core.Match)
}

const day = 24 * time.Hour

func (o HostOptions) withDefaults(match *core.Match) (HostOptions, error) {
	o.AwayAfter = cmp.Or(o.AwayAfter, defaultAwayAfter)
	if match.Tick() > 0 {
		o.StartWait = cmp.Or(o.StartWait, defaultResumeWait)
	}
	o.StartWait = cmp.Or(o.StartWait, defaultStartWait)
	if o.Mode == Lockstep {
		// One seat is away long before this. It keeps several that fail by turns from holding a frame for ever.
		o.MaxWait = cmp.Or(o.MaxWait, 2*min(o.AwayAfter, day/2))
	}
	if o.Mode > Lockstep {
		return o, fmt.Errorf("there is no mode %d", o.Mode)
	}
	for _, limit := range []struct {
		name       string
		value, max time.Duration
	}{
		{"StartWait", o.StartWait, day}, {"AwayAfter", o.AwayAfter, day}, {"MaxWait", o.MaxWait, day},
		{"SpectatorDelay", o.SpectatorDelay, MaxSpectatorDelay},
	} {
		if limit.value < 0 || limit.value > limit.max {
			return o, fmt.Errorf("%s is %v, and must be from 0 to %v", limit.name, limit.value, limit.max)
		}
	}
	return o, checkSeats(o.Players|o.Absent, match.Spec().Seats)
}

func checkSeats(seats Seats, count int) error {
	for seat := range (seats &^ FirstSeats(count)).All() {
		return noSuchSeat(seat, count)
	}
	return nil
}

func noSuchSeat(seat, count int) error {
	return fmt.Errorf("there is no seat %d in a match of %d", seat, count)
}
