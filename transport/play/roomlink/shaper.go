package roomlink

import (
	"time"

	"github.com/retick/retick/rollback/netsim/line"
)

// shaper makes a connection worse than it is. Its links are nil until that is first asked for.
type shaper struct {
	conditions line.Conditions
	up, down   *line.Link
	seed       uint64
}

// SetConditions adds latency, jitter and loss to this link, in each direction, so that
// a bad network can be felt on a good one. The zero value takes them off again. It takes a netsim.Conditions.
func (l *Link) SetConditions(conditions line.Conditions) {
	s := &l.shaper
	s.conditions = conditions
	if s.up != nil {
		s.up.Conditions, s.down.Conditions = conditions, conditions
	} else {
		s.clear()
	}
}

// clear loses what is on its way.
func (s *shaper) clear() {
	s.up, s.down = nil, nil
	if s.conditions != (line.Conditions{}) {
		s.seed += 2
		s.up, s.down = line.NewLink(s.conditions, s.seed), line.NewLink(s.conditions, s.seed+1)
	}
}

func (l *Link) send(data []byte, reliable bool) {
	if l.shaper.up == nil {
		l.transmit(data, reliable)
		return
	}
	l.shaper.up.Send(l.now, data, reliable)
	l.releaseUp()
}

func (l *Link) arrive(data []byte, reliable bool, at time.Duration) {
	if l.shaper.down == nil {
		l.receive(data, at)
	} else {
		l.shaper.down.Send(at, data, reliable)
	}
}

// release passes on the packets that have been held long enough.
func (l *Link) release() {
	for l.conn != nil && l.shaper.down != nil {
		delivery, ok := l.shaper.down.Receive(l.now)
		if !ok {
			l.releaseUp()
			return
		}
		l.receive(delivery.Data, delivery.At)
	}
}

func (l *Link) releaseUp() {
	for delivery, ok := l.shaper.up.Receive(l.now); ok; delivery, ok = l.shaper.up.Receive(l.now) {
		l.transmit(delivery.Data, delivery.Reliable)
	}
}
