package championship

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/weekend"
)

// A file is the magic, one byte of version, a [Save] in msgpack, and the CRC-32 of all that, little-endian.
const (
	magic = "\x89RTKCUP\n"
	// FormatVersion is the version that this build writes, and the newest that it reads.
	FormatVersion = 2
	// Extension ends the name of a save.
	Extension = ".rtcup"
	// MaxFileBytes is room for some days of driving with an analog stick.
	MaxFileBytes = 64 << 20
	// maxValues is several times the msgpack values of the longest season.
	maxValues = 1000
)

// The causes for which a file is refused. One from a later build gives [core.ErrNeedsNewerVersion].
var (
	ErrNotSave = errors.New("not a Retick championship")
	ErrDamaged = errors.New("damaged or cut short")
)

// Save is what a file holds.
type Save struct {
	// Name is the player's, who is racer 0.
	Name  string               `msgpack:"name"`
	Terms weekend.Championship `msgpack:"terms"`
	// Replays holds a .rtk file for each session so far, in order.
	Replays [][]byte `msgpack:"replays"`
}

// File returns the save's bytes.
func (s *Save) File() []byte {
	file := slices.Concat([]byte(magic), []byte{FormatVersion}, marshal(s))
	return binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file))
}

func marshal[T any](value T) []byte {
	data, err := wire.Marshal(value)
	if err != nil {
		panic(err) // This package encodes plain data alone.
	}
	return data
}

// IsSave reports whether a file starts as a save does.
func IsSave(file []byte) bool { return bytes.HasPrefix(file, []byte(magic)) }

// Parse checks a file's bytes and its terms, but not its replays: see [Open].
func Parse(file []byte) (Save, error) {
	var save Save
	const head = len(magic) + 1
	end := len(file) - crc32.Size
	switch {
	case !IsSave(file):
		return save, ErrNotSave
	case len(file) > MaxFileBytes:
		return save, fmt.Errorf("too large: a championship has at most %d MiB", MaxFileBytes>>20)
	case end < head || crc32.ChecksumIEEE(file[:end]) != binary.LittleEndian.Uint32(file[end:]):
		return save, fmt.Errorf("%w: its bytes do not match their check", ErrDamaged)
	case file[len(magic)] > FormatVersion:
		return save, fmt.Errorf("%w of the game: it has format %d, and this one reads %d", core.ErrNeedsNewerVersion, file[len(magic)], FormatVersion)
	}
	if err := wire.UnmarshalFew(file[head:end], &save, maxValues); err != nil {
		return Save{}, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if err := save.check(); err != nil {
		return Save{}, err
	}
	return save, nil
}

func (s *Save) check() error {
	race := &s.Terms.Weekend.Race
	switch {
	case len(s.Name) > core.MaxNameBytes:
		return fmt.Errorf("a driver's name has at most %d bytes", core.MaxNameBytes)
	case race.Bots == sim.NoBots || race.Field != 0 || len(race.Drivers) != 1 || len(race.Grid) != 0 ||
		race.Vehicle != sim.Vehicle(race.Drivers[0].Vehicle):
		return errors.New("a championship is one driver against a full field of bots in the same vehicle")
	}
	if err := s.Terms.Validate(); err != nil {
		return err
	}
	for _, id := range s.Terms.Calendar {
		if !slices.Contains(weekend.FullCalendar(), id) {
			return fmt.Errorf("%q has no room for a field of %d", id, sim.MaxRacers)
		}
	}
	if len(s.Replays) > s.Terms.Matches() {
		return fmt.Errorf("it has %d replays for %d sessions", len(s.Replays), s.Terms.Matches())
	}
	return nil
}
