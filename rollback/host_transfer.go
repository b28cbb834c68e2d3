package rollback

// A snapshot travels in pieces, and only a few seconds' worth is sent ahead of what the session has acknowledged. So
// a connection's buffers stay small however large the state, and the host can tell a slow line from a dead one. The
// frames that are sealed meanwhile go along, since the host's log would not outlast a long download.

import (
	"slices"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
	"github.com/retick/retick/rollback/internal/piece"
)

const (
	// The window is what the line has carried in windowTime, which is longer than any round trip that can play.
	minWindow, maxWindow = 64 << 10, 4 << 20
	windowTime           = 3 * time.Second
	// piecesAtOnce bounds the compression that one connection adds to an Advance, to a few milliseconds.
	piecesAtOnce = 32
	// trustedBytes may still be on their way when the sync is sent, so that a small snapshot costs no round trip.
	trustedBytes = 16 << 10
	// maxHeldBytes is the size of the snapshots in transfer beyond which spectators wait for their turn.
	maxHeldBytes = 2 * MaxStateBytes
)

// snapshot is a checkpoint's state, shared by the transfers that began at it.
type snapshot struct {
	size int
	// pieces are the packets made so far, and rest is what they have yet to cover.
	pieces [][]byte
	rest   []byte
}

func (s *snapshot) count() int { return (s.size + piece.Bytes - 1) / piece.Bytes }

// piece returns a packet that has been made, or the next.
func (s *snapshot) piece(index int) []byte {
	if index == len(s.pieces) {
		size := min(len(s.rest), piece.Bytes)
		s.pieces = append(s.pieces, piece.New(s.rest[:size]))
		if s.rest = s.rest[size:]; len(s.rest) == 0 {
			s.rest = nil
		}
	}
	return s.pieces[index]
}

// transfer is a snapshot on its way to one session.
type transfer struct {
	*snapshot
	feed *feed
	// first is the snapshot's tick, and reached the tick after the newest frame that has been sent.
	first, reached core.Tick
	// sent and received count pieces, and inFlight and delivered their bytes.
	sent, received      int
	inFlight, delivered int
	// unstepped is the least backlog that the session has reported since its last piece.
	unstepped          uint32
	startedAt, heardAt span
	rate               minRate
}

const unknownBacklog = ^uint32(0)

func (h *Host) startTransfer(p *peer) {
	f, now := p.feed, h.watch.now
	if f.offered == nil {
		if p.seats == 0 && h.heldBytes()+len(f.state) > maxHeldBytes {
			return
		}
		f.offered = &snapshot{size: len(f.state), rest: f.state}
	}
	p.transfer = &transfer{
		snapshot: f.offered, feed: f, first: f.checkpoint.Tick, reached: f.checkpoint.Tick, unstepped: unknownBacklog,
		startedAt: now, heardAt: now, rate: newMinRate(&h.watch, 2*snapshotGrace),
	}
	p.stats.Snapshots++
	opening := packet.Snapshot{
		Number: uint8(p.stats.Snapshots), Tick: int32(f.checkpoint.Tick), Checksum: f.checkpoint.Sum,
		Size: len(f.state), Base: h.baseOf(&f.checkpoint),
	}
	h.send(p, true, opening.Append(h.out.bytes))
}

func (h *Host) heldBytes() (total int) {
	var seen []*snapshot
	for _, p := range h.peers {
		if p.transfer != nil && !slices.Contains(seen, p.transfer.snapshot) {
			seen, total = append(seen, p.transfer.snapshot), total+p.transfer.size
		}
	}
	return total
}

// transfer sends what is due of a snapshot and its backlog, and reports whether the sync can follow.
func (h *Host) transfer(p *peer) bool {
	t, now := p.transfer, h.watch.now
	if silence := now - t.heardAt; silence > h.watch.span(snapshotGrace) || t.rate.missed(&h.watch) && silence > h.watch.span(silenceLimit) {
		// Nobody is reading, as in a hidden tab. It starts again when it is heard from.
		p.transfer, p.syncDue = nil, false
		p.fallBehind()
		return false
	}
	if checkpoint := t.feed.checkpoint.Tick; checkpoint > t.reached {
		backlog := packet.Backlog{Count: int(checkpoint - t.reached), Frames: h.log.run(t.reached, checkpoint)}
		h.send(p, true, backlog.Append(h.out.bytes))
		t.reached = checkpoint
	}
	taken := max(h.watch.duration(now-t.startedAt), time.Millisecond)
	window := int(min(max(int64(t.delivered)*int64(windowTime)/int64(taken), minWindow), maxWindow))
	for last := min(t.count(), len(t.pieces)+piecesAtOnce); t.sent < last && t.inFlight < window; t.sent++ {
		data := t.piece(t.sent)
		h.send(p, true, append(h.out.bytes, data...))
		t.inFlight += len(data)
	}
	small := t.reached == t.first && t.inFlight <= trustedBytes
	return t.sent == t.count() && (small || t.unstepped <= core.ChecksumInterval)
}

func (h *Host) receiveProgress(p *peer, data []byte) error {
	var progress packet.Progress
	if err := progress.Parse(data); err != nil {
		return err
	}
	t, now := p.transfer, h.watch.now
	if t == nil && p.state == behind {
		h.requestSync(p)
	}
	if t == nil || progress.Number != uint8(p.stats.Snapshots) {
		return nil
	}
	if int(progress.Pieces) > t.sent {
		return packet.Malformed("a progress report has %d pieces of %d", progress.Pieces, t.sent)
	}
	for t.heardAt = now; t.received < int(progress.Pieces); t.received++ {
		size := len(t.pieces[t.received])
		t.inFlight, t.delivered, h.urgent = t.inFlight-size, t.delivered+size, true
		t.rate.count(&h.watch, size)
	}
	if int(progress.Pieces) == t.count() && progress.Unstepped < t.unstepped {
		t.unstepped, h.urgent = progress.Unstepped, true
		t.rate.renew(&h.watch)
	}
	switch {
	case !t.rate.missed(&h.watch):
		return nil
	case t.received < t.count():
		return errSlowLine
	default:
		return errSlowDevice
	}
}
