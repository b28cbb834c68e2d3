// Package keep is the store of a room that runs on a player's device: its record and its last replays, in memory.
package keep

import (
	"slices"

	"github.com/retick/retick/transport/room"
)

// The oldest journals give way at either limit.
const maxJournals, maxBytes = 16, 64 << 20

// Room is what is kept of one room. The zero value is empty.
type Room struct {
	Record   []byte
	journals []Journal
}

// Journal is a match's replay, as far as it has been written.
type Journal struct {
	ID       string
	Data     []byte
	Finished bool
}

// Keep carries out a room's request.
func (r *Room) Keep(request room.Request) {
	if request.Replay == "" {
		r.Record = request.Data
		return
	}
	j := r.Open(request.Replay)
	if request.Kind == room.ReplaceJournal {
		j.Data = nil
	}
	j.Data, j.Finished = append(j.Data, request.Data...), request.Kind == room.FinishReplay
}

// Open returns the journal with an id, which is new if there was none, and makes it the last.
func (r *Room) Open(id string) *Journal {
	opened := Journal{ID: id}
	if j := r.Journal(id); j != nil {
		opened = *j
	}
	r.journals = slices.DeleteFunc(r.journals, func(j Journal) bool { return j.ID == id })
	size := len(opened.Data)
	for i, j := range slices.Backward(r.journals) {
		if size += len(j.Data); size > maxBytes || len(r.journals)-i == maxJournals {
			r.journals = slices.Delete(r.journals, 0, i+1)
			break
		}
	}
	r.journals = append(r.journals, opened)
	return &r.journals[len(r.journals)-1]
}

// Journal returns the one with an id, or nil.
func (r *Room) Journal(id string) *Journal {
	for i := range r.journals {
		if r.journals[i].ID == id {
			return &r.journals[i]
		}
	}
	return nil
}

// Last returns the journal that was last opened, or a zero one.
func (r *Room) Last() Journal {
	if len(r.journals) == 0 {
		return Journal{}
	}
	return r.journals[len(r.journals)-1]
}
