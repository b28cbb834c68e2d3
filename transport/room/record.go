package room

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/transport/room/message"
)

const recordFormat = 1

// ErrJournal is wrapped by Restore's error when the room could be restored but its running match could not.
var ErrJournal = errors.New("the match cannot be recovered from its journal")

// record is all of a room that outlives its process, but for the journal.
type record struct {
	Format int    `msgpack:"format"`
	Game   string `msgpack:"game"`
	Code   string `msgpack:"code"`
	Epoch  uint32 `msgpack:"epoch"`
	// Build is the one that last ran the room.
	Build string `msgpack:"build,omitempty"`

	Members    []*member        `msgpack:"members"`
	Players    []message.Player `msgpack:"players"`
	LastMember message.MemberID `msgpack:"last_member"`
	LastPlayer message.PlayerID `msgpack:"last_player"`
	Leader     message.MemberID `msgpack:"leader"`
	Removed    []tokenHash      `msgpack:"removed"`

	Phase  message.Phase `msgpack:"phase"`
	Picks  []byte        `msgpack:"picks"`
	Assets core.Assets   `msgpack:"assets"`
	Speed  int           `msgpack:"speed,omitempty"`
	// Matches counts those started. StartTried keeps a room that starts when full from trying for ever.
	Matches    uint32 `msgpack:"matches"`
	StartTried bool   `msgpack:"start_tried"`
	// Match is set from a match's start until its result is in Results.
	Match   *matchRecord     `msgpack:"match"`
	Results []message.Result `msgpack:"results"`

	// PlayedIn is the epoch in which the last match was last played.
	PlayedIn uint32 `msgpack:"played_in,omitempty"`
	// Inherited says how much of each earlier epoch was recovered.
	Inherited []position `msgpack:"inherited,omitempty"`
	// Ends are the receipts of the last few matches, for a store that loses its last writes.
	Ends []string `msgpack:"ends,omitempty"`
	// Returned counts the members who have come back in this epoch.
	Returned int `msgpack:"returned,omitempty"`

	Booking *bookingRecord `msgpack:"booking"`
	// Resuming is a saved match whose players the room is waiting for.
	Resuming *matchRecord `msgpack:"resuming"`
	// Owed are the ended matches that the store has yet to take for the game's backend.
	Owed    []debt  `msgpack:"owed"`
	Turnout turnout `msgpack:"turnout"`
	// CloseWith is what members will be told, when the room closes as soon as its match has a result.
	CloseWith string `msgpack:"close_with"`
}

type matchRecord struct {
	Replay string `msgpack:"replay"`
	// Seats gives each seat's last occupant, who may have left, or zero.
	Seats  []message.PlayerID `msgpack:"seats"`
	DropIn bool               `msgpack:"drop_in"`
	Label  string             `msgpack:"label"`
	More   bool               `msgpack:"more"`
	// Continued is set once the match has been recovered short of its end.
	Continued bool        `msgpack:"continued,omitempty"`
	Pauses    pauseRecord `msgpack:"pauses,omitempty"`
	// Sitters are kept, one for each seat, if the match is to be reported.
	Sitters []sitter `msgpack:"sitters"`
	// Ending is set once somebody has asked for the match to end.
	Ending Ending `msgpack:"ending"`
	// Save is the id under which the match is saved, if it has been.
	Save string `msgpack:"save"`
}

func (r *Room) encodeRecord() []byte {
	c := r.record
	if c.Match == nil && r.pending.result != nil {
		c.Ends = withEnd(c.Ends, r.pending.receipt())
	}
	return c.encode()
}

func (c record) encode() []byte {
	c.Members = slices.DeleteFunc(slices.Clone(c.Members), func(m *member) bool { return m.Role == message.RoleSpectator })
	data, err := wire.Marshal(&c)
	if err != nil {
		panic(err) // A record is plain data.
	}
	return data
}

func decodeRecord(data []byte) (record, error) {
	var c record
	err := wire.Unmarshal(data, &c)
	if err == nil {
		err = c.check()
	}
	if err != nil {
		return record{}, fmt.Errorf("the room's record cannot be read: %w", err)
	}
	return c, nil
}

// check holds a record to what the room's code relies on.
func (c *record) check() error {
	if c.Format != recordFormat {
		return fmt.Errorf("it is of format %d, not %d", c.Format, recordFormat)
	}
	members := map[message.MemberID]bool{}
	for _, m := range c.Members {
		if m == nil || m.ID == 0 || m.ID > c.LastMember || members[m.ID] || m.Role >= message.RoleSpectator {
			return errors.New("a member is out of place")
		}
		members[m.ID] = true
	}
	for _, p := range c.Players {
		seated := c.Match != nil && p.Seat != message.NoSeat
		if !members[p.Member] || seated && (p.Seat < 0 || p.Seat >= len(c.Match.Seats) || c.Match.Seats[p.Seat] != p.ID) {
			return errors.New("a player is out of place")
		}
	}
	underWay := c.Phase == message.PhasePlaying || c.Phase == message.PhaseSaving
	hasResult := c.Phase == message.PhaseSaving && len(c.Results) > 0
	if c.Phase > message.PhaseResults || c.Match != nil && !underWay || c.Match == nil && underWay && !hasResult {
		return errors.New("its phase is out of place")
	}
	if c.Match != nil {
		if id, err := secretEncoding.DecodeString(c.Match.Replay); err != nil || len(id) != secretBytes {
			return errors.New("it names no replay")
		}
	}
	if c.Resuming != nil && c.Phase != message.PhaseLobby && c.Phase != message.PhaseLesson {
		return errors.New("its saved match is out of place")
	}
	if m := cmp.Or(c.Match, c.Resuming); m != nil {
		return m.checkSitters()
	}
	return nil
}

// RecordInfo is what a store must know of a room's record before it calls [Restore].
type RecordInfo struct {
	// Journal is the id of the running match's journal, if there is one.
	Journal string
	// Build is the one under which that match was being played.
	Build string
	// Continued says that the match has been recovered before, short of its end. See [Request].
	Continued bool
	// Save is the id of the saved match that the room is waiting to go on with, if there is one.
	Save string
}

// DescribeRecord reads the Data of a [SaveRecord].
func DescribeRecord(record []byte) (info RecordInfo, _ error) {
	c, err := decodeRecord(record)
	if c.Match != nil {
		info = RecordInfo{Journal: c.Match.Replay, Build: c.Build, Continued: c.Match.Continued}
	}
	if c.Resuming != nil {
		info.Save = c.Resuming.Save
	}
	return info, err
}

// Restore brings back a room from its last record and the journal that [DescribeRecord] names. If the journal has already
// been finished, pass the replay, and if the record names a saved match, that. The room takes a new epoch, and does not go
// on with a match until a player of it is back.
//
// A match that another build began goes on if these rules rerun it exactly. Otherwise it ends with a notice, and keeps
// its replay. If only the journal is at fault, Restore returns both a room, back in its lobby, and an
// error that wraps [ErrJournal].
func Restore(config Config, record, journal []byte, now time.Time) (*Room, error) {
	r, err := blankRoom(config, now)
	if err != nil {
		return nil, err
	}
	if r.record, err = decodeRecord(record); err != nil {
		return nil, err
	}
	if r.Game != config.Rules.Name {
		return nil, fmt.Errorf("the room %w: %.40q", core.ErrOtherGame, r.Game)
	}
	r.adoptBuild()
	r.adoptBooking()
	if r.Resuming != nil {
		if err := r.restoreSaved(journal); err != nil {
			return nil, err
		}
	}
	// A count would repeat after two crashes on a disk that takes no writes. It is odd, so never a new room's zero.
	r.Epoch = binary.LittleEndian.Uint32(r.random(4)) | 1
	r.changed()
	r.epochVersion, r.Returned = r.version, 0
	for _, m := range r.Members {
		m.lostAt, m.mayReturn, m.storedAt = now, true, r.version
	}
	reached := position{Epoch: r.PlayedIn, Match: r.Matches, Tick: pastTheEnd}
	if r.Match == nil {
		if r.Phase == message.PhaseSaving {
			r.Phase = message.PhaseResults
		}
	} else if err = r.recoverMatch(slices.Clone(journal)); err != nil {
		r.oweUnplayed(EndedByFault, "The server was interrupted, and could not recover the match.")
		r.Phase, r.Match, r.match, r.journals = message.PhaseLobby, nil, nil, nil
		reached.Tick, r.PlayedIn = 0, r.Epoch
		err = fmt.Errorf("%w: %w", ErrJournal, err)
	} else if r.Phase == message.PhasePlaying && r.match != nil {
		reached.Tick, r.PlayedIn = r.match.state.Tick(), r.Epoch
	}
	r.inherit(reached)
	r.store()
	return r, err
}
