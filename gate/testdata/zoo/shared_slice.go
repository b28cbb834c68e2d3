package zoo

import "github.com/retick/retick/core"

// The state borrows a slice of the setup, which all saved states share, and then writes to it.
var sharedSlice = exhibit(core.NewGame(info("shared_slice"), start, func(s *State, setup *Setup, frame *Frame) {
	if advance(s, frame) {
		s.Grip = setup.Grip
		s.Grip[1]--
	}
}, over))
