package championship

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/sim"
)

const (
	saveKey = "championship"
	noteKey = "championship-results"
)

// The reasons why a season was not kept. What the storage held before is untouched.
var (
	ErrNoRoom    = errors.New("the browser's storage is full or blocked")
	ErrOvertaken = errors.New("another tab has changed the saved championship")
)

// Shelf keeps one season in a browser's storage.
type Shelf struct {
	Backend storage.Backend
	// seen is the stored text as this shelf last read or wrote it.
	seen string
}

// Changed reports whether the storage holds something else than this shelf last read or wrote.
func (s *Shelf) Changed() bool {
	text, _ := s.Backend.Get(saveKey)
	return text != s.seen
}

// File returns the stored save, sound or not, or nil if there is none.
func (s *Shelf) File() []byte {
	s.seen, _ = s.Backend.Get(saveKey)
	if s.seen == "" {
		return nil
	}
	file, err := base64.StdEncoding.DecodeString(s.seen)
	if err != nil {
		return []byte(s.seen)
	}
	return file
}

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
func (s *Shelf) Keep(season *Season) error {
	if s.Changed() {
		return ErrOvertaken
	}
	return s.Replace(season)
}

// Replace stores a season in place of whatever is there.
func (s *Shelf) Replace(season *Season) error {
	file := season.File()
	text := base64.StdEncoding.EncodeToString(file)
	if !s.Backend.Set(saveKey, text) {
		return ErrNoRoom
	}
	s.seen = text
	s.writeNote(file, season.Results)
	return nil
}

// seal ties a note to its file, so that a change to either voids it. So does a new format, whose results may say more.
func seal(file, results []byte) string {
	sum := sha256.Sum256(slices.Concat([]byte{FormatVersion}, file, results))
	return string(sum[:])
}

// writeNote may fail, which costs only a rerun.
func (s *Shelf) writeNote(file []byte, results [][]sim.Result) {
	data := marshal(results)
	s.Backend.Set(noteKey, base64.StdEncoding.EncodeToString(append([]byte(seal(file, data)), data...)))
}

func (s *Shelf) readNote(file []byte) (results [][]sim.Result, found bool) {
	text, _ := s.Backend.Get(noteKey)
	note, _ := base64.StdEncoding.DecodeString(text) // A damaged note fails its seal.
	data := note[min(len(note), sha256.Size):]
	found = strings.HasPrefix(string(note), seal(file, data)) && wire.Unmarshal(data, &results) == nil
	return results, found
}
