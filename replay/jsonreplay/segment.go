package jsonreplay

import (
	"encoding/binary"
	"fmt"
	"strconv"

	"github.com/retick/retick/core"
)

// segment is a stretch of ticks in which a seat's mark and input stay the same.
type segment struct {
	ticks core.Tick
	mark  core.Mark
	input core.PackedInput
}

// pack appends a segment that has any ticks, in about a tenth of the bytes of its JSON.
func (s *segment) pack(packed []byte, layout *core.InputLayout) []byte {
	if s.ticks == 0 {
		return packed
	}
	packed = append(binary.AppendUvarint(packed, uint64(s.ticks)), byte(s.mark))
	if s.mark == core.Present {
		packed = append(packed, s.input[:layout.Size]...)
	}
	return packed
}

// unpack reads what pack appended, and returns the rest.
func (s *segment) unpack(packed []byte, layout *core.InputLayout) []byte {
	ticks, size := binary.Uvarint(packed)
	s.ticks, s.mark, packed = core.Tick(ticks), core.Mark(packed[size]), packed[size+1:]
	if s.mark == core.Present {
		packed = packed[copy(s.input[:layout.Size], packed):]
	}
	return packed
}

func (s *segment) appendJSON(line []byte, layout *core.InputLayout) []byte {
	line = strconv.AppendInt(append(line, `{"ticks": `...), int64(s.ticks), 10)
	if s.mark != core.Present {
		return fmt.Appendf(line, `, "mark": "%s"}`, s.mark)
	}
	line = append(line, `, "input": {`...)
	packed := s.input[:]
	for i, field := range layout.Fields {
		if i > 0 {
			line = append(line, ", "...)
		}
		line = append(append(append(append(line, '"'), field.Name...), `": `...), field.Format(packed)...)
		packed = packed[field.Size:]
	}
	return append(line, "}}"...)
}
