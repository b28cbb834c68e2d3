package rollback

import (
	"bytes"

	"github.com/retick/retick/core"
)

// seat is what a host holds for one seat ahead of its frames.
type seat struct {
	owner *peer
	// inputs are those of the ticks that stamps names. A stamp is its tick plus one, so that zero is none. It is
	// negative where the input was a guess.
	inputs rowRing
	stamps []core.Tick
	// next is the tick after the newest input taken, which is in newest. None is taken twice.
	next   core.Tick
	newest []byte
	// given is the player's own input for the last sealed tick, as far as the host can tell. Guesses go on from it
	// rather than from the frame, which may have had a late press or movement put in.
	given []byte
	// heardAt is the time from which the seat's input has been lacking, if it is.
	heardAt span
	owed    owed

	commands       []core.Command
	sealedCommands uint32
	// commandsAt is when the seat's allowance of commands will be whole again.
	commandsAt span
}

func newSeat(ticks core.Tick, size int, parts *counted) seat {
	return seat{
		inputs: newRowRing(ticks, size), stamps: make([]core.Tick, ringSize(ticks)),
		newest: make([]byte, size), given: make([]byte, size),
		heardAt: longAgo, owed: newOwed(parts, size),
	}
}

func (s *seat) stamp(tick core.Tick) *core.Tick { return &s.stamps[int(tick)&(len(s.stamps)-1)] }

func (s *seat) has(tick core.Tick) bool { return *s.stamp(tick) == tick+1 }

func (s *seat) store(tick core.Tick, input []byte) {
	*s.stamp(tick) = tick + 1
	copy(s.inputs.at(tick), input)
}

func (s *seat) storeGuess(tick core.Tick, input []byte) {
	*s.stamp(tick) = -(tick + 1)
	copy(s.inputs.at(tick), input)
}

// guessedOtherThan reports whether a tick was sealed with a guess, and that was not this input.
func (s *seat) guessedOtherThan(tick core.Tick, input []byte) bool {
	return *s.stamp(tick) == -(tick+1) && !bytes.Equal(s.inputs.at(tick), input)
}

func (s *seat) dropUnsealed(tick core.Tick) {
	clear(s.stamps)
	s.next, s.commands = min(s.next, tick), nil
	copy(s.newest, s.given)
	s.owed.forget()
}
