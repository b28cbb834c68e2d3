// Package history keeps a player's recent races and best laps, with the replays of solo races.
package history

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/sim/lobby/verdict"
)

const (
	// MaxRecent is how many races are listed.
	MaxRecent = 12
	// MaxBest is how many tracks keep a best lap. The one that has stood longest gives way.
	MaxBest = 24
	// MaxReplayBytes is the largest replay that is kept. A race of three laps takes a few thousand.
	MaxReplayBytes = 96 << 10

	bookKey = "history"
)

// Race is how the player did in one race. Times are in ticks.
type Race struct {
	// Key names the race. Its last checksum serves.
	Key      string `msgpack:"key"`
	UnixTime int64  `msgpack:"time"`
	// Course tells apart the tracks and classes whose laps cannot be compared. Title is for display.
	Course string `msgpack:"course"`
	Title  string `msgpack:"title"`
	Racer  int    `msgpack:"racer"`
	// Result is the verdict's summary. A race that the first release stored has Place and Field instead.
	Result string `msgpack:"result"`
	Place  int    `msgpack:"place"`
	Field  int    `msgpack:"field"`
	// BestLap is zero without a lap that counts.
	BestLap int `msgpack:"best_lap"`
	// ReplayID names the replay on the server, if it is there.
	ReplayID string `msgpack:"replay_id"`
}

// Summary says how the race went, as in "3rd of 8".
func (r Race) Summary() string {
	return cmp.Or(r.Result, fmt.Sprintf("%s of %d", verdict.Ordinal(r.Place), r.Field))
}

// Book is the races on record, newest first.
type Book struct {
	Recent []Race `msgpack:"recent"`
	Best   []Race `msgpack:"best"`
}

// Read returns the book. It is read anew each time, because another tab may have added to it.
func Read(store *storage.Store) Book { return storage.Load(store, bookKey, Book{}) }

// Replay returns the file that was kept with a race, or nil.
func Replay(store *storage.Store, race Race) []byte { return store.Bytes(replayKey(race)) }

// Keeps reports whether a race's file will outlast the tab. One that is too large, or that the storage had no room for,
// will not.
func Keeps(store *storage.Store, race Race) bool { return store.Lasts(replayKey(race)) }

func replayKey(race Race) string { return "replay." + race.Key }

// Add records a race with its file, which may be nil, and reports whether it holds the best lap
// of its course. Adding a race again replaces it.
func Add(store *storage.Store, race Race, file []byte) (best bool) {
	book := Read(store)
	before := slices.Concat(book.Recent, book.Best)
	book.Recent = putFirst(book.Recent, race, MaxRecent, race.is)

	sameCourse := func(other Race) bool { return other.Course == race.Course }
	standing := slices.IndexFunc(book.Best, sameCourse)
	best = race.BestLap > 0 && (standing < 0 || race.BestLap < book.Best[standing].BestLap || race.is(book.Best[standing]))
	if best {
		book.Best = putFirst(book.Best, race, MaxBest, sameCourse)
	}

	for _, old := range before {
		if !slices.ContainsFunc(book.Recent, old.is) && !slices.ContainsFunc(book.Best, old.is) {
			store.Remove(replayKey(old))
		}
	}
	storage.Save(store, bookKey, book)
	if file != nil && len(file) <= MaxReplayBytes {
		store.SetBytes(replayKey(race), file)
	}
	return best
}

// Link notes the id under which the server holds a race's replay.
func Link(store *storage.Store, key, replayID string) {
	book := Read(store)
	for _, races := range [][]Race{book.Recent, book.Best} {
		if at := slices.IndexFunc(races, Race{Key: key}.is); at >= 0 {
			races[at].ReplayID = replayID
			storage.Save(store, bookKey, book)
		}
	}
}

func (r Race) is(other Race) bool { return r.Key == other.Key }

func putFirst(races []Race, race Race, limit int, replaces func(Race) bool) []Race {
	races = slices.Insert(slices.DeleteFunc(races, replaces), 0, race)
	return races[:min(len(races), limit)]
}
