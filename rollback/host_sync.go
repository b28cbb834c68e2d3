package rollback

// A sync gives a session its seats and the frames that it lacks. They start from the cheapest state that will do: the
// one that its own frames lead to, one that it holds and the host knows by its checksum, or a snapshot.

import (
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/delta"
	"github.com/retick/retick/rollback/internal/packet"
)

// landmark is a state that a sync can start from.
type landmark struct {
	core.Checksum
	// frame is the last one before it.
	frame delta.Frame
}

// holdings is what a host knows a session to have.
type holdings struct {
	// frames is the tick up to which it has this epoch's frames, on top of a sound state, or noTick.
	frames core.Tick
	// state is the one that its hello named, if any.
	state core.Checksum
	// unconfirmed is set from a sync until the first uplink that follows it.
	unconfirmed bool
}

var holdsNothing = holdings{frames: noTick, state: core.Checksum{Tick: noTick}}

func (h *Host) holdingsOf(hello *packet.Hello) holdings {
	held := holdings{frames: noTick, state: core.Checksum{Tick: core.Tick(hello.StateTick), Sum: hello.StateChecksum}}
	if hello.Epoch == h.options.Epoch {
		held.frames = core.Tick(hello.FramesEnd)
	}
	return held
}

// noteHeld takes the acknowledgement in an uplink of the newest generation. Only those tell what a session has: a
// snapshot that datagrams had overtaken by far takes it back to before what it acknowledged meanwhile.
func (p *peer) noteHeld(acked core.Tick) {
	if p.holds.unconfirmed {
		p.holds.unconfirmed, p.acked = false, min(p.acked, acked)
	}
	if p.holds.frames >= 0 {
		p.holds.frames = max(p.holds.frames, acked)
	}
}

// mark makes the feed's present state its checkpoint.
func (f *feed) mark() {
	if f.offered != nil {
		f.offered, f.state = nil, nil // downloads may still be reading it
	}
	f.state = f.match.AppendSnapshot(f.state[:0])
	f.checkpoint.Checksum = core.Checksum{Tick: f.tick(), Sum: xxhash.Sum64(f.state)}
	f.checkpoint.frame.Marks = f.frame.Marks
	copy(f.checkpoint.frame.Inputs, f.frame.Inputs)
}

// CheckSize returns the error that [NewHost] would for a match whose state is over [MaxStateBytes], or nil.
func CheckSize(match *core.Match) error { return checkSize(match.AppendSnapshot(nil), match.Tick()) }

func (f *feed) checkSize() error { return checkSize(f.state, f.checkpoint.Tick) }

func checkSize(state []byte, tick core.Tick) error {
	if len(state) <= MaxStateBytes {
		return nil
	}
	return fmt.Errorf("%w: it has %d bytes at tick %d, and the limit is %d MiB", ErrStateTooLarge, len(state), tick, MaxStateBytes>>20)
}

func (h *Host) serveSync(p *peer) {
	if p.transfer != nil && p.transfer.feed != p.feed {
		p.transfer = nil
	}
	for p.syncDue && (p.transfer != nil || h.maySync(p)) {
		sync, ok := h.findStart(p)
		if !ok {
			return
		}
		h.sendSync(p, &sync)
	}
}

// findStart returns a sync with the state that it starts from, or false while a snapshot is on its way.
func (h *Host) findStart(p *peer) (packet.Sync, bool) {
	f := p.feed
	if p.transfer == nil {
		if from := p.holds.frames; from >= 0 && h.framesWillDo(f, from) {
			return packet.Sync{Start: packet.FromFrames, Tick: int32(from)}, true
		}
		for _, known := range [...]*landmark{&f.checkpoint, &h.origin} {
			if known.Checksum == p.holds.state && h.framesWillDo(f, known.Tick) {
				return h.syncFrom(packet.FromState, known), true
			}
		}
		h.startTransfer(p)
	}
	if p.transfer == nil || !h.transfer(p) {
		return packet.Sync{}, false
	}
	p.transfer = nil
	return h.syncFrom(packet.FromDownload, &f.checkpoint), true
}

// framesWillDo reports whether the frames since a tick are at hand, and are no more than a snapshot would be.
func (h *Host) framesWillDo(f *feed, from core.Tick) bool {
	if from > f.tick() || from < max(h.log.oldest, f.tick()-h.history) {
		return false
	}
	return from >= f.checkpoint.Tick || len(h.log.run(from, f.checkpoint.Tick)) <= len(f.state)
}

func (h *Host) syncFrom(start packet.Start, from *landmark) packet.Sync {
	return packet.Sync{Start: start, Tick: int32(from.Tick), Checksum: from.Sum, Base: h.baseOf(from)}
}

func (h *Host) baseOf(from *landmark) []byte {
	return h.codec.AppendFrame(nil, make([]byte, len(h.before)), &from.frame, true)
}

func (h *Host) sendSync(p *peer, sync *packet.Sync) {
	// A seat that was lost and given back has had its commands dropped. The session learns that from a sync without
	// the seat, and another follows.
	from, tip, seats := core.Tick(sync.Tick), p.feed.tick(), p.seats&^p.lost
	p.generation = (p.generation + 1) % packet.Generations
	p.unheard++
	p.valid[p.generation], p.seatsAt[p.generation] = true, seats
	sync.Generation, sync.Lockstep, sync.Epoch, sync.Seats = p.generation, h.options.Mode == Lockstep, h.options.Epoch, uint32(seats)
	sync.End, sync.Frames = int32(tip), h.log.run(from, tip)
	for seat := range seats.All() {
		sync.Commands[seat], sync.Tenures[seat] = h.seats[seat].sealedCommands, p.tenures[seat]
	}
	h.send(p, true, sync.Append(h.out.bytes))
	if p.state == behind {
		p.state, p.acked, p.streamed, p.progressAt = syncing, from-1, tip, h.watch.now
		clear(p.datagramEnds[:])
	}
	p.lost, p.holds = 0, holdings{frames: tip, state: holdsNothing.state, unconfirmed: true}
	p.pauseDue = p.pauseDue || h.pause.at >= tip
	if p.syncDue = seats != p.seats; !p.syncDue {
		p.syncedAt = h.watch.now
	}
	p.stats.Joined = true
}
