package wire

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"strings"
	"sync"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// checkRanges reads past a value that has been decoded into typ, and refuses an integer that did not fit: the library
// keeps its low bits and says nothing. The name is that of the innermost field.
func checkRanges(data []byte, typ reflect.Type, name string) ([]byte, error) {
	for typ != nil && typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	form, rest, err := readForm(data)
	if err != nil {
		return nil, err
	}
	target := targetOf(typ)
	switch {
	case form.valuesEach == 0:
		return rest[form.length+form.extra:], target.checkInteger(data[0], rest[:form.length], name)
	case form.valuesEach == 1 && target.fields != nil:
		return nil, fmt.Errorf("msgpack: %s is an array, and must be a map of fields by name", name)
	}
	for i := uint64(0); i < form.length && err == nil; i++ {
		element, elementName := target.element, name
		if form.valuesEach == 2 {
			key := rest
			if rest, err = checkRanges(key, target.key, name); err != nil {
				break
			}
			if target.fields != nil {
				keyForm, text, _ := readForm(key)
				field := target.fields[string(text[:keyForm.length])]
				element, elementName = field.Type, field.Name
			}
		}
		rest, err = checkRanges(rest, element, elementName)
	}
	return rest, err
}

// target is what a type asks of the integers in its value. The zero target asks nothing.
type target struct {
	// least and most are the range of an integer type. Any other has no most.
	least int64
	most  uint64

	key, element reflect.Type
	// fields are a struct's, under the names that they travel by.
	fields map[string]reflect.StructField
}

var (
	targets   sync.Map // from reflect.Type to *target
	anyTarget target
)

func targetOf(typ reflect.Type) *target {
	if typ == nil {
		return &anyTarget
	}
	if known, ok := targets.Load(typ); ok {
		return known.(*target)
	}
	t := new(target)
	switch kind, pointer := typ.Kind(), reflect.PointerTo(typ); {
	case pointer.Implements(reflect.TypeFor[msgpack.CustomDecoder]()), pointer.Implements(reflect.TypeFor[msgpack.Unmarshaler]()):
	case kind >= reflect.Int && kind <= reflect.Int64:
		t.least, t.most = math.MinInt64>>(64-typ.Bits()), math.MaxInt64>>(64-typ.Bits())
	case kind >= reflect.Uint && kind <= reflect.Uint64:
		t.most = math.MaxUint64 >> (64 - typ.Bits())
	case kind == reflect.Array, kind == reflect.Slice:
		t.element = typ.Elem()
	case kind == reflect.Map:
		t.key, t.element = typ.Key(), typ.Elem()
	case kind == reflect.Struct:
		t.fields = map[string]reflect.StructField{}
		for _, field := range reflect.VisibleFields(typ) {
			tag, _, _ := strings.Cut(field.Tag.Get("msgpack"), ",")
			field.Name = cmp.Or(tag, field.Name)
			if rival, taken := t.fields[field.Name]; !taken || len(field.Index) < len(rival.Index) {
				t.fields[field.Name] = field
			}
		}
	}
	targets.Store(typ, t)
	return t
}

// checkInteger takes a value as its code and the bytes that follow, and passes any that is not an integer.
func (t *target) checkInteger(code byte, body []byte, name string) error {
	fixed := msgpcode.IsFixedNum(code)
	if t.most == 0 || !fixed && (code < msgpcode.Uint8 || code > msgpcode.Int64) {
		return nil
	}
	if fixed {
		body = []byte{code}
	}
	negative := (fixed || code >= msgpcode.Int8) && int8(body[0]) < 0
	value := uint64(0)
	if negative {
		value = math.MaxUint64
	}
	for _, b := range body {
		value = value<<8 | uint64(b)
	}
	const format = "msgpack: %s is %d, and must be from %d to %d"
	switch {
	case negative && int64(value) < t.least:
		return fmt.Errorf(format, name, int64(value), t.least, t.most)
	case !negative && value > t.most:
		return fmt.Errorf(format, name, value, t.least, t.most)
	}
	return nil
}
