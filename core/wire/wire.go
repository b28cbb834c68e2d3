package wire

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
)

// Marshal encodes a value. Struct fields go by name, and zero ones are left out, so a field that is added later
// changes nothing until it is used. An array is left out only if its type has an IsZero method that says so.
// Equal values give the same bytes, unless they hold maps: see [SortMaps].
func Marshal(value any) (_ []byte, err error) {
	defer catchPanic(&err)
	var out bytes.Buffer
	encoder := msgpack.NewEncoder(&out)
	encoder.SetSortMapKeys(true)
	encoder.SetOmitEmpty(true)
	encoder.UseCompactInts(true)
	err = encoder.Encode(value)
	return out.Bytes(), err
}

// Unmarshal decodes untrusted bytes, which must be exactly one value, into a zero value. A field that the target
// lacks is an error, which [UnknownField] recognises, and so is an integer that its field cannot hold. It allocates
// at most one element for each byte.
func Unmarshal(data []byte, target any) error {
	return UnmarshalFew(data, target, len(data))
}

// UnmarshalFew is [Unmarshal] for data that is large only by its strings and bytes. It refuses more than maxValues
// values, each of which could become a struct.
func UnmarshalFew(data []byte, target any, maxValues int) (err error) {
	g := guard{valuesLeft: uint64(maxValues)}
	rest, err := g.skip(data, 1, 0)
	if err != nil {
		return err
	}
	if len(rest) > 0 {
		return fmt.Errorf("msgpack: %d bytes follow the value", len(rest))
	}
	defer catchPanic(&err)
	decoder := msgpack.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields(true)
	if err := decoder.Decode(target); err != nil {
		return err
	}
	_, err = checkRanges(data, reflect.TypeOf(target), "the value")
	return err
}

// UnknownField returns the quoted name of the field, if err is [Unmarshal]'s refusal of an unknown one.
func UnknownField(err error) (quotedName string, ok bool) {
	if err == nil {
		return "", false
	}
	// The library has no type for this error.
	return strings.CutPrefix(err.Error(), "msgpack: unknown field ")
}

// catchPanic is needed because the library panics on some types and mismatches, such as nil for an array of bytes.
func catchPanic(err *error) {
	if value := recover(); value != nil {
		*err = fmt.Errorf("msgpack: %v", value)
	}
}
