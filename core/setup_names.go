package core

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// withPresentNames rewrites a value of an older setup by the type's `was` tags. The bytes must have passed the guard of
// wire.Unmarshal. Whatever does not fit the type is left as it is, for that to refuse.
func withPresentNames(encoded []byte, typ reflect.Type) ([]byte, error) {
	for typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	code, kind := encoded[0], typ.Kind()
	isMap := msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32
	isList := msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32
	switch {
	case isMap && (kind == reflect.Struct || kind == reflect.Map):
		return entriesWithPresentNames(encoded, typ)
	case isList && (kind == reflect.Array || kind == reflect.Slice):
		var elements []msgpack.RawMessage
		decoder := msgpack.NewDecoder(bytes.NewReader(encoded))
		count, err := decoder.DecodeArrayLen()
		for ; count > 0 && err == nil; count-- {
			var element []byte
			if element, err = decoder.DecodeRaw(); err == nil {
				element, err = withPresentNames(element, typ.Elem())
			}
			elements = append(elements, element)
		}
		if err != nil || elements == nil {
			return encoded, err
		}
		return msgpack.Marshal(elements)
	}
	return encoded, nil
}

func entriesWithPresentNames(encoded []byte, typ reflect.Type) ([]byte, error) {
	decoder := msgpack.NewDecoder(bytes.NewReader(encoded))
	count, err := decoder.DecodeMapLen()
	if err != nil {
		return nil, err
	}
	var entries [][]byte
	for range count {
		key, keyErr := decoder.DecodeRaw()
		value, err := decoder.DecodeRaw()
		if err = cmp.Or(keyErr, err); err != nil {
			return nil, err
		}
		var name string
		if typ.Kind() == reflect.Map {
			value, err = withPresentNames(value, typ.Elem())
		} else if msgpack.Unmarshal(key, &name) == nil {
			if field, known := setupField(typ, name); field.Name == "_" {
				continue
			} else if known {
				key, _ = msgpack.Marshal(sentName(field)) // A string always encodes.
				value, err = withPresentNames(value, field.Type)
			}
		}
		if err != nil {
			return nil, err
		}
		entries = append(entries, key, value)
	}
	var head bytes.Buffer
	err = msgpack.NewEncoder(&head).EncodeMapLen(len(entries) / 2)
	return append(head.Bytes(), bytes.Join(entries, nil)...), err
}

// setupField finds the field that has a name, or else the one that had it.
func setupField(typ reflect.Type, name string) (reflect.StructField, bool) {
	fields := sentFields(typ)
	i := slices.IndexFunc(fields, func(field reflect.StructField) bool { return field.IsExported() && sentName(field) == name })
	if i < 0 {
		i = slices.IndexFunc(fields, func(field reflect.StructField) bool {
			return slices.Contains(strings.Split(strings.ReplaceAll(field.Tag.Get("retick"), " ", ""), ","), "was="+name)
		})
	}
	if i < 0 {
		return reflect.StructField{}, false
	}
	return fields[i], true
}

// sentFields has the fields of embedded structs after the struct's own. reflect.VisibleFields would hide all that are named _.
func sentFields(typ reflect.Type) []reflect.StructField {
	fields := slices.Collect(typ.Fields())
	for field := range typ.Fields() {
		if field.Anonymous && field.Type.Kind() == reflect.Struct {
			fields = append(fields, sentFields(field.Type)...)
		}
	}
	return fields
}

func sentName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("msgpack"), ",")
	return cmp.Or(name, field.Name)
}
