package savefile

import (
	"encoding/base64"
	"errors"

	"github.com/retick/retick/client/browser/storage"
)

// The reasons why a save was not kept. What the storage held before is untouched.
var (
	ErrNoRoom    = errors.New("the browser's storage is full or blocked")
	ErrOvertaken = errors.New("another tab has saved since")
)

// Slot keeps one file in a browser's storage, which other tabs share.
type Slot struct {
	Backend storage.Backend
	Key     string
	// seen is the stored text as this slot last read or wrote it.
	seen string
}

// Changed reports whether the storage holds something else than this slot last read or wrote.
func (s *Slot) Changed() bool {
	text, _ := s.Backend.Get(s.Key)
	return text != s.seen
}

// File returns the stored file, sound or not, or nil if there is none.
func (s *Slot) File() []byte {
	if s.seen, _ = s.Backend.Get(s.Key); s.seen == "" {
		return nil
	}
	file, err := base64.StdEncoding.DecodeString(s.seen)
	if err != nil {
		return []byte(s.seen)
	}
	return file
}

// Keep stores a file that goes on from the one last read or written.
func (s *Slot) Keep(file []byte) error {
	if s.Changed() {
		return ErrOvertaken
	}
	return s.Replace(file)
}

// Replace stores a file in place of whatever is there.
func (s *Slot) Replace(file []byte) error {
	text := base64.StdEncoding.EncodeToString(file)
	if !s.Backend.Set(s.Key, text) {
		return ErrNoRoom
	}
	s.seen = text
	return nil
}
