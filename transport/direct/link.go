package direct

// What two devices send each other, over their line or in the server's parcels. Numbers are little-endian.
//
//	datagram  beat                 the fields of a beat, in order
//	          to room, from room   connection:u8 | a room's datagram
//	message   piece                sender's epoch:u32 | receiver's epoch:u32 | number:u32 | more:u8 | bytes
//
// Pieces make up the link's own messages:
//
//	to room, from room   connection:u8 | a room's message
//	hang up              connection:u8
//	send away            connection:u8 | cause | 0 | sentence
//	copy                 connection:u8 | more:u8 | bytes of an update
//	signal               attempt:u8 | text
//	goodbye

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/meeting"
)

// The first byte of each.
const (
	kindBeat byte = iota + 1
	kindPiece
	kindToRoom
	kindFromRoom
	kindHangUp
	kindSendAway
	kindCopy
	kindSignal
	kindGoodbye
)

const pieceHeader = 14

// beat is how one device stands, as it tells another.
type beat struct {
	// Count puts beats in order.
	Count uint32
	// Epoch is the sender's for this link, and YourEpoch the receiver's as far as the sender knows.
	Epoch, YourEpoch uint32
	// Ack is the number of the first piece that the sender lacks.
	Ack   uint32
	Role  role
	Claim claim
	// Keys counts the room's keys that the sender has, and Proof shows one of them.
	Keys  uint8
	Proof [8]byte
	// LeadMillis and Delay are the footing of the sender's session.
	LeadMillis uint16
	Delay      uint8
}

// role is the part of a beat that is told as soon as it changes.
type role struct {
	Hosts, Playing bool
	// Follows is set by a device that has a host, and Heir by one that could take over.
	Follows, Heir bool
	// Willing asks for a line, and HearsLine says that the one there is brings the receiver's packets.
	Willing, HearsLine bool
}

// link is all that is between this device and another.
type link struct {
	id meeting.ID
	// listed is set while it is on the roster, and gone once it has said goodbye.
	listed, gone bool
	// Either end begins the link afresh by taking a new epoch.
	epoch uint32
	// said is its last beat. heardAt is for any packet, of which some may be old ones that an outage held up.
	said            beat
	saidAt, heardAt time.Duration
	madeAt          time.Duration

	told   beat
	toldAt time.Duration
	stream stream

	lineState
	// direct says which path is in use.
	direct bool

	// own is this device's connection to its room, and guest its connection to this one's. They number their own.
	own                    *ownTunnel
	guest                  *guestTunnel
	ownNumber, guestNumber byte
}

func (d *device) newLink(id meeting.ID) *link {
	d.counter++
	return &link{id: id, epoch: d.counter, madeAt: d.now, heardAt: d.now, toldAt: longAgo, lineState: lineState{openedAt: longAgo, lineHeardAt: longAgo}}
}

func (d *device) link(id meeting.ID) *link {
	for _, l := range d.links {
		if l.id == id {
			return l
		}
	}
	return nil
}

func (l *link) path() transport.Kind {
	if l.direct {
		return transport.Direct
	}
	return transport.Relayed
}

// hears counts a device that has only just been listed, and has yet to speak.
func (d *device) hears(l *link) bool { return !l.gone && d.now-l.heardAt < playPatience }

// knows reports whether what a device last said is still to be believed.
func (d *device) knows(l *link) bool { return !l.gone && d.now-l.saidAt < playPatience }

// clear ends the link's connections, and forgets its messages.
func (l *link) clear() {
	l.hangUpOwn()
	l.dropGuest()
	l.stream, l.ownNumber, l.guestNumber = stream{}, 0, 0
}

// restart has the other end clear the link too.
func (d *device) restart(l *link) {
	l.clear()
	d.counter++
	l.epoch, l.said = d.counter, beat{Count: l.said.Count}
}

// expire reports whether a link is done with.
func (d *device) expire(l *link) bool {
	silent := d.now-l.heardAt >= linkPatience
	if silent && l.said.Epoch != 0 || l.stream.waiting > transport.MaxBacklog+maxCopy {
		d.restart(l)
	}
	if !silent || l.listed {
		return false
	}
	d.closeLine(l)
	return true
}

// dropStrangers makes way when devices come and go faster than their links expire.
func (d *device) dropStrangers(roster []meeting.ID) {
	d.links = slices.DeleteFunc(d.links, func(l *link) bool {
		if l == d.host || l.direct || slices.Contains(roster, l.id) {
			return false
		}
		l.clear()
		d.closeLine(l)
		return true
	})
}

// receive takes a packet from either path. One that makes no sense is dropped: it harms only its sender's own link.
func (d *device) receive(l *link, data []byte, reliable bool) {
	if len(data) < 2 {
		return
	}
	l.heardAt = d.now
	le := binary.LittleEndian
	switch kind := data[0]; {
	case !reliable && kind == kindBeat:
		d.receiveBeat(l, data[1:])
	case !reliable:
		d.receiveForRoom(l, data, false)
	case kind == kindPiece && len(data) > pieceHeader && le.Uint32(data[1:]) == l.said.Epoch && le.Uint32(data[5:]) == l.epoch:
		whole, err := l.stream.take(le.Uint32(data[9:]), piece{data[pieceHeader:], data[pieceHeader-1] != 0})
		if err != nil {
			d.restart(l)
		} else if whole != nil {
			d.receiveMessage(l, whole)
		}
	}
}

func (d *device) receiveBeat(l *link, data []byte) {
	var b beat
	if size, err := binary.Decode(data, binary.LittleEndian, &b); err != nil || size != len(data) || b.Count <= l.said.Count || b.Epoch == 0 {
		return
	}
	if b.Epoch != l.said.Epoch && l.said.Epoch != 0 {
		l.clear()
	}
	l.said, l.saidAt = b, d.now
	if b.YourEpoch == l.epoch {
		l.stream.acknowledge(b.Ack)
	}
}

func (d *device) receiveMessage(l *link, data []byte) {
	switch kind := data[0]; {
	case kind == kindGoodbye:
		// The beat acknowledges it, so that the other need not wait.
		l.gone, l.toldAt = true, longAgo
		l.dropGuest()
	case len(data) < 2:
	case kind == kindSignal:
		d.receiveSignal(l, data[1], string(data[2:]))
	default:
		d.receiveForRoom(l, data, true)
	}
}

func (d *device) relays(l *link) bool { return d.server.listed && l.listed }

// transmit chooses the path, and sends the beat and the pieces that are due.
func (d *device) transmit(l *link) {
	hearsLine := l.line != nil && d.now-l.lineHeardAt < pathPatience
	if direct := hearsLine && l.said.Role.HearsLine || l.direct && l.line != nil && !d.relays(l); direct != l.direct {
		l.direct = direct
		l.stream.rewind()
	}
	b := beat{Epoch: l.epoch, YourEpoch: l.said.Epoch, Ack: l.stream.next, Role: d.role(), Claim: d.claim()}
	b.Role.Willing, b.Role.HearsLine = d.willing(l), hearsLine
	since := d.now - l.toldAt
	// Another device can bring some of these changes about, so they have a rate too.
	if since >= beatEvery || since >= beatEvery/32 && (b.Role != l.told.Role || b.Epoch != l.told.Epoch || b.YourEpoch != l.told.YourEpoch) {
		d.sendBeat(l, b)
	}
	for l.said.YourEpoch == l.epoch && (l.direct || d.relays(l)) {
		p, number, ok := l.stream.peek()
		if !ok || !l.direct && !d.server.allowance.AllowN(d.wallTime(), max(p.cost(), leastRelayCost)) {
			return
		}
		l.stream.advance()
		le := binary.LittleEndian
		header := le.AppendUint32(le.AppendUint32(le.AppendUint32(append(d.scratch[:0], kindPiece), l.epoch), l.said.Epoch), number)
		if d.scratch = append(append(header, flag(p.more)), p.data...); l.direct {
			l.line.Send(d.scratch, true)
		} else {
			d.server.sendMessage(l.id, d.scratch)
		}
	}
}

func flag(set bool) byte {
	if set {
		return 1
	}
	return 0
}

// sendBeat tries the line even while the link is relayed, which is how it is found to work.
func (d *device) sendBeat(l *link, b beat) {
	d.counter++
	b.Count, b.Keys, b.Proof = d.counter, uint8(len(d.copy.keys)), d.copy.keys.proof(d.id, l.said.Keys)
	b.LeadMillis, b.Delay = uint16(min(d.footing.Lead.Milliseconds(), math.MaxUint16)), uint8(min(d.footing.Delay, math.MaxUint8))
	l.told, l.toldAt = b, d.now
	d.scratch, _ = binary.Append(append(d.scratch[:0], kindBeat), binary.LittleEndian, &l.told) // Its size is fixed.
	if l.line != nil && !l.direct {
		l.line.Send(d.scratch, false)
	}
	d.sendDatagram(l, d.scratch)
}

func (d *device) sendDatagram(l *link, data []byte) {
	if l.direct && l.line != nil {
		l.line.Send(data, false)
	} else if d.relays(l) {
		d.server.sendDatagram(l.id, data)
	}
}
