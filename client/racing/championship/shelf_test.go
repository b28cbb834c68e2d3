package championship_test

import (
	"errors"
	"maps"
	"testing"

	"github.com/retick/retick/client/racing/championship"
	"github.com/retick/retick/client/racing/internal/savefile"
)

// browser is a storage that can fill up.
type browser struct {
	items map[string]string
	full  bool
}

func (b *browser) Get(key string) (string, bool) {
	text, found := b.items[key]
	return text, found
}

func (b *browser) Set(key, text string) bool {
	if !b.full {
		b.items[key] = text
	}
	return !b.full
}

func (b *browser) Remove(key string) { delete(b.items, key) }

func stocked(t *testing.T) (*browser, *championship.Shelf, *championship.Season) {
	season, err := played()
	must(t, err)
	storage := &browser{items: map[string]string{}}
	shelf := &championship.Shelf{Backend: storage}
	if none, err := shelf.Load(quietly); none != nil || err != nil {
		t.Fatal("an empty shelf gave", none, err)
	}
	must(t, shelf.Keep(season))
	return storage, shelf, season
}

func TestAStoredSeasonIsRerunOnlyWithoutASoundNote(t *testing.T) {
	storage, shelf, season := stocked(t)
	reruns := func() (rerun bool) {
		loaded, err := shelf.Load(func(championship.Session, float64) error {
			rerun = true
			return nil
		})
		must(t, err)
		if table(loaded) != table(season) {
			t.Errorf("kept\n%sand loaded\n%s", table(season), table(loaded))
		}
		return rerun
	}
	if reruns() {
		t.Error("it was rerun straight after it was kept")
	}
	note := []byte(storage.items["championship-results"])
	note[len(note)/2] ^= 1
	storage.items["championship-results"] = string(note)
	if !reruns() || reruns() {
		t.Error("a damaged note should cost one rerun")
	}
}

func TestWhatIsStoredIsNeverLostSilently(t *testing.T) {
	storage, shelf, season := stocked(t)
	fresh, err := championship.New("Bo", terms())
	must(t, err)
	untouched := func(want error, act func() error) {
		t.Helper()
		before := maps.Clone(storage.items)
		if err := act(); !errors.Is(err, want) || !maps.Equal(storage.items, before) {
			t.Errorf("got %v, want %v with the storage as it was", err, want)
		}
	}

	storage.full = true
	untouched(savefile.ErrNoRoom, func() error { return shelf.Keep(fresh) })
	storage.full = false

	otherTab := &championship.Shelf{Backend: storage}
	must(t, otherTab.Replace(fresh))
	untouched(savefile.ErrOvertaken, func() error { return shelf.Keep(season) })

	for text, want := range map[string]error{storage.items["championship"][:40]: savefile.ErrDamaged, "not base64!": savefile.ErrNotSave} {
		storage.items["championship"] = text
		untouched(want, func() error {
			_, err := shelf.Load(quietly)
			return err
		})
		if len(shelf.File()) == 0 {
			t.Error("the damaged save cannot be exported")
		}
	}
}
