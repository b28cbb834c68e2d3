package meeting

import (
	"fmt"
	"slices"
	"sync"

	"github.com/retick/retick/transport"
)

// MaxParcels in one packet are a beat, a ping and a downlink for each other device, with some to spare. Without a
// bound, one packet of a sender's allowance could become thousands.
const MaxParcels = 4 * MaxDevices

var (
	errMalformed = &transport.Refusal{Cause: transport.Malformed, Message: "The server could not read a packet."}
	errReplaced  = &transport.Refusal{Cause: transport.Unavailable, Message: "This device has a newer connection."}
)

// Meeting is the devices of one room. Any goroutine may use it.
type Meeting struct {
	Code string

	mu      sync.Mutex
	devices []*Device
}

// Device is one connection to a meeting. It belongs to one goroutine.
type Device struct {
	meeting *Meeting
	id      ID
	conn    transport.Conn
	servers []ICEServer
	scratch []byte
}

// Join adds a connection whose hello has been read. It is told of the given servers.
func (m *Meeting) Join(conn transport.Conn, id ID, servers []ICEServer) (*Device, *transport.Refusal) {
	m.mu.Lock()
	defer m.mu.Unlock()
	d := &Device{meeting: m, id: id, conn: conn, servers: servers}
	switch old := m.place(id); {
	case old >= 0:
		m.devices[old].conn.Refuse(errReplaced)
		m.devices[old] = d
	case len(m.devices) >= MaxDevices:
		return nil, &transport.Refusal{Cause: transport.Limited, Message: fmt.Sprintf("This room is full: a direct room takes %d devices.", MaxDevices)}
	default:
		m.devices = append(m.devices, d)
	}
	m.announce()
	return d, nil
}

func (m *Meeting) place(id ID) int {
	return slices.IndexFunc(m.devices, func(d *Device) bool { return d.id == id })
}

func (m *Meeting) announce() {
	roster := Roster{Code: m.Code}
	for _, d := range m.devices {
		roster.Devices = append(roster.Devices, d.id)
	}
	for _, d := range m.devices {
		roster.Servers = d.servers
		_ = d.conn.SendMessage(Encode(&roster, KindRoster)) // A failure ends the connection, which its Relay sees.
	}
}

// Relay passes on what the device has sent, and returns how many bytes that was. Once its connection has ended it has
// left, and open is false.
func (d *Device) Relay() (bytes int, open bool) {
	for packet, ok := d.conn.Poll(); ok; packet, ok = d.conn.Poll() {
		count := 0
		err := ReadParcels(packet.Data, func(to ID, data []byte) {
			if count++; count <= MaxParcels {
				bytes += d.pass(to, data, packet.Reliable)
			}
		})
		if err != nil || count > MaxParcels {
			d.conn.Refuse(errMalformed)
			d.Leave()
			return bytes, false
		}
	}
	if open = d.conn.Err() == nil; !open {
		d.Leave()
	}
	return bytes, open
}

// pass drops a parcel for a device that is not in this meeting.
func (d *Device) pass(to ID, data []byte, reliable bool) (bytes int) {
	m := d.meeting
	m.mu.Lock()
	defer m.mu.Unlock()
	place := m.place(to)
	if place < 0 || !slices.Contains(m.devices, d) {
		return 0
	}
	if d.scratch = AppendParcel(d.scratch[:0], d.id, data); reliable {
		_ = m.devices[place].conn.SendMessage(d.scratch) // The sender repeats it when the receiver is back.
	} else {
		m.devices[place].conn.SendDatagram(d.scratch)
	}
	return len(data)
}

// Leave takes the device off the roster.
func (d *Device) Leave() {
	m := d.meeting
	m.mu.Lock()
	defer m.mu.Unlock()
	if place := slices.Index(m.devices, d); place >= 0 {
		m.devices = slices.Delete(m.devices, place, place+1)
		m.announce()
	}
}
