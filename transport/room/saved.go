package room

// A saved match is a room's record and its journal, as a crash would leave them. Going on from it makes a new room, in
// which the same members have reservations.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

type savedMatch struct {
	Record  []byte `msgpack:"record"`
	Journal []byte `msgpack:"journal"`
}

// saves is the room's side of saved matches.
type saves struct {
	// savers is not empty while the match stands still for the store. Each is told how it went.
	savers []func(id string, denied *transport.Refusal)
	// resumed is the match of the record's Resuming, stepped to where it was saved.
	resumed *match
}

// Save stores the running match, and then ends it. It calls done once, with the id of the save, or with the reason
// why the match goes on unsaved.
func (r *Room) Save(done func(id string, denied *transport.Refusal)) {
	switch {
	case !r.config.Saves:
		done("", refusal(message.Invalid, "Matches cannot be saved here."))
		return
	case r.closing || r.Phase != message.PhasePlaying || r.Match.Ending != "":
		done("", refusal(message.WrongPhase, "There is no match to save."))
		return
	case r.savers == nil:
		r.match.flushJournal()
		running := *r.Match
		running.Save = cmp.Or(running.Save, r.newSecret())
		c := r.record
		c.Match, c.Owed = &running, nil
		data, err := wire.Marshal(savedMatch{Record: c.encode(), Journal: r.match.journal.data})
		if err != nil {
			panic(err) // It is plain data.
		}
		r.requests = append(r.requests, Request{Kind: SaveMatch, Save: running.Save, Data: data})
	}
	r.savers = append(r.savers, done)
}

func (r *Room) saveForLeader(leader *link) {
	if r.savers != nil {
		return // The button was pressed twice.
	}
	r.Save(func(_ string, denied *transport.Refusal) {
		if denied != nil && !leader.closed {
			leader.deny(denied)
		}
	})
}

func (r *Room) saveAnswered(id string, err error) {
	var denied *transport.Refusal
	if limit, ok := errors.AsType[*transport.Refusal](err); ok {
		id, denied = "", refusal(limit.Cause, "%s The match goes on.", limit.Message)
	} else if err != nil {
		id, denied = "", refusal(transport.Unavailable, "The server cannot save at the moment. The match goes on.")
	} else if r.Phase == message.PhasePlaying {
		r.Match.Save = id
		r.askToEnd(EndedBySaving)
	}
	savers := r.savers
	r.savers = nil
	for _, done := range savers {
		done(id, denied)
	}
}

// Resume returns a room that waits for the players of a saved match, given the Data of a [SaveMatch]. It starts once
// they are all there, or when its leader says so. It reruns the match, and fails if these rules no longer do.
func Resume(config Config, saved []byte, now time.Time) (*Room, error) {
	r, err := blankRoom(config, now)
	if err != nil {
		return nil, err
	}
	c, journal, err := decodeSave(saved)
	if err != nil {
		return nil, err
	}
	if c.Game != config.Rules.Name {
		return nil, fmt.Errorf("the saved match %w: %.40q", core.ErrOtherGame, c.Game)
	}
	r.record = c
	members := slices.DeleteFunc(slices.Clone(c.Members), func(m *member) bool { return !r.inMatch(m) })
	players := slices.DeleteFunc(c.Players, func(p message.Player) bool { return !slices.Contains(members, r.member(p.Member)) })
	for _, m := range members {
		m.Reserved, m.Awaited, m.Saved, m.mayReturn, m.lostAt = true, true, true, true, now
	}
	r.record = record{
		Format: c.Format, Game: c.Game, Code: config.Code, Build: c.Build, Booking: c.Booking,
		Members: members, Players: players, LastMember: c.LastMember, LastPlayer: c.LastPlayer, Leader: c.Leader, Removed: c.Removed,
		Picks: c.Picks, Assets: c.Assets, Speed: c.Speed, StartTried: true, Results: c.Results, Resuming: c.Match,
	}
	r.adoptBuild()
	r.adoptBooking()
	if err := r.loadSaved(journal); err != nil {
		return nil, err
	}
	r.changed()
	r.store()
	return r, nil
}

func decodeSave(saved []byte) (_ record, journal []byte, _ error) {
	var s savedMatch
	if err := wire.Unmarshal(saved, &s); err != nil {
		return record{}, nil, fmt.Errorf("the saved match cannot be read: %w", err)
	}
	c, err := decodeRecord(s.Record)
	if err == nil && (c.Phase != message.PhasePlaying || len(s.Journal) == 0) {
		err = errors.New("the saved match is not running")
	}
	return c, s.Journal, err
}

func (r *Room) loadSaved(journal []byte) (err error) {
	if r.resumed, err = r.load(Plan{Journal: journal}); err != nil {
		return err
	}
	if seats := r.resumed.state.Spec().Seats; seats != len(r.Resuming.Seats) {
		return fmt.Errorf("the saved match has %d seats, not %d", seats, len(r.Resuming.Seats))
	}
	return nil
}

// SavedJournal returns the frames of a saved match, as an unfinished replay, or nil if it cannot be read.
func SavedJournal(saved []byte) []byte {
	_, journal, _ := decodeSave(saved)
	return journal
}

func (r *Room) restoreSaved(saved []byte) error {
	_, journal, err := decodeSave(saved)
	if err != nil {
		return err
	}
	return r.loadSaved(journal)
}

// goOn starts the saved match, under a new id.
func (r *Room) goOn() {
	m, was := r.resumed, r.Resuming
	r.resumed, r.Resuming = nil, nil
	for i := range was.Sitters {
		if seat := &was.Sitters[i].Seat; seat.Presence == Present {
			seat.Presence = Disconnected
		}
	}
	r.beginMatch(m, r.Results, &matchRecord{Seats: was.Seats, DropIn: was.DropIn, Label: was.Label, More: was.More, Save: was.Save, Sitters: was.Sitters})
}

// savedGuest finds the place of a guest who has come back to a saved match on another device: by name, or else
// because there is no other. Screens and phones may have had no chance to give a name, and take the first.
func (r *Room) savedGuest(hello *message.Hello) *member {
	if r.Resuming == nil && (r.Match == nil || r.Match.Save == "") {
		return nil
	}
	name := hello.Name
	if len(hello.Players) > 0 {
		name = hello.Players[0].Name
	}
	var free []*member
	for _, m := range r.Members {
		if !m.Awaited || m.Identity.ID != "" {
			continue
		}
		named := slices.ContainsFunc(r.Players, func(p message.Player) bool {
			return p.Member == m.ID && strings.EqualFold(p.Name, CleanName(name))
		})
		if named && (m.Role == hello.Role || r.canChangeRole(m, hello.Role)) {
			return m
		} else if m.Role == hello.Role {
			free = append(free, m)
		}
	}
	if len(free) == 1 || len(free) > 1 && hello.Role != message.RolePlayer {
		return free[0]
	}
	return nil
}
