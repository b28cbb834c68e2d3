package sim

import (
	"strings"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim/input"
)

// QuitCommand returns the command by which a player stops early. In a race its racer retires. In a timed session its
// times stand, and it sets no more.
func QuitCommand() []byte { return []byte{byte(input.QuitOrder)} }

// TakeOverCommand returns the command that a player sends on taking over a seat of a replay. It puts their name on
// the result, and changes nothing in the race.
func TakeOverCommand(name string) []byte {
	return append([]byte{byte(input.TakeOverOrder)}, name[:min(len(name), core.MaxNameBytes)]...)
}

func (r *race) takeCommands() {
	for _, command := range r.frame.Commands {
		i, data := int(command.Seat), command.Data
		switch {
		case i >= len(r.Racers) || len(data) == 0:
		case input.Order(data[0]) == input.TakeOverOrder:
			r.takeOver(i, data[1:min(len(data), 1+core.MaxNameBytes)])
		case !input.AcceptCommand(data) || r.Racers[i].Status != Running || r.Phase > Racing:
		case input.Order(data[0]) == input.QuitOrder:
			r.withdraw(i, Quit)
		default:
			r.class.obey(*r, i, data)
		}
	}
}

// TakeOver says that another player drove a seat from some point of a replay.
type TakeOver struct {
	Name string
	// Lap is the one that was under way. It is zero if nobody took over.
	Lap uint8
}

// takeOver counts after the flag too, since the command may be sealed just too late for a leader at the line.
func (r *race) takeOver(i int, name []byte) {
	if len(r.takeOvers) == 0 {
		r.takeOvers = make([]TakeOver, MaxSeats)
	}
	racer := &r.Racers[i]
	r.takeOvers[i] = TakeOver{Name: strings.ToValidUTF8(string(name), ""), Lap: racer.Lap}
	racer.ownLapTicks = 0
	for lap := range r.LapsDone(i) {
		r.LapsDone(i)[lap].Own = false
	}
}

// withdraw takes a racer out. In a timed session its times stand.
func (r *race) withdraw(i int, why Retirement) {
	if r.Setup.Session.Timed() {
		r.flag(i)
	} else {
		r.retire(i, why)
	}
}

func (r *race) retire(i int, why Retirement) {
	racer := &r.Racers[i]
	racer.Status, racer.Why, racer.FinishTicks, racer.WrongWay = Retired, why, r.Clock, false
	r.tell(EventRetire, i, int32(why), 0)
}
