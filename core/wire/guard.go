package wire

import (
	"errors"
	"fmt"

	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// MaxDepth is how deep arrays and maps may nest.
const MaxDepth = 32

var (
	errShort = errors.New("msgpack: a value is longer than the bytes that are left")
	errMany  = errors.New("msgpack: too many values")
	errDeep  = fmt.Errorf("msgpack: nested more than %d deep", MaxDepth)
)

// guard walks msgpack without decoding it.
type guard struct {
	valuesLeft uint64
	sorts      bool
}

// skip reads past count values.
func (g *guard) skip(data []byte, count uint64, depth int) ([]byte, error) {
	if depth > MaxDepth {
		return nil, errDeep
	}
	if count > uint64(len(data)) {
		return nil, errShort
	}
	if count > g.valuesLeft {
		return nil, errMany
	}
	g.valuesLeft -= count
	for range count {
		form, rest, err := readForm(data)
		switch {
		case err != nil:
		case g.sorts && form.valuesEach == 2:
			data, err = g.sortEntries(rest, form.length, depth+1)
		case form.valuesEach > 0:
			data, err = g.skip(rest, form.length*form.valuesEach, depth+1)
		case form.length+form.extra > uint64(len(rest)):
			err = errShort
		default:
			data = rest[form.length+form.extra:]
		}
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}

// form is what follows a code: a length, in the code or in lengthBytes after it, and then that many bytes (and
// extra), or that many times valuesEach values.
type form struct {
	lengthBytes               int
	length, extra, valuesEach uint64
}

// readForm reads a value's code and length.
func readForm(data []byte) (_ form, rest []byte, _ error) {
	if len(data) == 0 {
		return form{}, nil, errShort
	}
	f, ok := formOf(data[0])
	if !ok {
		return f, nil, fmt.Errorf("msgpack: unsupported code %#x", data[0])
	}
	if len(data) <= f.lengthBytes {
		return f, nil, errShort
	}
	for _, b := range data[1 : 1+f.lengthBytes] {
		f.length = f.length<<8 | uint64(b)
	}
	return f, data[1+f.lengthBytes:], nil
}

func formOf(code byte) (form, bool) {
	switch {
	case msgpcode.IsFixedNum(code), code == msgpcode.Nil, code == msgpcode.False, code == msgpcode.True:
		return form{}, true
	case msgpcode.IsFixedMap(code):
		return form{length: uint64(code & msgpcode.FixedMapMask), valuesEach: 2}, true
	case msgpcode.IsFixedArray(code):
		return form{length: uint64(code & msgpcode.FixedArrayMask), valuesEach: 1}, true
	case msgpcode.IsFixedString(code):
		return form{length: uint64(code & msgpcode.FixedStrMask)}, true
	case code >= msgpcode.Bin8 && code <= msgpcode.Bin32:
		return form{lengthBytes: 1 << (code - msgpcode.Bin8)}, true
	case code >= msgpcode.Ext8 && code <= msgpcode.Ext32:
		return form{lengthBytes: 1 << (code - msgpcode.Ext8), extra: 1}, true
	case code == msgpcode.Float, code == msgpcode.Double:
		return form{length: 4 << (code - msgpcode.Float)}, true
	case code >= msgpcode.Uint8 && code <= msgpcode.Int64:
		return form{length: 1 << ((code - msgpcode.Uint8) % 4)}, true
	case msgpcode.IsFixedExt(code):
		return form{length: 1 << (code - msgpcode.FixExt1), extra: 1}, true
	case code >= msgpcode.Str8 && code <= msgpcode.Str32:
		return form{lengthBytes: 1 << (code - msgpcode.Str8)}, true
	case code == msgpcode.Array16, code == msgpcode.Array32:
		return form{lengthBytes: 2 << (code - msgpcode.Array16), valuesEach: 1}, true
	case code == msgpcode.Map16, code == msgpcode.Map32:
		return form{lengthBytes: 2 << (code - msgpcode.Map16), valuesEach: 2}, true
	}
	return form{}, false
}
