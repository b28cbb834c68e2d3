package rollback

import (
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/delta"
	"github.com/retick/retick/rollback/internal/packet"
)

// frameQueue holds the sealed frames that wait to be stepped, and recent ones to step again after a desync.
type frameQueue struct {
	ring []delta.Frame
	// end is the first tick whose frame has not come, and seen the end of the newest packet, which a gap keeps
	// beyond it.
	end, seen core.Tick
	// scratch takes frames that are parsed only to find the next, and coded holds where each begins.
	scratch delta.Frame
	coded   [][]byte
}

func newFrameQueue(codec delta.Codec, ticks core.Tick) frameQueue {
	q := frameQueue{ring: make([]delta.Frame, ringSize(ticks)), scratch: codec.NewFrame(), coded: make([][]byte, 0, ticks)}
	rows := newRowRing(ticks, codec.Seats*codec.Size)
	for i := range q.ring {
		q.ring[i].Inputs = rows.at(core.Tick(i))
	}
	return q
}

func (q *frameQueue) at(tick core.Tick) *delta.Frame { return &q.ring[int(tick)&(len(q.ring)-1)] }

// holds reports whether the queue has room for every frame from the one before a tick, and one more.
func (q *frameQueue) holds(tick core.Tick) bool { return int(q.end-tick)+2 <= len(q.ring) }

func (s *Session) receiveDownlink(at time.Duration, data []byte) error {
	var down packet.Downlink
	if err := down.Parse(data); err != nil || s.greeting {
		return err
	}
	expanded := packet.Expand(down.End, int64(s.frames.end))
	if expanded > packet.MaxTick {
		return packet.Malformed("a downlink ends at tick %d", expanded)
	}
	end := core.Tick(expanded)
	s.running, s.ackDue = s.running || down.Running || len(down.Frames) > 0, true
	s.link.received++
	if down.HasInputAck {
		s.inputs.acknowledge(expanded + int64(down.InputAck))
	}
	if down.HasEcho && at-s.watch.last <= s.watch.maxPause {
		s.link.hold = s.watch.span(min(time.Duration(down.Echo.Hold)*time.Millisecond, maxHold))
		s.link.receiveEcho(s.watch.at(at), &down.Echo, end, down.Running)
		if err := s.checkDistance(); err != nil {
			return err
		}
	}
	if err := s.receiveFrames(end, down.Frames); err != nil {
		return err
	}
	return s.receiveForecast(&down, end)
}

// receiveFrames takes coded frames, newest first, that end before a tick. Those that it has are not even parsed.
func (s *Session) receiveFrames(end core.Tick, coded []byte) error {
	q := &s.frames
	q.seen = max(q.seen, end)
	q.coded = q.coded[:0]
	for tick := end; tick > q.end; tick-- {
		if len(coded) == 0 {
			return nil // a gap
		}
		if q.coded = append(q.coded, coded); tick-1 > q.end {
			var err error
			if coded, err = s.codec.ApplyFrame(&q.scratch, coded); err != nil {
				return err
			}
		}
	}
	s.quietUntil = max(s.quietUntil, end-2*s.window)
	for i := len(q.coded) - 1; i >= 0; i-- {
		if !q.holds(s.sealed.Tick()) {
			// A sealed state that ended too soon makes no room. The sync that heals it brings these frames again.
			if err := s.stepSealed(s.sealed.Tick() + 1); err != nil || !q.holds(s.sealed.Tick()) {
				return err
			}
		}
		before, frame := q.at(q.end-1), q.at(q.end)
		frame.Marks = before.Marks
		copy(frame.Inputs, before.Inputs)
		if _, err := s.codec.ApplyFrame(frame, q.coded[i]); err != nil {
			return err
		}
		if err := s.codec.Check(frame); err != nil {
			return err
		}
		q.end++
	}
	return nil
}
