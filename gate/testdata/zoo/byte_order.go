package zoo

import (
	"encoding/binary"

	"github.com/retick/retick/core"
)

// Bytes are read in the machine's own order.
var byteOrder = exhibit(core.NewGame(info("byte_order"), start, func(s *State, _ *Setup, frame *Frame) {
	if advance(s, frame) {
		s.Karts[1].Charge = int64(binary.NativeEndian.Uint16([]byte{41, 0}))
	}
}, over))
