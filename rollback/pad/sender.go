package pad

import (
	"bytes"
	"slices"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

const (
	// changeInterval caps the rate of changes at about one a tick. A repeat never holds one up.
	changeInterval = 15 * time.Millisecond
	// repeatInterval is longer than the gap between touch events, so that a moving finger needs no repeats.
	repeatInterval = 25 * time.Millisecond
	// idleInterval keeps the seat present while nothing changes.
	idleInterval = 100 * time.Millisecond
	// repeats is how many datagrams carry a change, in case some are lost.
	repeats = 3
)

// Sender turns a controller's state into datagrams for a host's Receive. It does no I/O and reads no clock.
type Sender struct {
	pressMask []byte
	deltas    []core.DeltaField
	state     packet.Pad
	due       time.Duration
	// nextChange is the earliest that a change may be sent.
	nextChange time.Duration
	started    bool
	toRepeat   int
	buffer     []byte
}

// NewSender returns a sender for a game whose core.InputLayout has this PressMask and these Deltas. One sender serves
// any number of connections and matches.
func NewSender(pressMask []byte, deltas ...core.DeltaField) *Sender {
	return &Sender{pressMask: bytes.Clone(pressMask), deltas: slices.Clone(deltas), state: packet.NewPad(pressMask, len(deltas))}
}

// SetInput gives the controller's state as a packed input, with the movement since the last call in its delta fields.
// Call it on every change, so that no tap is missed. Bytes beyond the input's size are ignored, and missing ones are zero.
func (s *Sender) SetInput(packed []byte) {
	var input core.PackedInput
	copy(input[:], packed)
	for i, field := range s.deltas {
		if amount := field.Get(input[:]); amount != 0 {
			s.state.Totals.Add(i, amount)
			field.Put(input[:], 0)
			s.toRepeat, s.due = repeats, s.nextChange
		}
	}
	button := 0
	for i, mask := range s.pressMask {
		next := input[i]
		for ; mask != 0; mask &= mask - 1 {
			if next&^s.state.Input[i]&mask&-mask != 0 {
				s.state.Presses.Increment(button)
			}
			button++
		}
		if next != s.state.Input[i] {
			s.state.Input[i], s.toRepeat, s.due = next, repeats, s.nextChange
		}
	}
}

// Advance returns the datagram to send now, or nil. It is valid until the next call. Call it after SetInput and
// about once a frame, with the time since any fixed moment.
func (s *Sender) Advance(now time.Duration) []byte {
	if s.started && now < s.due {
		return nil
	}
	s.started, s.due = true, now+idleInterval
	if s.toRepeat == repeats {
		s.nextChange = now + changeInterval
	}
	if s.toRepeat = max(s.toRepeat-1, 0); s.toRepeat > 0 {
		s.due = now + repeatInterval
	}
	s.state.Sequence++
	s.buffer = s.state.Append(s.buffer[:0])
	return s.buffer
}
