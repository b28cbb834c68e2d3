package sim

import "bytes"

// QuitCommand returns the command by which a player stops early. In a race its racer retires. In a timed session its
// times stand, and it sets no more. The rules ignore every other command.
func QuitCommand() []byte { return []byte{1} }

func (r *race) takeCommands() {
	for _, command := range r.frame.Commands {
		i := int(command.Seat)
		if !bytes.Equal(command.Data, QuitCommand()) || i >= len(r.Racers) || r.Racers[i].Status != Running || r.Phase > Racing {
			continue
		}
		if r.Setup.Session.Timed() {
			r.flag(i)
		} else {
			r.retire(i)
		}
	}
}

func (r *race) retire(i int) {
	racer := &r.Racers[i]
	racer.Status, racer.FinishTicks, racer.WrongWay = Retired, r.Clock, false
	r.tell(EventRetire, i, 0, 0)
}
