package core

import (
	"fmt"
	"reflect"

	"github.com/retick/retick/core/internal/schema"
)

// InputLayout describes a packed input: its fields in order, little-endian, with no padding.
type InputLayout struct {
	// Size is the number of bytes for one seat.
	Size   int
	Fields []InputField
	// PressMask has Size bytes, with the bits set that the game tagged as presses.
	PressMask []byte
	Deltas    []DeltaField

	schema *schema.Schema
}

func newInputLayout(input reflect.Type, revision, newest int) (*InputLayout, error) {
	derived, err := schema.Derive(input, schema.Options{Root: "Input", Revision: revision, Newest: newest, Input: true})
	if err != nil {
		return nil, err
	}
	layout := &InputLayout{Size: derived.PackedSize(), schema: derived}
	if layout.Size > MaxInputBytes {
		return nil, fmt.Errorf("Input: it packs to %d bytes, and the limit is %d; send the rest as commands",
			layout.Size, MaxInputBytes)
	}
	for _, leaf := range derived.Leaves() {
		if leaf.Delta {
			if leaf.Bool || leaf.Press != 0 {
				return nil, fmt.Errorf("Input.%s: only a number can be a delta, and it cannot be a press too", leaf.Path)
			}
			layout.Deltas = append(layout.Deltas, DeltaField{Offset: len(layout.PressMask), Size: leaf.Size, Signed: leaf.Signed})
		}
		layout.Fields = append(layout.Fields, InputField{Name: leaf.Path, Size: leaf.Size, Signed: leaf.Signed, Bool: leaf.Bool})
		for i := range leaf.Size {
			layout.PressMask = append(layout.PressMask, byte(leaf.Press>>(8*i)))
		}
	}
	return layout, nil
}
