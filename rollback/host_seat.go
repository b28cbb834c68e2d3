package rollback

import (
	"github.com/retick/retick/core"
)

// seat is what a host holds for one seat ahead of its frames.
type seat struct {
	owner *peer
	// inputs are those of the ticks that stamps names. A stamp is its tick plus one, so that zero is none.
	inputs rowRing
	stamps []core.Tick
	// next is the tick after the newest input taken. None is taken twice.
	next core.Tick
	// heardAt is the time from which the seat's input has been lacking, if it is.
	heardAt span
	presses presses

	commands       []core.Command
	sealedCommands uint32
	// commandsAt is when the seat's allowance of commands will be whole again.
	commandsAt span
}

func newSeat(ahead core.Tick, size, buttons int) seat {
	return seat{
		inputs: newRowRing(ahead, size), stamps: make([]core.Tick, ringSize(ahead)),
		heardAt: longAgo, presses: newPresses(size, buttons),
	}
}

func (s *seat) has(tick core.Tick) bool { return s.stamps[int(tick)&s.inputs.mask] == tick+1 }

func (s *seat) store(tick core.Tick, input []byte) {
	s.stamps[int(tick)&s.inputs.mask] = tick + 1
	copy(s.inputs.at(tick), input)
}

func (s *seat) dropUnsealed(tick core.Tick) {
	clear(s.stamps)
	s.next, s.commands = min(s.next, tick), nil
	s.presses.forget()
}
