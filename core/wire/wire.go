// Package wire is the one way in which Retick reads and writes msgpack. The msgpack library trusts the lengths that
// its input declares, so that five bytes can make it allocate a gigabyte, and it has no limit on nesting. [Unmarshal]
// checks both before the library sees anything.
package wire

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// MaxDepth is how deep arrays and maps may nest.
const MaxDepth = 32

// Marshal encodes a value, always to the same bytes. Struct fields go by name, and zero ones are left out, so a
// field that is added later changes nothing until it is used.
func Marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := msgpack.NewEncoder(&out)
	encoder.SetSortMapKeys(true)
	encoder.SetOmitEmpty(true)
	encoder.UseCompactInts(true)
	err := encoder.Encode(value)
	return out.Bytes(), err
}

// Unmarshal decodes untrusted bytes, which must be exactly one value, into a zero value. A field that the target
// lacks is an error, which [UnknownField] recognises. It allocates at most one element for each byte.
func Unmarshal(data []byte, target any) (err error) {
	if err := Check(data); err != nil {
		return err
	}
	// The library panics on some mismatches of type, such as nil for an array of bytes.
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("msgpack: %v", value)
		}
	}()
	decoder := msgpack.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields(true)
	return decoder.Decode(target)
}

// UnknownField returns the quoted name of the field, if err is [Unmarshal]'s refusal of an unknown one.
func UnknownField(err error) (quotedName string, ok bool) {
	if err == nil {
		return "", false
	}
	// The library has no type for this error.
	return strings.CutPrefix(err.Error(), "msgpack: unknown field ")
}

var (
	errShort = errors.New("msgpack: a value is longer than the bytes that are left")
	errDeep  = fmt.Errorf("msgpack: nested more than %d deep", MaxDepth)
)

// Check reports whether data is exactly one msgpack value whose every length fits and whose nesting is bounded.
func Check(data []byte) error {
	rest, err := skip(data, 1, 0)
	if err == nil && len(rest) > 0 {
		return fmt.Errorf("msgpack: %d bytes follow the value", len(rest))
	}
	return err
}

// skip reads past count values.
func skip(data []byte, count uint64, depth int) ([]byte, error) {
	if depth > MaxDepth {
		return nil, errDeep
	}
	for ; count > 0; count-- {
		if count > uint64(len(data)) {
			return nil, errShort
		}
		form, ok := formOf(data[0])
		if !ok {
			return nil, fmt.Errorf("msgpack: unsupported code %#x", data[0])
		}
		if len(data) <= form.lengthBytes {
			return nil, errShort
		}
		length := form.length
		for _, b := range data[1 : 1+form.lengthBytes] {
			length = length<<8 | uint64(b)
		}
		data = data[1+form.lengthBytes:]
		if form.valuesEach > 0 {
			var err error
			if data, err = skip(data, length*form.valuesEach, depth+1); err != nil {
				return nil, err
			}
			continue
		}
		if length += form.extra; length > uint64(len(data)) {
			return nil, errShort
		}
		data = data[length:]
	}
	return data, nil
}

// form is what follows a code: a length, in the code or in lengthBytes after it, and then that many bytes (and
// extra), or that many times valuesEach values.
type form struct {
	lengthBytes               int
	length, extra, valuesEach uint64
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
