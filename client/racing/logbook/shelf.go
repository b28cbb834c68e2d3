package logbook

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/racing/internal/job"
	"github.com/retick/retick/client/racing/internal/savefile"
)

// Archive keeps replays, which a browser's localStorage has no room for. Its calls block.
type Archive interface {
	// Get returns those of some replays that it has.
	Get([]ReplayID) (map[ReplayID][]byte, error)
	// Add and Remove each do all that they are asked, or nothing.
	Add(map[ReplayID][]byte) error
	Remove([]ReplayID) error
}

// ErrNoReplay is the cause when a session's replay is not to be had. Its result stands all the same.
var ErrNoReplay = errors.New("its replay is not in this browser")

var errCleared = errors.New("the browser's storage has been cleared")

// Shelf holds a tab's career, and keeps it in the browser: the book at once, and its replays in the background.
type Shelf struct {
	// Book is nil if there is none, or if the stored one cannot be opened: Fault then says why.
	Book  *Book
	Fault error

	slot    savefile.Slot
	archive Archive
	// pending holds the replays that the archive has yet to take, and stale those of careers that were replaced.
	// The map is replaced and never changed, so that goroutines may read it.
	pending                map[ReplayID][]byte
	stale                  []ReplayID
	archiving              job.Job
	bookFault, replayFault error
}

// NewShelf returns the shelf in a browser's storage. Call [Shelf.Refresh] next.
func NewShelf(backend storage.Backend, archive Archive) *Shelf {
	return &Shelf{slot: savefile.Slot{Backend: backend, Key: "career"}, archive: archive}
}

// Refresh opens what the storage holds, if another tab has changed it and this one has nothing to lose.
func (s *Shelf) Refresh() {
	if s.Unsaved() != nil || !s.slot.Changed() {
		return
	}
	if file := s.slot.File(); file != nil {
		s.Book, s.Fault = Open(file)
	} else if s.Fault = nil; s.Book != nil {
		s.bookFault = errCleared // This tab has the last copy.
	}
}

// Overtaken reports whether another tab has saved since this one last did.
func (s *Shelf) Overtaken() bool { return s.slot.Changed() }

// Unsaved says why the browser does not hold all of the career, if it does not.
func (s *Shelf) Unsaved() error { return cmp.Or(s.bookFault, s.replayFault) }

// Saving reports whether replays are on their way to the archive.
func (s *Shelf) Saving() bool { return len(s.pending) > 0 && s.Unsaved() == nil }

// Keep takes a book that goes on from the one on the shelf, with any replay that is new in it.
func (s *Shelf) Keep(b *Book, replays ...[]byte) {
	pending := map[ReplayID][]byte{}
	maps.Copy(pending, s.pending)
	for _, replay := range replays {
		pending[IDOf(replay)] = replay
	}
	s.Book, s.pending, s.bookFault, s.replayFault = b, pending, s.slot.Keep(b.File(nil)), nil
}

// Replace takes a book in place of whatever the browser has, with those of its replays that the archive may lack.
func (s *Shelf) Replace(b *Book, replays map[ReplayID][]byte) {
	if old, err := Open(s.slot.File()); err == nil {
		s.stale = append(s.stale, old.Replays()...)
	}
	s.Book, s.Fault, s.pending, s.bookFault, s.replayFault = b, nil, replays, s.slot.Replace(b.File(nil)), nil
}

// SaveAgain tries the storage once more, over whatever another tab has saved.
func (s *Shelf) SaveAgain() { s.Replace(s.Book, s.pending) }

// Advance moves replays to the archive. Call it in every frame.
func (s *Shelf) Advance() {
	if s.archiving.Finish(); s.archiving.Busy() || s.Book == nil || s.Unsaved() != nil || len(s.pending)+len(s.stale) == 0 {
		return
	}
	add, stale, kept := s.pending, len(s.stale), s.Book.Replays()
	remove := slices.DeleteFunc(slices.Clone(s.stale), func(id ReplayID) bool { return slices.Contains(kept, id) })
	job.Start(&s.archiving, job.Progress{}, func(job.Report) (struct{}, error) {
		// The old go first and on their own, since a full archive needs their room for the new.
		if len(remove) > 0 {
			if err := s.archive.Remove(remove); err != nil {
				return struct{}{}, err
			}
		}
		if len(add) == 0 {
			return struct{}{}, nil
		}
		return struct{}{}, s.archive.Add(add)
	}, func(_ struct{}, err error) {
		if err != nil {
			s.replayFault = savefile.ErrNoRoom
			return
		}
		s.pending, s.stale = maps.Clone(s.pending), s.stale[stale:]
		for id := range add {
			delete(s.pending, id)
		}
	})
}

// Reader returns a function that fetches the career's replays. It blocks, and may be called on any goroutine.
func (s *Shelf) Reader() func(ReplayID) ([]byte, error) {
	pending := s.pending
	return func(id ReplayID) (file []byte, err error) {
		if file = pending[id]; file == nil {
			var found map[ReplayID][]byte
			found, err = s.archive.Get([]ReplayID{id})
			file = found[id]
		}
		if file == nil {
			return nil, errors.Join(ErrNoReplay, err)
		}
		return file, nil
	}
}

// Export is a career as a file.
type Export struct {
	File []byte
	// Missing counts the replays that the browser no longer had.
	Missing int
}

// Exporter returns the work that makes a file of the career as it stands, or of what the storage holds if that cannot be opened.
func (s *Shelf) Exporter() func(job.Report) (Export, error) {
	b, pending := s.Book, s.pending
	if b == nil {
		stored := s.slot.File()
		return func(job.Report) (Export, error) { return Export{File: stored}, nil }
	}
	return func(report job.Report) (Export, error) {
		// Each call to the archive waits for several turns of the page, so it asks for many.
		const replaysInACall = 128
		var replays [][]byte
		ids := b.Replays()
		for some := range slices.Chunk(ids, replaysInACall) {
			found, _ := s.archive.Get(some) // What it cannot read is counted as missing.
			for _, id := range some {
				if file := pending[id]; file != nil {
					replays = append(replays, file)
				} else if found[id] != nil {
					replays = append(replays, found[id])
				}
			}
			if err := report("Gathering the replays…", float64(len(replays))/float64(len(ids))); err != nil {
				return Export{}, err
			}
		}
		return Export{b.File(replays), len(ids) - len(replays)}, nil
	}
}
