package core

import (
	"encoding/binary"
	"fmt"
	"strconv"
)

// InputField is one number or bool of an input.
type InputField struct {
	// Name is the field's path, such as Steer or Aim.X.
	Name string `msgpack:"name"`
	// Size is 1, 2, 4 or 8 bytes.
	Size   int  `msgpack:"size"`
	Signed bool `msgpack:"signed,omitempty"`
	Bool   bool `msgpack:"bool,omitempty"`
}

// Format spells the field's value, which packed starts with.
func (f InputField) Format(packed []byte) string {
	var wide [8]byte
	copy(wide[:], packed[:f.Size])
	value, unused := binary.LittleEndian.Uint64(wide[:]), 64-8*f.Size
	switch {
	case f.Bool:
		return strconv.FormatBool(value&1 != 0)
	case f.Signed:
		return strconv.FormatInt(int64(value<<unused)>>unused, 10)
	default:
		return strconv.FormatUint(value, 10)
	}
}

// Parse reads what Format spells into the start of packed.
func (f InputField) Parse(packed []byte, text string) error {
	var value uint64
	highest := ^uint64(0) >> (64 - 8*f.Size)
	switch {
	case f.Bool:
		if text == "true" {
			value = 1
		} else if text != "false" {
			return fmt.Errorf("%s is %s, and must be true or false", f.Name, text)
		}
	case f.Signed:
		signed, err := strconv.ParseInt(text, 10, 8*f.Size)
		if err != nil {
			return fmt.Errorf("%s is %s, and must be a whole number from %d to %d", f.Name, text, ^int64(highest/2), highest/2)
		}
		value = uint64(signed)
	default:
		var err error
		if value, err = strconv.ParseUint(text, 10, 8*f.Size); err != nil {
			return fmt.Errorf("%s is %s, and must be a whole number from 0 to %d", f.Name, text, highest)
		}
	}
	copy(packed[:f.Size], binary.LittleEndian.AppendUint64(nil, value))
	return nil
}
