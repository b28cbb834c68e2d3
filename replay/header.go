package replay

import (
	"fmt"
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
)

// Header is what a replay says before its frames.
type Header struct {
	Spec core.Spec `msgpack:"spec"`
	// Input lets a tool read the frames without the game.
	Input []core.InputField `msgpack:"input"`
	// Start is the checksum at tick 0.
	Start uint64 `msgpack:"start"`
}

func (h *Header) inputSize() int {
	size := 0
	for _, field := range h.Input {
		size += field.Size
	}
	return size
}

func (h *Header) shape() frameShape {
	return frameShape{seats: h.Spec.Seats, inputSize: h.inputSize()}
}

func parseHeader(payload []byte) (Header, error) {
	var header Header
	encoded, err := new(blobReader).read(payload, maxHeaderBytes)
	if err == nil {
		err = wire.UnmarshalFew(encoded, &header, maxHeaderValues)
	}
	if field, unknown := wire.UnknownField(err); unknown {
		return header, fmt.Errorf("%w: the header has the unknown field %s", core.ErrNeedsNewerVersion, field)
	}
	if err == nil {
		err = header.Spec.Check()
	}
	if err != nil {
		return header, damaged("the header is malformed: %v", err)
	}
	oddSize := func(field core.InputField) bool { return !slices.Contains([]int{1, 2, 4, 8}, field.Size) }
	if slices.ContainsFunc(header.Input, oddSize) || header.inputSize() > core.MaxInputBytes {
		return header, damaged("the header describes an impossible input")
	}
	return header, nil
}

// maxHeaderValues is several times the msgpack values in a header with every seat, asset and input field.
const maxHeaderValues = 4096

// StartMatch returns the replay's match at tick 0, or says why these rules cannot rerun it.
func (h *Header) StartMatch(rules *core.Rules) (*core.Match, error) {
	match, err := rules.Start(h.Spec)
	if err != nil {
		return nil, err
	}
	if !slices.EqualFunc(h.Input, match.InputLayout().Fields, sameButName) {
		return nil, fmt.Errorf("its input has other fields than revision %d has in this build", h.Spec.Revision)
	}
	return match, nil
}

func sameButName(a, b core.InputField) bool {
	a.Name = b.Name
	return a == b
}
