package storage

import (
	"reflect"

	"github.com/retick/retick/core/wire"
)

// Shared is a stored struct that several tabs may change, such as a game's settings.
type Shared[T any] struct {
	store *Store
	key   string
	// base is the value as of the last Merge. It is encoded, so it shares no map with the value.
	base []byte
}

// Share loads the struct under a key into value, which keeps what it holds if there is none.
func Share[T any](s *Store, key string, value *T) *Shared[T] {
	*value = Load(s, key, *value)
	return &Shared[T]{s, key, encode(*value)}
}

// Merge stores the fields and map entries of value that have changed since the last call, and takes all others from
// the store. So a tab never writes what is stale over another's change.
func (s *Shared[T]) Merge(value *T) {
	// Read back, the value differs from its base only where it has changed. Both were encoded here.
	var base, mine, stored T
	_, _ = wire.Unmarshal(s.base, &base), wire.Unmarshal(encode(*value), &mine)
	if wire.Unmarshal(s.store.Bytes(s.key), &stored) != nil {
		stored = *value
	}
	changed := !reflect.DeepEqual(base, mine)
	merge(reflect.ValueOf(base), reflect.ValueOf(value).Elem(), reflect.ValueOf(stored))
	if s.base = encode(*value); changed {
		s.store.SetBytes(s.key, s.base)
	}
}

// merge gives mine whatever theirs has, except where mine differs from base.
func merge(base, mine, theirs reflect.Value) {
	same := func(a, b reflect.Value) bool {
		return a.IsValid() == b.IsValid() && (!a.IsValid() || reflect.DeepEqual(a.Interface(), b.Interface()))
	}
	switch {
	case mine.Kind() == reflect.Struct:
		for i := range mine.NumField() {
			if mine.Field(i).CanSet() {
				merge(base.Field(i), mine.Field(i), theirs.Field(i))
			}
		}
	case mine.Kind() == reflect.Map && !mine.IsNil():
		for _, key := range append(mine.MapKeys(), theirs.MapKeys()...) {
			if same(base.MapIndex(key), mine.MapIndex(key)) {
				mine.SetMapIndex(key, theirs.MapIndex(key))
			}
		}
	case same(base, mine), mine.Kind() == reflect.Slice && mine.Len()+base.Len() == 0:
		mine.Set(theirs)
	}
}
