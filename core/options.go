package core

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/retick/retick/core/internal/schema"
)

// An Option tells [NewGame] something about the state that its type does not say. Most games need none.
type Option struct {
	apply func(*schema.Options) error
}

// Holds lists, by a value of each, types that interfaces in the state hold. There is no need to list numbers, bools,
// strings, the types that the state's own fields name, or pointers to any of those. A state that holds some other
// type is an error that prints the lines to add.
//
// Snapshots number the types in order, so once replays must last, add new ones at the end of the last list.
func Holds(samples ...any) Option {
	return Option{func(options *schema.Options) error {
		for _, sample := range samples {
			if sample == nil {
				return errors.New("core.Holds was given nil, which has no type; write new(T) or T{}")
			}
			options.Held = append(options.Held, reflect.TypeOf(sample))
		}
		return nil
	}}
}

// LeaveOut is the tag `retick:"-"` for structs that you cannot edit. Each field is named as package.Type.field, such
// as "box2d.B2World.M_profile". It is in no snapshot or checksum, and is zero after every load.
func LeaveOut(fields ...string) Option {
	return Option{func(options *schema.Options) error {
		options.LeftOut = append(options.LeftOut, fields...)
		return nil
	}}
}

// SavedBy gives a type its own save and load, for wherever the state holds one. The methods of
// [encoding.BinaryAppender] and [encoding.BinaryUnmarshaler] fit.
//
// save appends bytes that are the same on every build. load fills a zero T from them, and must copy what it keeps. Its
// bytes may come from anyone. A copy of the state runs both.
func SavedBy[T any](save func(value *T, dst []byte) ([]byte, error), load func(value *T, data []byte) error) Option {
	return Option{func(options *schema.Options) error {
		typ := reflect.TypeFor[T]()
		if save == nil || load == nil || typ.Kind() == reflect.Pointer {
			return fmt.Errorf("core.SavedBy for %s needs a save and a load, of a type that is no pointer", typ)
		}
		options.Hooks[typ] = schema.Hook{
			Save: func(value unsafe.Pointer, dst []byte) ([]byte, error) { return save((*T)(value), dst) },
			Load: func(value unsafe.Pointer, data []byte) error { return load((*T)(value), data) },
		}
		return nil
	}}
}

// Constant lists the package's tables and funcs that the state refers to. Each is a pointer, a slice, a map or a func.
// What they lead to never changes, so a copy or a restored state refers to the very same memory. The setup and the
// loaded data are constant without being listed.
//
// Snapshots number the constants in order, so once replays must last, add new ones at the end of the last list.
func Constant(values ...any) Option {
	return Option{func(options *schema.Options) error {
		for _, value := range values {
			switch v := reflect.ValueOf(value); v.Kind() {
			case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Func:
				options.Constants = append(options.Constants, value)
			default:
				return fmt.Errorf("core.Constant was given a copy of a %T; give a pointer to the variable", value)
			}
		}
		return nil
	}}
}

func stateOptions(data reflect.Type, options []Option) (schema.Options, error) {
	state := schema.Options{Root: "State", Data: data, Hooks: map[reflect.Type]schema.Hook{}}
	for _, option := range options {
		if option.apply == nil {
			continue
		}
		if err := option.apply(&state); err != nil {
			return state, err
		}
	}
	return state, nil
}
