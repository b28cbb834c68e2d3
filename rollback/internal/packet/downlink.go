package packet

import "encoding/binary"

// Downlink carries sealed frames to a session: as a datagram, and on the stream when they do not fit one.
//
//	flags u8 | end u16 | [input ack varint] | [echo] | [sequence u8 | length u8 | forecast] | frames, newest first
type Downlink struct {
	// Running says that the host has set the time of its next seal.
	Running bool
	// End is the low bits of the tick after the newest frame.
	End uint16
	// InputAck is the tick after the newest input that the host has from this session, less End.
	HasInputAck bool
	InputAck    int32
	HasEcho     bool
	Echo        Echo
	// Forecast has coded rows for the ticks from End on, oldest first. Of two with the same End, the one with the later
	// Sequence stands.
	Sequence uint8
	Forecast []byte
	Frames   []byte
}

// Echo answers a probe. Its times are in [TimeUnits], and its counts wrap.
//
//	probe u8 | held varint | arrival varint | received u8 | sent u8 | late u8 | hold u8
type Echo struct {
	Probe uint8
	// Held is how long the host had the probe before it answered.
	Held int32
	// Arrival is when the probe came, less when the frame of tick End is due.
	Arrival int32
	// Received counts the uplinks up to the probe, Sent the downlink datagrams up to this one, and Late the ticks
	// at which an input of this session came too late.
	Received, Sent, Late uint8
	// Hold is how many milliseconds the session may keep back inputs that are the same as their guesses.
	Hold uint8
}

const (
	// MaxDownlinkHeader is the most bytes that come before the forecast's rows and the frames.
	MaxDownlinkHeader = 10 + 3*binary.MaxVarintLen32
	// MaxForecastBytes is the most that a forecast's rows may take.
	MaxForecastBytes = 255
)

// The four bits above the flags hold the usual input acks, biased; or say that there is none, or that it follows.
const (
	downlinkRunning  = 1
	downlinkEcho     = 2
	downlinkForecast = 4
	ackShift         = 3

	noAck, ackFollows = 0, 15
	ackBias           = 7
)

// Append appends the packet.
func (d *Downlink) Append(dst []byte) []byte {
	ack := flagIf(d.HasInputAck, ackFollows)
	if d.HasInputAck && d.InputAck > noAck-ackBias && d.InputAck < ackFollows-ackBias {
		ack = byte(d.InputAck + ackBias)
	}
	flags := flagIf(d.Running, downlinkRunning) | flagIf(d.HasEcho, downlinkEcho) | flagIf(len(d.Forecast) > 0, downlinkForecast) | ack<<ackShift
	dst = append(dst, flags, byte(d.End), byte(d.End>>8))
	if ack == ackFollows {
		dst = binary.AppendVarint(dst, int64(d.InputAck))
	}
	if d.HasEcho {
		dst = binary.AppendVarint(append(dst, d.Echo.Probe), int64(d.Echo.Held))
		dst = append(binary.AppendVarint(dst, int64(d.Echo.Arrival)), d.Echo.Received, d.Echo.Sent, d.Echo.Late, d.Echo.Hold)
	}
	if len(d.Forecast) > 0 {
		dst = append(append(dst, d.Sequence, byte(len(d.Forecast))), d.Forecast...)
	}
	return append(dst, d.Frames...)
}

// Parse fills a zero Downlink from a packet, whose memory it shares.
func (d *Downlink) Parse(data []byte) error {
	if len(data) < 3 {
		return Malformed("a downlink is cut short")
	}
	flags, r := data[0], Reader{Rest: data[3:]}
	d.Running, d.End = flags&downlinkRunning != 0, binary.LittleEndian.Uint16(data[1:])
	if ack := flags >> ackShift & ackFollows; ack == ackFollows {
		d.HasInputAck, d.InputAck = true, r.Varint()
	} else if ack != noAck {
		d.HasInputAck, d.InputAck = true, int32(ack)-ackBias
	}
	if d.HasEcho = flags&downlinkEcho != 0; d.HasEcho {
		d.Echo = Echo{
			Probe: r.Uint8(), Held: r.Varint(), Arrival: r.Varint(),
			Received: r.Uint8(), Sent: r.Uint8(), Late: r.Uint8(), Hold: r.Uint8(),
		}
	}
	if flags&downlinkForecast != 0 {
		d.Sequence = r.Uint8()
		if d.Forecast = r.Bytes(int(r.Uint8())); len(d.Forecast) == 0 {
			return Malformed("a downlink lacks its forecast")
		}
	}
	d.Frames = r.Rest
	return r.Err("a downlink")
}
