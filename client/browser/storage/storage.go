// Package storage keeps small values in a browser, and carries on in memory when the browser
// blocks its storage or has no room left.
package storage

import (
	"encoding/base64"

	"github.com/retick/retick/core/wire"
)

// Backend holds text by key, as a browser's localStorage does.
type Backend interface {
	Get(key string) (text string, found bool)
	// Set reports whether the text was kept.
	Set(key, text string) bool
	Remove(key string)
}

// Store holds values by key. The zero value keeps them in memory alone.
type Store struct {
	Backend Backend
	// unsaved holds what the backend would not take.
	unsaved map[string][]byte
}

// Bytes returns what was last kept under a key, or nil.
func (s *Store) Bytes(key string) []byte {
	if data, found := s.unsaved[key]; found || s.Backend == nil {
		return data
	}
	text, _ := s.Backend.Get(key)
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil || len(data) == 0 {
		return nil
	}
	return data
}

// SetBytes keeps data under a key.
func (s *Store) SetBytes(key string, data []byte) {
	if s.Backend != nil && s.Backend.Set(key, base64.StdEncoding.EncodeToString(data)) {
		delete(s.unsaved, key)
		return
	}
	if s.unsaved == nil {
		s.unsaved = map[string][]byte{}
	}
	s.unsaved[key] = data
}

// Lasts reports whether the backend holds what was last kept under a key, and not just this store's memory.
func (s *Store) Lasts(key string) bool {
	_, unsaved := s.unsaved[key]
	return !unsaved && s.Bytes(key) != nil
}

// Remove forgets a key.
func (s *Store) Remove(key string) {
	delete(s.unsaved, key)
	if s.Backend != nil {
		s.Backend.Remove(key)
	}
}

// Load returns the value saved under a key, or fallback if it is missing or damaged.
func Load[T any](s *Store, key string, fallback T) T {
	var value T
	if data := s.Bytes(key); data == nil || wire.Unmarshal(data, &value) != nil {
		return fallback
	}
	return value
}

// Save keeps a value under a key. It panics if msgpack cannot encode the value's type.
func Save[T any](s *Store, key string, value T) { s.SetBytes(key, encode(value)) }

func encode[T any](value T) []byte {
	data, err := wire.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
