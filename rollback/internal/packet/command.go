package packet

import "encoding/binary"

// MaxPendingCommands is how many of a seat's commands may be on their way, or waiting to be sealed.
const MaxPendingCommands = 64

// Command is a seat's command on its way to the host.
//
//	kind | seat u8 | tenure u8 | data
type Command struct {
	Seat uint8
	// Tenure is the seat's, from the last Sync.
	Tenure uint8
	Data   []byte
}

// Append appends the packet.
func (c *Command) Append(dst []byte) []byte {
	return append(append(dst, byte(KindCommand), c.Seat, c.Tenure), c.Data...)
}

// Parse fills c from a packet, whose memory it shares.
func (c *Command) Parse(data []byte) error {
	r := Reader{Rest: data}
	r.Uint8()
	c.Seat, c.Tenure = r.Uint8(), r.Uint8()
	c.Data = r.Rest
	return r.Err("a command")
}

// CommandAck says how many commands of a seat the host has sealed in this epoch.
//
//	kind | seat u8 | sealed u32
type CommandAck struct {
	Seat   uint8
	Sealed uint32
}

// Append appends the packet.
func (c *CommandAck) Append(dst []byte) []byte {
	return binary.LittleEndian.AppendUint32(append(dst, byte(KindCommandAck), c.Seat), c.Sealed)
}

// Parse fills c from a packet.
func (c *CommandAck) Parse(data []byte) error {
	r := Reader{Rest: data}
	r.Uint8()
	c.Seat, c.Sealed = r.Uint8(), r.Uint32()
	return r.End("a command ack")
}
