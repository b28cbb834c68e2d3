package rollback

import (
	"slices"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

// PeerStats counts what a host has seen of one connection.
type PeerStats struct {
	BytesSent, BytesReceived int64
	PacketsSent              int64
	// LateInputs counts the ticks that waited for an input, or were sealed with a guess that the input proved wrong.
	LateInputs int64
	// Snapshots counts those begun. Desyncs counts the failed checksums that the session reported.
	Snapshots, Desyncs int64
	// Joined is set once the session's hello has been answered, and Loading while a snapshot is on its way to it.
	Joined, Loading bool
}

type peerState uint8

const (
	// greeting has not said hello. A pad stays so.
	greeting peerState = iota
	// behind gets nothing but a sync, once it is heard from.
	behind
	// syncing has been sent a sync, and gets datagrams once it shows that it has it.
	syncing
	// following gets frames.
	following
)

type peer struct {
	id    PeerID
	seats Seats
	feed  *feed
	pad   *padReceiver
	state peerState
	ready bool

	// generation numbers the last sync. Uplinks name the one whose seats they carry, and those from before a
	// session fell behind are void, because their ticks are too old to expand.
	generation uint8
	// unheard counts the syncs since the newest generation that an uplink has named.
	unheard  uint8
	seatsAt  [packet.Generations]Seats
	valid    [packet.Generations]bool
	syncDue  bool
	syncedAt span
	// lost are the seats taken from it since its last sync, even if it has them again.
	lost Seats
	// holds is what its next sync can start from, and transfer the snapshot that it waits for.
	holds    holdings
	transfer *transfer
	pauseDue bool

	// acked is the first frame that it lacks, and streamed the first not yet sent in a message.
	acked, streamed core.Tick
	// datagramEnds has the end of each recent datagram, by its count in sent.
	datagramEnds [16]core.Tick
	progressAt   span
	gap          bool
	// nextInput is the tick after its newest input.
	nextInput core.Tick
	ackDue    bool
	lateTick  core.Tick
	// tenures counts the times that it has lost each seat.
	tenures [core.MaxSeats]uint8
	// unacked are its seats with sealed commands that it has not been told of.
	unacked Seats

	needs packet.Needs
	// news is set while it lacks something that it cannot guess, and repeats is how often to send the last news again.
	news    bool
	repeats int
	// allowance is how many more datagrams it may be sent before the next beat.
	allowance int
	sentAt    span

	echo           packet.Echo
	echoDue        bool
	probeAt        span
	received, sent uint8

	stats PeerStats
}

// Join adds a connection that runs a [Session] and gives it seats, as [Host.Assign] does. With no seats it sees the
// match as it happens, as a screen for pads must. An id that is in use is disconnected first.
func (h *Host) Join(id PeerID, seats Seats) error {
	if err := checkSeats(seats, len(h.seats)); err != nil {
		return err
	}
	h.assign(h.addPeer(id), seats)
	return nil
}

// Watch adds a spectator's connection, which runs a [Session] and is kept [HostOptions.SpectatorDelay] behind.
func (h *Host) Watch(id PeerID) {
	if p := h.addPeer(id); h.delayed != nil {
		p.feed = h.delayed
	}
}

// JoinPad adds a connection that runs a pad.Sender for one seat. It is never waited for, and is sent nothing unless
// it also runs a pad.Commands.
func (h *Host) JoinPad(id PeerID, seat int) error {
	if seat < 0 || seat >= len(h.seats) {
		return noSuchSeat(seat, len(h.seats))
	}
	p := h.addPeer(id)
	p.pad = newPadReceiver(h.layout)
	h.assign(p, SeatsOf(seat))
	h.awaited &^= p.seats
	return nil
}

// Assign changes the seats of a session's connection. It takes them from any other, whose session is told. A new
// seat is away until its inputs arrive, and so is one that the connection gives up.
func (h *Host) Assign(id PeerID, seats Seats) error {
	p := h.peersByID[id]
	if p == nil || p.pad != nil {
		return ErrUnknownPeer
	}
	if err := checkSeats(seats, len(h.seats)); err != nil {
		return err
	}
	if seats != 0 && p.feed != &h.live {
		p.feed = &h.live
		p.fallBehind()
	}
	h.assign(p, seats)
	return nil
}

// Disconnect forgets a connection. Its seats are away from the next frame.
func (h *Host) Disconnect(id PeerID) {
	p := h.peersByID[id]
	if p == nil {
		return
	}
	h.assign(p, 0)
	delete(h.peersByID, id)
	h.peers = slices.DeleteFunc(h.peers, func(other *peer) bool { return other == p })
}

// Vacate makes seats empty from the next frame, and takes them from their connections: their players have left.
func (h *Host) Vacate(seats Seats) {
	for seat := range (seats & h.taken).All() {
		h.setOwner(seat, nil)
	}
	h.taken &^= seats
	h.awaited &^= seats
}

// Stats returns the counts of a connection, which are zero for an unknown one.
func (h *Host) Stats(id PeerID) PeerStats {
	if p := h.peersByID[id]; p != nil {
		stats := p.stats
		stats.Loading = p.transfer != nil
		return stats
	}
	return PeerStats{}
}

func (h *Host) addPeer(id PeerID) *peer {
	h.Disconnect(id)
	p := &peer{id: id, feed: &h.live, syncedAt: longAgo, needs: packet.Needs{EveryFrame: true}, lateTick: -1, holds: holdsNothing}
	h.peers = append(h.peers, p)
	h.peersByID[id] = p
	return p
}

func (h *Host) assign(p *peer, seats Seats) {
	for seat := range (p.seats &^ seats).All() {
		h.setOwner(seat, nil)
	}
	for seat := range (seats &^ p.seats).All() {
		h.setOwner(seat, p)
	}
	h.taken |= seats
}

func (h *Host) setOwner(index int, owner *peer) {
	seat := &h.seats[index]
	for _, p := range [...]*peer{seat.owner, owner} {
		if p != nil {
			p.seats ^= SeatsOf(index)
			p.syncDue, p.syncedAt = true, longAgo
		}
	}
	if seat.owner != nil {
		seat.owner.lost |= SeatsOf(index)
		seat.owner.tenures[index]++
	}
	seat.owner = owner
	if owner == nil {
		seat.heardAt = longAgo
	}
	h.dropUnsealed(index)
	h.urgent = true
}

// dropUnsealed forgets what a seat's last session sent ahead.
func (h *Host) dropUnsealed(index int) {
	h.seats[index].dropUnsealed(h.live.tick())
	h.commanding &^= SeatsOf(index)
	h.noteNews(0, h.live.tick()+1)
}

// roundTrip is the one that it has reported.
func (p *peer) roundTrip() time.Duration {
	return min(time.Duration(p.needs.RoundTrip)*packet.RoundTripUnit, MaxRoundTrip)
}

func (p *peer) fallBehind() {
	if p.state != greeting {
		p.state, p.valid = behind, [packet.Generations]bool{}
	}
}

func (h *Host) receiveHello(p *peer, data []byte) error {
	var hello packet.Hello
	if err := hello.Parse(data); err != nil {
		return err
	}
	if err := compareHellos(&h.hello, &hello); err != nil {
		return err
	}
	p.state, p.ready, p.nextInput, p.unheard = behind, false, 0, 0
	p.lost, p.acked, p.holds, p.transfer = 0, noTick, h.holdingsOf(&hello), nil
	p.fallBehind()
	for seat := range p.seats.All() {
		h.dropUnsealed(seat)
	}
	h.requestSync(p)
	return nil
}

func (h *Host) receiveResync(p *peer, data []byte) error {
	var resync packet.Resync
	if err := resync.Parse(data); err != nil {
		return err
	}
	if p.state != greeting {
		p.stats.Desyncs++
		p.holds = holdsNothing
		h.requestSync(p)
	}
	return nil
}

func (h *Host) requestSync(p *peer) {
	p.syncDue = true
	h.urgent = h.urgent || h.maySync(p)
}

// maySync also holds back a sync whose generation could be mistaken for one that the session still uses.
func (h *Host) maySync(p *peer) bool {
	return h.watch.now-p.syncedAt >= h.watch.span(syncInterval) && p.unheard < packet.Generations/2
}
