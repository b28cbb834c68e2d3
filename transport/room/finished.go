package room

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

const (
	// maxOwed is how many results may wait in a room for a store that takes none. Then the room starts no match.
	maxOwed = 64
	// maxEarlier is how many of a seat's earlier identities are remembered.
	maxEarlier = 16
)

// Ending says how a match ended.
type Ending string

// The endings.
const (
	// EndedByRules is the only ending whose results are final.
	EndedByRules Ending = "finished"
	// EndedByLeader means that the room's leader stopped the match.
	EndedByLeader Ending = "stopped"
	// EndedByBackend means that [Room.Dismiss] closed the room.
	EndedByBackend Ending = "closed"
	// EndedBySaving means that the match can go on another day, which gives another [Finished].
	EndedBySaving Ending = "saved"
	// EndedByLeaving means that every player left.
	EndedByLeaving Ending = "abandoned"
	// EndedByServer means that a limit or an update cut the match short.
	EndedByServer Ending = "cut"
	// EndedByFault means that the game's code panicked or hung, or that the match could not be recovered. It has no results.
	EndedByFault Ending = "fault"
)

// Presence says where a seat's player was when the match ended.
type Presence string

// The presences.
const (
	// Nobody ever had the seat. It was empty, or a bot's.
	Nobody Presence = "nobody"
	// NeverCame means that the seat was theirs, and they were not there for any of the match.
	NeverCame Presence = "never-came"
	Present   Presence = "present"
	// Disconnected means that they had lost their connection, or closed the page.
	Disconnected Presence = "disconnected"
	// Left means that they had left the room, or been removed.
	Left Presence = "left"
)

// Finished is a match that has ended, for the game's backend.
type Finished struct {
	// ID is the same whenever this is reported again, by any server.
	ID string `msgpack:"id" json:"id"`
	// Match is the ID that the match has if its rules end it. A server that lost touch with a match may report it as
	// unfinished though another saw it to its end. Then both reports have this, and the finished one stands.
	Match    string        `msgpack:"match" json:"match"`
	Game     string        `msgpack:"game" json:"game"`
	Revision core.Revision `msgpack:"revision" json:"revision"`
	Room     string        `msgpack:"room" json:"room"`
	// Booked says that the room had no leader, so that no player chose its picks. Reference is its booking's.
	Booked    bool   `msgpack:"booked" json:"booked"`
	Reference string `msgpack:"reference" json:"reference"`
	// Label names the match within a series, and More says that another follows.
	Label string `msgpack:"label" json:"label"`
	More  bool   `msgpack:"more" json:"more"`

	Ending Ending `msgpack:"ending" json:"ending"`
	// Reason is the sentence that players were shown, unless the rules ended the match.
	Reason string `msgpack:"reason" json:"reason"`
	// EndedAt is in Unix milliseconds.
	EndedAt int64     `msgpack:"ended_at" json:"-"`
	Ticks   core.Tick `msgpack:"ticks" json:"ticks"`
	// Replay is empty if the store did not take it.
	Replay string `msgpack:"replay" json:"replay"`
	// Save is the id of the saved match that this one became, or went on from.
	Save string `msgpack:"save" json:"save"`

	Seats []Seat `msgpack:"seats" json:"seats"`
	// Picks are the room's, and Results are what [Lobby.Results] returned.
	Picks   []byte `msgpack:"picks" json:"-"`
	Results []byte `msgpack:"results" json:"-"`
}

// Seat is who last had one seat of a match.
type Seat struct {
	// Identity is empty for a guest. Players who share a device share its identity.
	Identity string   `msgpack:"identity" json:"identity"`
	Name     string   `msgpack:"name" json:"name"`
	Presence Presence `msgpack:"presence" json:"presence"`
	// Earlier are the identities that had the seat before, and left it.
	Earlier []string `msgpack:"earlier" json:"earlier,omitempty"`
}

// sitter is a Seat while its match runs.
type sitter struct {
	Seat   Seat             `msgpack:"seat"`
	Player message.PlayerID `msgpack:"player"`
}

// reporting is how far the first of the record's Owed has come.
type reporting struct {
	reportOut   bool
	reportRetry time.Time
}

// reports says whether the running match will be reported. One that was saved always is, so that its save is used up.
func (r *Room) reports() bool { return r.Match != nil && (r.config.Reports || r.Match.Save != "") }

// noteSitters keeps in the record who has each seat, since they may be gone by the end.
func (r *Room) noteSitters() {
	if r.Phase != message.PhasePlaying || !r.config.Reports || r.match == nil {
		return
	}
	if r.Match.Sitters == nil {
		r.Match.Sitters = make([]sitter, len(r.Match.Seats))
	}
	for seat, id := range r.Match.Seats {
		s := &r.Match.Sitters[seat]
		before, p := *s, r.player(id)
		if p != nil && s.Player != id {
			earlier := s.Seat.Earlier
			if s.Seat.Identity != "" && !slices.Contains(earlier, s.Seat.Identity) && len(earlier) < maxEarlier {
				earlier = append(earlier, s.Seat.Identity)
			}
			*s = sitter{Seat{Identity: r.member(p.Member).Identity.ID, Name: p.Name, Presence: NeverCame, Earlier: earlier}, id}
		}
		switch {
		case s.Player == 0:
		case p == nil:
			s.Seat.Presence = Left
		case r.member(p.Member).link != nil:
			s.Seat.Presence = Present
		case s.Seat.Presence == Present && !r.match.held(): // A crash is not the player's doing.
			s.Seat.Presence = Disconnected
		}
		if s.Player != before.Player || s.Seat.Presence != before.Seat.Presence {
			r.version++
		}
	}
}

// finished describes the record's match, but for its result.
func (c *record) finished(rules *core.Rules, ending Ending, reason string, now time.Time) Finished {
	m := c.Match
	match := matchID(m.Replay)
	f := Finished{
		ID: match, Match: match, Game: c.Game, Revision: rules.Revision, Room: c.Code, Label: m.Label,
		Ending: ending, Reason: reason, EndedAt: now.UnixMilli(), Save: m.Save, Seats: make([]Seat, len(m.Seats)), Picks: c.Picks,
	}
	if ending != EndedByRules {
		// A backend keeps the first report of each id, and must not drop the result of another copy of the room for this.
		f.ID = digest("unfinished " + m.Replay)
	}
	if c.Booking != nil {
		f.Booked, f.Reference = c.Booking.Leaderless, c.Booking.Reference
	}
	for seat := range f.Seats {
		if f.Seats[seat].Presence = Nobody; seat < len(m.Sitters) && m.Sitters[seat].Player != 0 {
			f.Seats[seat] = m.Sitters[seat].Seat
		}
	}
	return f
}

// owe puts a result's report in the record, so that the two are stored in one write.
func (r *Room) owe(result *message.Result) {
	ending := EndedByRules
	if result.Cut != "" {
		ending = cmp.Or(r.Match.Ending, EndedByServer)
	}
	if ending == EndedBySaving {
		result.Saved, result.More = r.Match.Save, false
	}
	if r.reports() {
		f := r.finished(r.config.Rules, ending, result.Cut, r.now)
		f.Ticks, f.Replay, f.Results, f.More = result.Ticks, result.Replay, result.Data, result.More
		r.Owed = append(r.Owed, debt{Finished: f, Players: r.pending.players, Doubted: r.Turnout.doubts(f)})
	}
}

// oweUnplayed reports a running match that will have no result.
func (r *Room) oweUnplayed(ending Ending, reason string) {
	if r.reports() {
		r.Owed = append(r.Owed, debt{Finished: r.finished(r.config.Rules, ending, reason, r.now)})
		r.version++
	}
}

// Unreported returns what a room still owes its backend, if its record is to be thrown away after a fault.
func Unreported(rules *core.Rules, record []byte, now time.Time) (reports []Finished) {
	c, err := decodeRecord(record)
	if err != nil {
		return nil
	}
	for _, d := range c.Owed {
		reports = append(reports, d.Finished)
	}
	if c.Match != nil {
		reports = append(reports, c.finished(rules, EndedByFault, reasonFault, now))
	}
	return reports
}

// storeReport asks for the oldest report, once members have been shown its result. Before that a crash could undo it.
func (r *Room) storeReport() {
	if len(r.Owed) == 0 || r.reportOut || r.now.Before(r.reportRetry) || r.Phase == message.PhaseSaving && !r.closing {
		return
	}
	owed, epoch := r.Owed[0], r.Epoch
	r.reportOut, r.requests = true, append(r.requests, Request{
		Kind: ReportMatch, Finished: &owed.Finished, Doubted: owed.Doubted,
		Outvoted: func(record []byte) bool { return owed.outvoted(epoch, record) },
	})
}

func (r *Room) reportAnswered(outcome Outcome) {
	if r.reportOut = false; outcome.Later {
		r.Owed = append(r.Owed[1:], r.Owed[0])
	} else if outcome.Err == nil {
		r.Owed = r.Owed[1:]
		r.version++
		return
	}
	r.reportRetry = r.now.Add(storeRetry)
	// A server that is stopping leaves the room in the store, for the next one to report from.
	r.deleting = r.deleting && !r.deleteBy.IsZero()
}

func (r *Room) checkOwed() *transport.Refusal {
	if len(r.Owed) >= maxOwed {
		return refusal(transport.Limited, "The server has not been able to save this room's last %d results, so it starts no more matches.", maxOwed)
	}
	return nil
}

// Dismiss is [Room.Close] on the word of the game's backend.
func (r *Room) Dismiss(why string) { r.closeAfterResult(EndedByBackend, why) }

// closeAfterResult lets a match that is to be reported have its result first.
func (r *Room) closeAfterResult(ending Ending, why string) {
	if r.closing || r.CloseWith != "" {
		return
	}
	if r.reports() {
		r.CloseWith = cmp.Or(why, "The room has ended.")
		r.askToEnd(ending)
		return
	}
	r.closeNow(why)
}

// askToEnd leaves the ending to the next Update, where the game's code is called.
func (r *Room) askToEnd(ending Ending) {
	if r.Phase == message.PhasePlaying {
		r.Match.Ending = cmp.Or(r.Match.Ending, ending)
	}
	r.changed()
}

func (r *Room) endAsAsked() {
	switch {
	case r.Phase != message.PhasePlaying || r.Match.Ending == "":
	case r.Match.Ending == EndedBySaving:
		r.endMatch("The match was saved, to go on another day.")
	default:
		r.endMatch(cmp.Or(r.CloseWith, "The match was ended early."))
	}
}

func (r *Room) closeAsAsked() {
	if r.CloseWith != "" && r.Phase != message.PhasePlaying && r.Phase != message.PhaseSaving {
		r.closeNow(r.CloseWith)
	}
}

func (m *matchRecord) checkSitters() error {
	if m.Sitters != nil && len(m.Sitters) != len(m.Seats) {
		return fmt.Errorf("it has %d seats, and says who has %d", len(m.Seats), len(m.Sitters))
	}
	return nil
}
