package rollback

// button is one press bit of an input.
type button struct {
	at  int
	bit byte
}

func buttonsOf(pressMask []byte) []button {
	var buttons []button
	for at, mask := range pressMask {
		for ; mask != 0; mask &= mask - 1 {
			buttons = append(buttons, button{at, mask & -mask})
		}
	}
	return buttons
}

// presses sees to it that each time a player's button goes down, it goes down once in the sealed frames too, even
// if the input that held the press came late.
type presses struct {
	// last is the player's newest input that has been noted.
	last []byte
	// owed counts, for each button, the presses that no frame has shown yet.
	owed  []uint8
	owing bool
}

func newPresses(size, buttons int) presses {
	return presses{last: make([]byte, size), owed: make([]uint8, buttons)}
}

// note takes the player's inputs in order, late or not.
func (p *presses) note(buttons []button, input []byte) {
	for i := 0; i < len(buttons); {
		at := buttons[i].at
		down := input[at] &^ p.last[at]
		p.last[at] = input[at]
		for ; i < len(buttons) && buttons[i].at == at; i++ {
			if down&buttons[i].bit != 0 {
				p.owe(i, 1)
			}
		}
	}
}

func (p *presses) owe(button int, count uint8) {
	p.owed[button], p.owing = min(p.owed[button]+count, maxOwedPresses), true
}

// pay changes an input that is about to be sealed so that it shows an owed press, or the release before one.
func (p *presses) pay(buttons []button, before, input []byte) {
	p.owing = false
	for i, b := range buttons {
		switch {
		case p.owed[i] == 0:
		case before[b.at]&b.bit != 0:
			input[b.at] &^= b.bit
		default:
			input[b.at] |= b.bit
			p.owed[i]--
		}
		p.owing = p.owing || p.owed[i] > 0
	}
}

// forget drops presses that are too old to play.
func (p *presses) forget() {
	clear(p.owed)
	p.owing = false
}
