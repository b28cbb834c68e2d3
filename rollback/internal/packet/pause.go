package packet

import "encoding/binary"

// Pause names the tick at which the match stands still, or says when it goes on from there.
//
//	kind | tick u32 | resuming u8 | wait u32
type Pause struct {
	Tick     int32
	Resuming bool
	// WaitMillis, when resuming, is the time until the frame of Tick is sealed.
	WaitMillis uint32
}

// Append appends the packet.
func (p *Pause) Append(dst []byte) []byte {
	le := binary.LittleEndian
	dst = le.AppendUint32(append(dst, byte(KindPause)), uint32(p.Tick))
	return le.AppendUint32(append(dst, flagIf(p.Resuming, 1)), p.WaitMillis)
}

// Parse fills p from a packet.
func (p *Pause) Parse(data []byte) error {
	r := Reader{Rest: data}
	r.Uint8()
	p.Tick = int32(r.Uint32())
	resuming := r.Uint8()
	if p.Resuming, p.WaitMillis = resuming == 1, r.Uint32(); resuming > 1 || p.Tick < 0 || p.Tick > MaxTick {
		return Malformed("a pause is at tick %d, with the flag %d", p.Tick, resuming)
	}
	return r.End("a pause")
}
