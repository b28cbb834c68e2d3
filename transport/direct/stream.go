package direct

import (
	"slices"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/meeting"
)

// stream carries a link's messages once and in order, whichever path each piece takes. Both paths are reliable while
// they last, so nothing is sent again until the path changes.
type stream struct {
	// pieces have not been acknowledged, and the first of them has the number acked. So many are sent on this path.
	pieces []piece
	acked  uint32
	sent   int
	// waiting counts the bytes of all of them, and flying of those sent.
	waiting, flying int

	// next is the number of the piece that is to arrive, and partial the message so far.
	next    uint32
	partial []byte
}

type piece struct {
	data []byte
	more bool
}

// cost counts the header, so that a flood of tiny messages meets the limits too.
func (p piece) cost() int { return len(p.data) + pieceHeader + meeting.ParcelHeader }

// push queues a copy of a message, behind a header.
func (s *stream) push(body []byte, header ...byte) {
	for rest := slices.Concat(header, body); len(rest) > 0; {
		size := min(len(rest), pieceBytes)
		p := piece{rest[:size], size < len(rest)}
		s.pieces, s.waiting, rest = append(s.pieces, p), s.waiting+p.cost(), rest[size:]
	}
}

// peek returns the piece that is to be sent next, if the window allows one.
func (s *stream) peek() (p piece, number uint32, ok bool) {
	if s.sent == len(s.pieces) || s.flying >= windowBytes {
		return p, 0, false
	}
	return s.pieces[s.sent], s.acked + uint32(s.sent), true
}

func (s *stream) advance() {
	s.flying += s.pieces[s.sent].cost()
	s.sent++
}

func (s *stream) rewind() { s.sent, s.flying = 0, 0 }

func (s *stream) acknowledge(next uint32) {
	count := next - s.acked
	if count > uint32(len(s.pieces)) {
		return
	}
	for _, p := range s.pieces[:count] {
		if s.waiting -= p.cost(); s.sent > 0 {
			s.sent, s.flying = s.sent-1, s.flying-p.cost()
		}
	}
	s.pieces, s.acked = slices.Delete(s.pieces, 0, int(count)), next
}

// take returns the message that a piece completes, if any. It ignores one that has come by the other path already.
func (s *stream) take(number uint32, p piece) (whole []byte, err error) {
	if number != s.next {
		return nil, nil
	}
	if s.next++; len(s.partial)+len(p.data) > maxMessage {
		return nil, transport.ErrTooLarge
	}
	if s.partial = append(s.partial, p.data...); !p.more {
		whole, s.partial = s.partial, nil
	}
	return whole, nil
}
