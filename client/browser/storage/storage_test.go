package storage_test

import (
	"fmt"
	"testing"

	"github.com/retick/retick/client/browser/storage"
)

// shelf is a backend with room for texts of a certain size.
type shelf struct {
	texts map[string]string
	room  int
}

func (s *shelf) Get(key string) (string, bool) {
	text, found := s.texts[key]
	return text, found
}

func (s *shelf) Set(key, text string) bool {
	if len(text) <= s.room {
		s.texts[key] = text
	}
	return len(text) <= s.room
}

func (s *shelf) Remove(key string) { delete(s.texts, key) }

func Example() {
	var store storage.Store
	storage.Save(&store, "laps", 5)
	fmt.Println(storage.Load(&store, "laps", 3), storage.Load(&store, "name", "Driver"))
	// Output: 5 Driver
}

func TestValuesOutliveTheStore(t *testing.T) {
	backend := &shelf{texts: map[string]string{}, room: 100}
	storage.Save(&storage.Store{Backend: backend}, "name", "Zoë 🏁")
	if got := storage.Load(&storage.Store{Backend: backend}, "name", ""); got != "Zoë 🏁" {
		t.Errorf("loaded %q", got)
	}
}

func TestAFullBackendLosesNothingWhileThePageLasts(t *testing.T) {
	store := &storage.Store{Backend: &shelf{texts: map[string]string{}, room: 8}}
	for _, name := range []string{"a", "too long for the shelf", "b"} {
		storage.Save(store, "name", name)
		if got := storage.Load(store, "name", ""); got != name {
			t.Errorf("saved %q and loaded %q", name, got)
		}
	}
	store.Remove("name")
	if got := store.Bytes("name"); got != nil {
		t.Errorf("%q is left after Remove", got)
	}
}

func TestDamagedValuesGiveTheFallback(t *testing.T) {
	for _, text := range []string{"", "not base64!", "3QQAAAA=", "oWE="} {
		store := &storage.Store{Backend: &shelf{texts: map[string]string{"laps": text}}}
		if got := storage.Load(store, "laps", 3); got != 3 {
			t.Errorf("%q loaded as %d", text, got)
		}
	}
}
