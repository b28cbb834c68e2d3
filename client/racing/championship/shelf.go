package championship

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/racing/internal/savefile"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/sim"
)

const (
	saveKey = "championship"
	noteKey = "championship-results"
)

// Shelf keeps one season in a browser's storage.
type Shelf struct {
	Backend storage.Backend
	stored  savefile.Slot
}

func (s *Shelf) slot() *savefile.Slot {
	s.stored.Backend, s.stored.Key = s.Backend, saveKey
	return &s.stored
}

// Changed reports whether the storage holds something else than this shelf last read or wrote.
func (s *Shelf) Changed() bool { return s.slot().Changed() }

// File returns the stored save, sound or not, or nil if there is none.
func (s *Shelf) File() []byte { return s.slot().File() }

// Load returns the stored season, or nil if there is none. It reruns the replays unless this browser has a note of
// their results, from when it last did.
func (s *Shelf) Load(progress Progress) (*Season, error) {
	file := s.File()
	if file == nil {
		return nil, nil
	}
	save, err := Parse(file)
	if err != nil {
		return nil, err
	}
	if results, found := s.readNote(file); found {
		return &Season{save, results}, nil
	}
	season, err := Open(file, progress)
	if err == nil {
		s.writeNote(file, season.Results)
	}
	return season, err
}

// Keep stores a season that goes on from the one last loaded or kept.
func (s *Shelf) Keep(season *Season) error { return s.store(season, s.slot().Keep) }

// Replace stores a season in place of whatever is there.
func (s *Shelf) Replace(season *Season) error { return s.store(season, s.slot().Replace) }

func (s *Shelf) store(season *Season, write func([]byte) error) error {
	file := season.File()
	err := write(file)
	if err == nil {
		s.writeNote(file, season.Results)
	}
	return err
}

// seal ties a note to its file, so that a change to either voids it. So does a new format, whose results may say more.
func seal(file, results []byte) string {
	sum := sha256.Sum256(slices.Concat([]byte{format.Version}, file, results))
	return string(sum[:])
}

// writeNote may fail, which costs only a rerun.
func (s *Shelf) writeNote(file []byte, results [][]sim.Result) {
	data := savefile.Marshal(results)
	s.Backend.Set(noteKey, base64.StdEncoding.EncodeToString(append([]byte(seal(file, data)), data...)))
}

func (s *Shelf) readNote(file []byte) (results [][]sim.Result, found bool) {
	text, _ := s.Backend.Get(noteKey)
	note, _ := base64.StdEncoding.DecodeString(text) // A damaged note fails its seal.
	data := note[min(len(note), sha256.Size):]
	found = strings.HasPrefix(string(note), seal(file, data)) && wire.Unmarshal(data, &results) == nil
	return results, found
}
