package room

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/room/message"
)

// netcode joins a match's host to the room's connections.
type netcode struct {
	// host is nil once a match has been cut.
	host   *rollback.Host
	kind   protocol.Kind
	origin time.Time
	// peers is indexed by PeerID. Its gaps are used again.
	peers []*link
	// padsHeld is set while a pad waits for its screen to load.
	padsHeld  bool
	recordErr error
	scratch   []byte
}

// attachment is a connection's part in the match.
type attachment struct {
	attached bool
	peer     rollback.PeerID
	seats    []int
	// watching is set while its frames are held back by the spectator delay.
	watching bool
	desyncs  int64
}

// host starts the netcode for a match. After a recovery it waits for everyone, and otherwise for those who are connected.
func (r *Room) host(m *match, recovered bool) error {
	for _, l := range r.links {
		l.attachment = attachment{}
	}
	r.match, r.pending, r.journals = m, pending{}, append(r.journals, m.journal)

	options := r.config.Netcode
	options.Epoch, options.Players, options.Absent = r.Epoch, 0, 0
	for _, p := range r.Players {
		switch {
		case p.Seat == message.NoSeat:
		case recovered || r.member(p.Member).link != nil:
			options.Players |= rollback.SeatsOf(p.Seat)
		default:
			options.Absent |= rollback.SeatsOf(p.Seat)
		}
	}
	if recovered && r.config.Takeover != nil {
		r.hurry(&options)
	}
	options.OnSeal = m.sealed
	m.kind, m.origin = protocol.NetcodeKind(r.Matches), r.now
	var err error
	if m.host, err = rollback.NewHost(m.state, options); err == nil {
		r.beginPause()
	}
	return err
}

func (m *match) sealed(frame *core.PackedFrame, state *core.Match) {
	if m.feed != nil {
		m.feed.Observe(state)
	}
	if m.writer != nil && m.recordErr == nil {
		m.recordErr = m.writer.Record(frame, state)
	}
}

func (n *netcode) advance(now time.Time) error {
	if n.host == nil {
		return nil
	}
	packets, err := n.host.Advance(now.Sub(n.origin))
	if err != nil {
		return err
	}
	for _, packet := range packets {
		n.scratch = append(append(n.scratch[:0], byte(n.kind)), packet.Data...)
		if l := n.peers[packet.To]; packet.Reliable {
			l.send(n.scratch)
		} else {
			l.conn.SendDatagram(n.scratch)
		}
	}
	return n.recordErr
}

func (n *netcode) receive(l *link, packet transport.Packet, at time.Time) error {
	if n.host == nil {
		return nil
	}
	return n.host.Receive(at.Sub(n.origin), l.peer, packet.Data[1:])
}

// attachLinks offers the match to each member who has not heard of it, or whose seats have changed.
func (r *Room) attachLinks() {
	m := r.match
	m.padsHeld = false
	for _, l := range r.links {
		if !l.welcomed || l.closed || r.keptApart(l) {
			continue
		}
		// A screen on which nobody plays is a spectator by another name.
		live := l.member.Role == message.RoleScreen && (r.config.Netcode.SpectatorDelay == 0 || r.inMatch(l.member))
		seats, isPad := r.seatsOf(l.member), l.member.Role == message.RolePad
		if live && l.attached && l.watching && len(seats) == 0 {
			r.drop(l, refusal(transport.Unavailable, "The screen now has a player.")) // It dials again, and is not held back.
			continue
		}
		if l.attached && slices.Equal(seats, l.seats) || isPad && len(seats) == 0 {
			continue
		}
		// After the end it is only for a player who was cut off before they saw it.
		if r.Phase != message.PhasePlaying && (isPad || len(seats) == 0 || r.Phase < message.PhasePlaying) {
			continue
		}
		spec := m.state.Spec()
		offer := &protocol.Match{Number: r.Matches, Epoch: r.Epoch, Seats: seats}
		switch {
		case !isPad:
			// The member has just been sent the room's, which may have taken it minutes.
			if offer.RoomAssets = len(spec.Assets) > 0 && slices.EqualFunc(spec.Assets, r.Assets, bytes.Equal); offer.RoomAssets {
				spec.Assets = nil
			}
			offer.Spec = &spec
		case r.screenIsLoading(l.member):
			m.padsHeld = true
			continue
		default:
			offer.TickRate, offer.PressMask = spec.TicksPerSecond(), m.state.InputLayout().PressMask
			offer.Deltas = m.state.InputLayout().Deltas
			if !m.feedAsked {
				m.feed, m.feedAsked = r.config.Lobby.NewFeed(m.state), true
			}
		}
		l.send(message.Encode(offer))
		l.packets.SetLimitAt(r.now, packetRate(spec.TicksPerSecond()))
		if err := m.attach(l, seats, live); err != nil {
			panic(fmt.Errorf("seating member %d: %w", l.member.ID, err)) // The seats were checked at the start.
		}
	}
}

// screenIsLoading reports whether a pad should stay out of the host for now. The
// start waits for a seat until its pad joins, and so for the screen that it is seen on.
func (r *Room) screenIsLoading(pad *member) bool {
	screen, host := r.member(pad.Screen), r.match.host
	if host.Started() || screen == nil {
		return false
	}
	return screen.link == nil || !screen.link.attached || !host.Stats(screen.link.peer).Joined
}

func (n *netcode) attach(l *link, seats []int, live bool) error {
	l.seats, l.watching = seats, l.watching && len(seats) == 0
	if l.attached {
		return n.host.Assign(l.peer, rollback.SeatsOf(seats...))
	}
	free := slices.Index(n.peers, nil)
	if free < 0 {
		free, n.peers = len(n.peers), append(n.peers, nil)
	}
	n.peers[free], l.peer, l.attached = l, rollback.PeerID(free), true
	switch {
	case l.member.Role == message.RolePad:
		return n.host.JoinPad(l.peer, seats[0])
	case len(seats) > 0 || live:
		return n.host.Join(l.peer, rollback.SeatsOf(seats...))
	default:
		n.host.Watch(l.peer)
		l.watching = true
		return nil
	}
}

// anyLoading reports whether a snapshot is on its way to a member.
func (n *netcode) anyLoading() bool {
	return slices.ContainsFunc(n.peers, func(l *link) bool { return l != nil && n.host.Stats(l.peer).Loading })
}

func (n *netcode) detach(l *link) {
	if l.attached && n.host != nil {
		n.host.Disconnect(l.peer)
		n.peers[l.peer], l.attached = nil, false
	}
}
