package core

import (
	"encoding"
	"fmt"
	"reflect"

	"github.com/retick/retick/core/wire"
)

// checkSetupType refuses a setup that would not reach every player whole. A setup travels in msgpack, by the names
// of its fields.
func checkSetupType(typ reflect.Type, path string, seen map[reflect.Type]bool) error {
	if seen[typ] || typ.Implements(reflect.TypeFor[encoding.BinaryMarshaler]()) ||
		typ.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		return nil
	}
	seen[typ] = true
	switch typ.Kind() {
	case reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		return fmt.Errorf("%s has type %s, which cannot be sent; use plain data", path, typ)
	case reflect.Array, reflect.Slice, reflect.Map, reflect.Pointer:
		return checkSetupType(typ.Elem(), path+"[]", seen)
	case reflect.Struct:
		for i := range typ.NumField() {
			field := typ.Field(i)
			embedded := field.Anonymous && field.Type.Kind() == reflect.Struct
			if !field.IsExported() && !embedded {
				return fmt.Errorf("%s.%s is not exported, so it would not be sent; export it", path, field.Name)
			}
			if err := checkSetupType(field.Type, path+"."+field.Name, seen); err != nil {
				return err
			}
		}
	}
	return nil
}

func decodeSetup(encoded []byte, setup any) error {
	if len(encoded) == 0 {
		return nil
	}
	err := wire.Unmarshal(encoded, setup)
	if field, unknown := wire.UnknownField(err); unknown {
		return fmt.Errorf("%w: the setup has the unknown field %s", ErrNeedsNewerVersion, field)
	}
	if err != nil {
		return fmt.Errorf("the setup is malformed: %w", err)
	}
	return nil
}
