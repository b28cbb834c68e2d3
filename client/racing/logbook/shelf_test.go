package logbook

import (
	"errors"
	"maps"
	"testing"
	"testing/synctest"
)

// browser is a localStorage that can fill up, and an archive with room for so many replays.
type browser struct {
	items   map[string]string
	replays map[ReplayID][]byte
	room    int
	// full refuses every item, and locked every removal of replays.
	full, locked bool
}

type localStorage struct{ *browser }

func (s localStorage) Get(key string) (string, bool) {
	text, found := s.items[key]
	return text, found
}

func (s localStorage) Set(key, text string) bool {
	if !s.full {
		s.items[key] = text
	}
	return !s.full
}

func (s localStorage) Remove(key string) { delete(s.items, key) }

func (b *browser) Get([]ReplayID) (map[ReplayID][]byte, error) { return maps.Clone(b.replays), nil }

func (b *browser) Add(files map[ReplayID][]byte) error {
	if len(b.replays)+len(files) > b.room {
		return errors.New("no room")
	}
	maps.Copy(b.replays, files)
	return nil
}

func (b *browser) Remove(ids []ReplayID) error {
	if b.locked {
		return errors.New("locked")
	}
	for _, id := range ids {
		delete(b.replays, id)
	}
	return nil
}

func (b *browser) tab() *Shelf {
	s := NewShelf(localStorage{b}, b)
	s.Refresh()
	return s
}

func archive(s *Shelf) {
	for range 3 {
		s.Advance()
		synctest.Wait()
	}
}

// importSeason imports a career of one season. Its replays differ with their size.
func importSeason(s *Shelf, replayBytes int) map[ReplayID][]byte {
	made, files := madeUp(terms(), 1, replayBytes)
	b, replays, err := Import(made.File(files))
	s.Replace(must(b, err), replays)
	archive(s)
	return replays
}

// stocked returns a browser whose archive is full with one career.
func stocked() (*browser, *Shelf) {
	b := &browser{items: map[string]string{}, replays: map[ReplayID][]byte{}, room: 10}
	s := b.tab()
	importSeason(s, 8)
	return b, s
}

func (b *browser) holdsOnly(t *testing.T, s *Shelf, want map[ReplayID][]byte) {
	t.Helper()
	if s.Unsaved() != nil || s.Saving() || !maps.EqualFunc(b.replays, want, func(_, _ []byte) bool { return true }) {
		t.Errorf("the archive has %d replays, which are not the career's %d: %v", len(b.replays), len(want), s.Unsaved())
	}
}

func TestAReplacedCareerMakesRoomForTheNext(t *testing.T) {
	for name, hinder := range map[string]func(*browser){
		"a full archive":      func(*browser) {},
		"a full localStorage": func(b *browser) { b.full = true },
		"a locked archive":    func(b *browser) { b.locked = true },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b, s := stocked()
				hinder(b)
				replays := importSeason(s, 9)
				if stored := must(b.tab().Exporter()(func(string, float64) error { return nil })); b.full && stored.Missing > 0 {
					t.Error("the career that is still stored has lost its replays")
				}
				b.full, b.locked = false, false
				s.Keep(signed(s.Book))
				archive(s)
				b.holdsOnly(t, s, replays)
			})
		})
	}
}

func TestACareerThatComesBackKeepsItsReplays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, s := stocked()
		first, replays := s.Book, maps.Clone(b.replays)
		b.locked = true
		importSeason(s, 9)
		b.locked = false
		s.Replace(first, nil)
		archive(s)
		b.holdsOnly(t, s, replays)
	})
}

func TestATabKeepsItsCareerWhenTheStorageIsCleared(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, s := stocked()
		clear(b.items)
		if s.Refresh(); s.Book == nil || !errors.Is(s.Unsaved(), errCleared) || s.Overtaken() {
			t.Fatalf("the tab has the career: %t; it is unsaved because %v", s.Book != nil, s.Unsaved())
		}
		if s.SaveAgain(); s.Unsaved() != nil || story(b.tab().Book) != story(s.Book) {
			t.Errorf("it was not saved again: %v", s.Unsaved())
		}
	})
}
