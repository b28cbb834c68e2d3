package logbook

import (
	"errors"
	"fmt"

	"github.com/retick/retick/client/racing/internal/savefile"
	"github.com/retick/retick/replay"
)

// Extension ends the name of a save.
const Extension = ".rtcareer"

// format has room for the longest career: 1,925 sessions of six values each, and a replay of 130 KB for every one.
var format = savefile.Format{Name: "career", Magic: "\x89RTKCAR\n", Version: 1, MaxBytes: replay.MaxFileBytes, MaxValues: 15_000}

// save is what a file holds.
type save struct {
	Log     log      `msgpack:"log"`
	Replays [][]byte `msgpack:"replays"`
}

// File returns the book's bytes, with such of its replays as are given.
func (b *Book) File(replays [][]byte) []byte { return savefile.Write(format, &save{b.log, replays}) }

// IsSave reports whether a file starts as a save does.
func IsSave(file []byte) bool { return format.Begins(file) }

// Open reads a file that this device wrote. It checks each contract and note, and reruns nothing.
func Open(file []byte) (*Book, error) {
	s, err := savefile.Read[save](format, file)
	if err != nil {
		return nil, err
	}
	return s.Log.book()
}

// Import reads a file from anywhere, with its replays. All of its sessions are then unverified.
func Import(file []byte) (*Book, map[ReplayID][]byte, error) {
	s, err := savefile.Read[save](format, file)
	if err != nil {
		return nil, nil, err
	}
	b, err := s.Log.book()
	if err != nil {
		return nil, nil, err
	}
	b.log.Imported, b.log.Verified = len(b.turns()), 0
	named, replays := map[ReplayID]bool{}, map[ReplayID][]byte{}
	for _, id := range b.Replays() {
		named[id] = true
	}
	for i, recorded := range s.Replays {
		id := IDOf(recorded)
		if replays[id] = recorded; !named[id] {
			return nil, nil, fmt.Errorf("its replay %d belongs to none of its sessions", i+1)
		}
	}
	return b, replays, nil
}

func (l log) book() (*Book, error) {
	b, err := New(l.Terms)
	if err != nil {
		return nil, err
	}
	for _, season := range l.Seasons {
		if b, err = b.Sign(season.Team); err != nil {
			return nil, err
		}
		for _, n := range season.Sessions {
			if n.Replay != "" && len(n.Replay) != len(IDOf(nil)) {
				return nil, fmt.Errorf("%.20q does not name a replay", n.Replay)
			}
			if b, err = b.withNote(n); err != nil {
				return nil, err
			}
		}
	}
	if l.Verified < 0 || l.Verified > l.Imported || l.Imported > len(b.turns()) {
		return nil, errors.New("it counts more verified sessions than it has")
	}
	b.log = l
	return b, nil
}
