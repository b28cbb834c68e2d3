package delta

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

// Frame is a sealed frame with what the host learnt by stepping it.
type Frame struct {
	core.PackedFrame
	// Checksum is that of the state after the frame.
	Checksum    uint64
	HasChecksum bool
}

// A frame is a coded row of every seat. If the row's flag is set, a byte of these follows, then what each names.
const (
	extraMarks    = 1 << iota // present u32 | away u32
	extraChecksum             // u64
	extraCommands             // count u8, then for each: seat u8 | length u16 | data
	extraUnknown
)

// NewFrame returns a frame in which every seat is empty.
func (c Codec) NewFrame() Frame {
	return Frame{PackedFrame: core.PackedFrame{Inputs: make([]byte, c.Seats*c.Size)}}
}

// AppendFrame appends a frame, coded against the inputs of the one before. It leaves the marks out unless told.
func (c Codec) AppendFrame(dst, before []byte, frame *Frame, withMarks bool) []byte {
	var extras byte
	if withMarks {
		extras |= extraMarks
	}
	if frame.HasChecksum {
		extras |= extraChecksum
	}
	if len(frame.Commands) > 0 {
		extras |= extraCommands
	}
	if dst = c.AppendRow(dst, before, frame.Inputs, c.All(), extras != 0); extras == 0 {
		return dst
	}
	le := binary.LittleEndian
	dst = append(dst, extras)
	if withMarks {
		dst = le.AppendUint32(le.AppendUint32(dst, frame.Marks.Present), frame.Marks.Away)
	}
	if frame.HasChecksum {
		dst = le.AppendUint64(dst, frame.Checksum)
	}
	if len(frame.Commands) > 0 {
		dst = append(dst, byte(len(frame.Commands)))
	}
	for _, command := range frame.Commands {
		dst = append(le.AppendUint16(append(dst, command.Seat), uint16(len(command.Data))), command.Data...)
	}
	return dst
}

// ApplyFrame turns a frame into the next, which is coded at the front of data, and returns what follows it.
func (c Codec) ApplyFrame(frame *Frame, data []byte) ([]byte, error) {
	frame.Commands, frame.HasChecksum = nil, false
	rest, hasExtras, err := c.ApplyRow(frame.Inputs, data, c.All())
	if err != nil || !hasExtras {
		return rest, err
	}
	r := packet.Reader{Rest: rest}
	extras := r.Uint8()
	if extras >= extraUnknown {
		return nil, packet.Malformed("a frame has the unknown extras %#x", extras)
	}
	if extras&extraMarks != 0 {
		marks := core.Marks{Present: r.Uint32(), Away: r.Uint32()}
		if marks.Present&marks.Away != 0 || (marks.Present|marks.Away)&^c.All() != 0 {
			return nil, packet.Malformed("a frame of %d seats has the marks %#x and %#x", c.Seats, marks.Present, marks.Away)
		}
		frame.Marks = marks
	}
	if frame.HasChecksum = extras&extraChecksum != 0; frame.HasChecksum {
		frame.Checksum = r.Uint64()
	}
	if extras&extraCommands != 0 {
		for range r.Uint8() {
			seat, length := r.Uint8(), r.Uint16()
			if int(seat) >= c.Seats || length > core.MaxCommandBytes {
				return nil, packet.Malformed("a frame has a command of %d bytes from seat %d", length, seat)
			}
			frame.Commands = append(frame.Commands, core.Command{Seat: seat, Data: bytes.Clone(r.Bytes(int(length)))})
		}
	}
	return r.Rest, r.Err("a frame")
}

// Check reports a frame in which a seat that is not present has an input.
func (c Codec) Check(frame *Frame) error {
	for absent := c.All() &^ frame.Marks.Present; absent != 0; absent &= absent - 1 {
		seat := bits.TrailingZeros32(absent)
		for _, b := range frame.Inputs[seat*c.Size:][:c.Size] {
			if b != 0 {
				return packet.Malformed("a frame has an input for seat %d, which is not present", seat)
			}
		}
	}
	return nil
}
