package message

import "github.com/retick/retick/core"

// MemberID names one device in a room. It is never zero and never reused.
type MemberID uint32

// PlayerID names one person who takes a seat. It is never zero and never reused.
type PlayerID uint32

// Role is what a member's device does.
type Role uint8

// The roles.
const (
	// RolePlayer runs the match and has one or more players of its own.
	RolePlayer Role = iota
	// RoleScreen runs the match for the pads that belong to it, and may have players of its own.
	RoleScreen
	// RolePad is a phone: one player's controls, and no rules.
	RolePad
	// RoleSpectator watches.
	RoleSpectator
)

// Phase is where a room stands.
type Phase uint8

// The phases, in the order in which a room passes through them.
const (
	// PhaseLobby is before a match: the leader may change the picks.
	PhaseLobby Phase = iota
	// PhaseLesson waits for the pads to try their controls.
	PhaseLesson
	// PhasePlaying is during a match.
	PhasePlaying
	// PhaseSaving is after a match, until the store holds its replay.
	PhaseSaving
	// PhaseResults is PhaseLobby with the last match's Result on show.
	PhaseResults
)

// BetweenMatches reports whether picks may change and a match may start.
func (p Phase) BetweenMatches() bool { return p == PhaseLobby || p == PhaseResults }

// LessonSteps is how many steps a lesson has unless the pads say otherwise.
const LessonSteps = 2

// NoSeat is the Seat of a player who is waiting for the next match.
const NoSeat = -1

// View is the room as its members see it. It is sent whole whenever it changes.
type View struct {
	Code   string   `msgpack:"code"`
	Phase  Phase    `msgpack:"phase"`
	Leader MemberID `msgpack:"leader"`
	// Booked is set in a room that has no leader, and starts by itself.
	Booked bool `msgpack:"booked,omitempty"`
	// Resuming is set while the room waits for the players of a saved match, and CanSave while its leader can save one.
	Resuming bool `msgpack:"resuming,omitempty"`
	CanSave  bool `msgpack:"can_save,omitempty"`
	// Picks are the leader's choices for the next match, in the game's own encoding.
	Picks      []byte `msgpack:"picks"`
	MaxPlayers int    `msgpack:"max_players"`
	// Members and Players are in order of arrival.
	Members []Member `msgpack:"members"`
	Players []Player `msgpack:"players"`
	// Matches counts those that have started, so it is the number of the running or the last one.
	Matches uint32 `msgpack:"matches"`
	// Label names the running match within a series, such as "Qualifying 2".
	Label string `msgpack:"label,omitempty"`
	// Speeds are those that the leader may choose from, in percent, and Speed is the choice. Zero is the normal one.
	Speeds []int `msgpack:"speeds,omitempty"`
	Speed  int   `msgpack:"speed,omitempty"`
	// Pause is set while the running match is paused.
	Pause *Pause `msgpack:"pause,omitempty"`
	// Results are those of the series so far. Without a series there is at most one.
	Results []Result `msgpack:"results,omitempty"`
	// Deserted is set once the room has had neither a screen nor a player's own device for a while.
	Deserted bool `msgpack:"deserted,omitempty"`
	// Notice is a sentence to show while the store is failing, or after a recovery has lost something that this member saw.
	Notice string `msgpack:"notice,omitempty"`
	// Receipts say how far a member has come, and which matches it saw end. It hands them back with its token.
	Receipts []string `msgpack:"receipts,omitempty"`
}

// Pause is a match's pause, from when it is asked for until its countdown has ended.
type Pause struct {
	By MemberID `msgpack:"by"`
	// Tick is the one at which everyone stands.
	Tick core.Tick `msgpack:"tick"`
	// Resuming is set during the countdown.
	Resuming bool `msgpack:"resuming,omitempty"`
	// LeftMillis is the time until the countdown starts by itself, or ends, as of when the view was sent.
	LeftMillis int64 `msgpack:"left_ms"`
}

// Member is one device.
type Member struct {
	ID   MemberID `msgpack:"id"`
	Role Role     `msgpack:"role"`
	// Name is a spectator's or a screen's. Players have their own.
	Name string `msgpack:"name,omitempty"`
	// Screen is the screen that a pad belongs to.
	Screen    MemberID `msgpack:"screen,omitempty"`
	Connected bool     `msgpack:"connected"`
	// Pauses is how many times it may still pause the running match.
	Pauses int `msgpack:"pauses,omitempty"`
	// PingMillis is the round trip to the room. It travels in a Ping, not with the view.
	PingMillis int `msgpack:"-"`
}

// Player is one person who has a seat, or will in the next match.
type Player struct {
	ID     PlayerID `msgpack:"id"`
	Member MemberID `msgpack:"member"`
	Name   string   `msgpack:"name"`
	// Picks are the player's own choices, such as a colour, in the game's encoding.
	Picks []byte `msgpack:"picks,omitempty"`
	// Seat is in the running or the last match, or NoSeat.
	Seat int `msgpack:"seat"`
	// Ready is set by the player and cleared by each start. The game's lobby rules say whether a match waits for it.
	Ready bool `msgpack:"ready,omitempty"`
	// Lesson is how many of the lesson's steps a pad has done, and Taught is set once that is all of them.
	Lesson int  `msgpack:"lesson,omitempty"`
	Taught bool `msgpack:"taught,omitempty"`
}

// Result is how one match ended.
type Result struct {
	Label string `msgpack:"label,omitempty"`
	// Replay is the id under which the store holds the match. It is empty if the store failed.
	Replay   string    `msgpack:"replay,omitempty"`
	Ticks    core.Tick `msgpack:"ticks"`
	Checksum uint64    `msgpack:"checksum"`
	// Players gives each seat's last occupant, or zero.
	Players []PlayerID `msgpack:"players"`
	// Data is the game's own account of the match, such as the standings.
	Data []byte `msgpack:"data,omitempty"`
	// Cut says why the match ended before its rules said so, if it did.
	Cut string `msgpack:"cut,omitempty"`
	// Saved is set if the match was saved. It serves as a room's code, which leads to the rest of the match.
	Saved string `msgpack:"saved,omitempty"`
	// More is set when the series has another match to come.
	More bool `msgpack:"more,omitempty"`
}

// Member finds a member.
func (v *View) Member(id MemberID) (Member, bool) {
	for _, m := range v.Members {
		if m.ID == id {
			return m, true
		}
	}
	return Member{}, false
}

// Leads reports whether a member may do what a leader does. A screen may while one of its pads is the Leader, so that
// no phone can hold a party up.
func (v *View) Leads(id MemberID) bool {
	leader, _ := v.Member(v.Leader)
	return id != 0 && (id == v.Leader || id == leader.Screen)
}

// MayRemove reports whether a member may remove a player other than itself.
func (v *View) MayRemove(by MemberID, player Player) bool {
	owner, _ := v.Member(player.Member)
	if owner.ID == by {
		return owner.Role == RoleScreen
	}
	return owner.Screen == by || v.Leads(by)
}

// AppendPlayersOn appends the players who look at a member's device: its own and those of its pads.
func (v *View) AppendPlayersOn(dst []Player, id MemberID) []Player {
	for _, p := range v.Players {
		if owner, _ := v.Member(p.Member); owner.ID == id || owner.Screen == id {
			dst = append(dst, p)
		}
	}
	return dst
}

// Result returns the result on show, or nil outside PhaseResults.
func (v *View) Result() *Result {
	if v.Phase != PhaseResults || len(v.Results) == 0 {
		return nil
	}
	return &v.Results[len(v.Results)-1]
}
