package core

import (
	"bytes"
	"cmp"
	"encoding"
	"fmt"
	"reflect"

	"github.com/retick/retick/core/wire"
)

// checkSetupType refuses a setup that would not reach every player whole. A setup travels in msgpack, by the names
// of its fields.
func checkSetupType(typ reflect.Type, path string, seen map[reflect.Type]bool) error {
	if seen[typ] || encodesItself(typ) {
		return nil
	}
	seen[typ] = true
	switch typ.Kind() {
	case reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Uintptr, reflect.Complex64, reflect.Complex128:
		return fmt.Errorf("%s has type %s, which cannot be sent; use plain data", path, typ)
	case reflect.Map:
		return cmp.Or(checkSetupType(typ.Key(), "a key of "+path, seen), checkSetupType(typ.Elem(), path+"[]", seen))
	case reflect.Array, reflect.Slice, reflect.Pointer:
		return checkSetupType(typ.Elem(), path+"[]", seen)
	case reflect.Struct:
		for i := range typ.NumField() {
			field := typ.Field(i)
			embedded := field.Anonymous && field.Type.Kind() == reflect.Struct
			if field.Name == "_" && field.Type.Size() == 0 {
				continue
			}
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

func encodesItself(typ reflect.Type) bool {
	return typ.Implements(reflect.TypeFor[encoding.BinaryMarshaler]()) || typ.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

// encodeSetup gives the same bytes for equal setups, and refuses one that would not come back as it went.
func (r *Rules) encodeSetup(setup any) ([]byte, error) {
	encoded, err := wire.Marshal(setup)
	if err == nil && r.setupHasMap {
		err = wire.SortMaps(encoded)
	}
	if err != nil {
		return nil, err
	}
	// One that does not decode at all is refused by Start, as it would be if it came from anyone else.
	back := r.newSetup()
	if reflect.TypeOf(setup) == reflect.TypeOf(back) && r.decodeSetup(Spec{Setup: encoded}, back) == nil {
		if path := firstLoss(reflect.ValueOf(setup), reflect.ValueOf(back), "Setup"); path != "" {
			return nil, fmt.Errorf("%s would not reach the players as it is; use an exported field of plain data, "+
				"with a name of its own", path)
		}
	}
	return encoded, nil
}

// firstLoss returns the path of the first part of a value that differs after a round trip, or nothing.
func firstLoss(sent, got reflect.Value, path string) (lost string) {
	switch kind := sent.Kind(); {
	case !got.IsValid(), kind == reflect.Pointer && sent.IsNil() != got.IsNil():
		return path
	case kind == reflect.Pointer && sent.IsNil():
	case sent.CanInterface() && encodesItself(sent.Type()):
		// Such a type may keep more than it sends, as a time keeps its zone.
		a, _ := wire.Marshal(sent.Interface())
		b, _ := wire.Marshal(got.Interface())
		if !bytes.Equal(a, b) {
			return path
		}
	case kind == reflect.Pointer:
		return firstLoss(sent.Elem(), got.Elem(), path)
	case kind == reflect.Struct:
		for i := 0; i < sent.NumField() && lost == ""; i++ {
			lost = firstLoss(sent.Field(i), got.Field(i), path+"."+sent.Type().Field(i).Name)
		}
	case kind == reflect.Array, kind == reflect.Slice, kind == reflect.Map:
		return firstLostElement(sent, got, path)
	case !sent.Equal(got):
		return path
	}
	return lost
}

func firstLostElement(sent, got reflect.Value, path string) string {
	if sent.Len() != got.Len() {
		return path
	}
	for key, element := range sent.Seq2() {
		var other reflect.Value
		if sent.Kind() == reflect.Map {
			other = got.MapIndex(key)
		} else {
			other = got.Index(int(key.Int()))
		}
		if lost := firstLoss(element, other, path+"[]"); lost != "" {
			return lost
		}
	}
	return ""
}

func (r *Rules) decodeSetup(spec Spec, setup any) error {
	if len(spec.Setup) == 0 {
		return nil
	}
	err := wire.Unmarshal(spec.Setup, setup)
	if _, unknown := wire.UnknownField(err); unknown {
		reflect.ValueOf(setup).Elem().SetZero()
		var renamed []byte
		if renamed, err = withPresentNames(spec.Setup, reflect.TypeOf(setup)); err == nil {
			err = wire.Unmarshal(renamed, setup)
		}
	}
	switch field, unknown := wire.UnknownField(err); {
	case unknown && spec.Revision != 0 && spec.Revision < r.Revision:
		return fmt.Errorf(`the setup has the field %s, which the game has renamed or removed without a tag retick:"was=NAME"`, field)
	case unknown:
		return fmt.Errorf("%w: the setup has the unknown field %s", ErrNeedsNewerVersion, field)
	case err != nil:
		return fmt.Errorf("the setup is malformed: %w", err)
	}
	return nil
}
