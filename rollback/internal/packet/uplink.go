package packet

import (
	"encoding/binary"
	"time"
)

// Uplink is the datagram with which a session sends its inputs.
//
//	flags u8 | ack u16 | [probe u8 | needs u8] | [ahead varint | inputs, newest first]
type Uplink struct {
	// Generation is that of the last Sync that the session took.
	Generation uint8
	// Ready says that the session has set its clock.
	Ready bool
	// Gap says that it has seen frames beyond one that it lacks.
	Gap bool
	// Ack is the low bits of the first tick whose frame it lacks.
	Ack uint16
	// Probe asks for an Echo.
	HasProbe bool
	Probe    uint8
	Needs    Needs
	// Ahead is the tick of the newest input, less the acknowledged tick.
	HasInputs bool
	Ahead     int32
	Inputs    []byte
}

// Needs is what a session says of itself with each probe. A false word harms only its sender, but for a start that
// comes up to two seconds later.
type Needs struct {
	// EveryFrame asks for each frame as it is sealed, even one that holds no news.
	EveryFrame bool
	// Repeats asks for news to be sent again, because datagrams are being lost.
	Repeats bool
	// RoundTrip is in [RoundTripUnit], up to [MaxRoundTripUnits].
	RoundTrip uint8
}

// The unit and the limit of [Needs.RoundTrip].
const (
	RoundTripUnit     = 50 * time.Millisecond
	MaxRoundTripUnits = 63
)

const (
	needsEveryFrame = 64 << iota
	needsRepeats
)

// maxUplink holds one row of 32 inputs of 32 bytes, which goes as a message.
const maxUplink = 1300

const (
	uplinkReady = 8 << iota
	uplinkGap
	uplinkProbe
	uplinkInputs
)

// Append appends the packet.
func (u *Uplink) Append(dst []byte) []byte {
	flags := u.Generation%Generations | flagIf(u.Ready, uplinkReady) | flagIf(u.Gap, uplinkGap) |
		flagIf(u.HasProbe, uplinkProbe) | flagIf(u.HasInputs, uplinkInputs)
	dst = append(dst, flags, byte(u.Ack), byte(u.Ack>>8))
	if u.HasProbe {
		dst = append(dst, u.Probe, u.Needs.RoundTrip|flagIf(u.Needs.EveryFrame, needsEveryFrame)|flagIf(u.Needs.Repeats, needsRepeats))
	}
	if u.HasInputs {
		dst = append(binary.AppendVarint(dst, int64(u.Ahead)), u.Inputs...)
	}
	return dst
}

// Parse fills a zero Uplink from a packet, whose memory it shares.
func (u *Uplink) Parse(data []byte) error {
	if len(data) > maxUplink {
		return Malformed("an uplink has %d bytes, and the limit is %d", len(data), maxUplink)
	}
	if len(data) < 3 {
		return Malformed("an uplink is cut short")
	}
	flags, r := data[0], Reader{Rest: data[3:]}
	u.Generation, u.Ready, u.Gap = flags%Generations, flags&uplinkReady != 0, flags&uplinkGap != 0
	u.Ack = binary.LittleEndian.Uint16(data[1:])
	if u.HasProbe = flags&uplinkProbe != 0; u.HasProbe {
		u.Probe = r.Uint8()
		needs := r.Uint8()
		u.Needs = Needs{EveryFrame: needs&needsEveryFrame != 0, Repeats: needs&needsRepeats != 0, RoundTrip: needs & MaxRoundTripUnits}
	}
	if u.HasInputs = flags&uplinkInputs != 0; !u.HasInputs {
		return r.End("an uplink")
	}
	u.Ahead = r.Varint()
	if u.Inputs = r.Rest; len(u.Inputs) == 0 {
		return Malformed("an uplink lacks its inputs")
	}
	return nil
}
