package room

import (
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

// member is one device. Its exported fields are in the record.
type member struct {
	ID     message.MemberID `msgpack:"id"`
	Role   message.Role     `msgpack:"role"`
	Name   string           `msgpack:"name"`
	Screen message.MemberID `msgpack:"screen"`
	Token  tokenHash        `msgpack:"token_hash"`

	Identity Identity `msgpack:"identity"`
	// Reserved is set if a booking or a saved match made the member, and Awaited until its device first comes.
	Reserved bool `msgpack:"reserved"`
	Awaited  bool `msgpack:"awaited"`
	// Saved is set if it was a saved match.
	Saved bool `msgpack:"saved"`

	link *link
	// joinedAt is zero after a recovery.
	joinedAt, lostAt time.Time
	// mayReturn is set once the member has been given a token.
	mayReturn bool
	// returned is set once it has come back after a recovery.
	returned bool
	// idle is set for a pad that has been put down.
	idle      bool
	idleSince time.Time
	// storedAt is the version of the record that must be stored before a welcome.
	storedAt uint64
}

func (m *member) connected() bool { return m.link != nil && m.link.welcomed }

// goneFor reports whether a member has had no connection for at least so long.
func (r *Room) goneFor(m *member, time time.Duration) bool {
	return m.link == nil && r.now.Sub(m.lostAt) >= time
}

func (r *Room) member(id message.MemberID) *member {
	for _, m := range r.Members {
		if m.ID == id {
			return m
		}
	}
	return nil
}

func (r *Room) count(role message.Role) (n int) {
	for _, m := range r.Members {
		if m.Role == role {
			n++
		}
	}
	return n
}

func (r *Room) memberName(text, fallback string) string {
	return distinctName(text, fallback, func(name string) bool {
		return slices.ContainsFunc(r.Members, func(m *member) bool { return strings.EqualFold(m.Name, name) })
	})
}

// playersOn counts a device's own players and its pads.
func (r *Room) playersOn(id message.MemberID) (n int) {
	for _, p := range r.Players {
		if id != 0 && (p.Member == id || r.member(p.Member).Screen == id) {
			n++
		}
	}
	return n
}

// inMatch reports whether the running match has a seat that is played on or from a member's device.
func (r *Room) inMatch(m *member) bool {
	return r.Phase == message.PhasePlaying && slices.ContainsFunc(r.Players, func(p message.Player) bool {
		return p.Seat != message.NoSeat && (p.Member == m.ID || r.member(p.Member).Screen == m.ID)
	})
}

// displace removes the longest lost of some members, to make way for someone who is here.
func (r *Room) displace(among func(*member) bool) bool {
	var longest *member
	for _, m := range r.Members {
		if r.goneFor(m, absentGrace) && among(m) && !r.inMatch(m) && !r.keepsPlace(m) && (longest == nil || m.lostAt.Before(longest.lostAt)) {
			longest = m
		}
	}
	if longest != nil {
		r.remove(longest, nil)
	}
	return longest != nil
}

// makePlace finds places in the room, and on a member's device, for more players.
func (r *Room) makePlace(m *member, more int) *transport.Refusal {
	most := MaxPlayersOnScreen
	if m.Role == message.RolePad {
		most = 1
	}
	if r.playersOn(m.ID)+more > most {
		return refusal(message.Full, "This device can have at most %d playing on it.", most)
	}
	hasPlayers := func(other *member) bool {
		return slices.ContainsFunc(r.Players, func(p message.Player) bool { return p.Member == other.ID })
	}
	for more > 0 && len(r.Players)+more > r.seating.Max {
		if !r.displace(hasPlayers) {
			return refusal(message.Full, "This room is full: it takes %d players. You can still watch.", r.seating.Max)
		}
	}
	return nil
}

// screenFor finds a screen with a place for a pad: the one asked for, or with zero the first.
func (r *Room) screenFor(wanted message.MemberID) (message.MemberID, *transport.Refusal) {
	var screens []message.MemberID
	for _, m := range r.Members {
		if m.Role == message.RoleScreen && (m.ID == wanted || wanted == 0 && !r.goneFor(m, absentGrace)) {
			screens = append(screens, m.ID)
		}
	}
	if len(screens) == 0 {
		return 0, refusal(message.NoScreen, "No screen is waiting for this phone. Scan the code on a screen that is in the room.")
	}
	for _, id := range screens {
		if r.playersOn(id) < MaxPlayersOnScreen {
			return id, nil
		}
	}
	for _, id := range screens {
		if r.displace(func(m *member) bool { return m.Screen == id }) {
			return id, nil
		}
	}
	return 0, refusal(message.Full, "This screen is full: it takes %d players.", MaxPlayersOnScreen)
}

// adoptPads gives a screen with no pads those whose own screen has left, or was
// lost before this one came: most likely it is the same television, without its token.
func (r *Room) adoptPads(screen *member) {
	if slices.ContainsFunc(r.Members, func(m *member) bool { return m.Screen == screen.ID }) {
		return
	}
	for _, m := range r.Members {
		if m.Role != message.RolePad || r.playersOn(screen.ID) == MaxPlayersOnScreen {
			continue
		}
		if old := r.member(m.Screen); old == nil || r.goneFor(old, absentGrace) && !old.lostAt.After(screen.joinedAt) {
			m.Screen = screen.ID
			r.changed()
		}
	}
}

func removedRefusal() *transport.Refusal {
	return refusal(message.Removed, "The room's leader removed you.")
}

// remove takes a member out for good, and empties its seats.
func (r *Room) remove(m *member, reason *transport.Refusal) {
	if m.link != nil {
		m.mayReturn = false
		r.drop(m.link, reason) // It comes back here.
		return
	}
	r.removePlayers(func(p message.Player) bool { return p.Member == m.ID })
	r.Members = slices.DeleteFunc(r.Members, func(other *member) bool { return other == m })
	for _, other := range r.Members {
		if other.Screen == m.ID {
			other.Screen = 0
		}
	}
	r.viewStale = true
	if m.Role != message.RoleSpectator {
		r.changed()
	}
}

// chooseLeader passes the lead on from a member who has gone, or who yields it.
func (r *Room) chooseLeader() {
	if r.leaderless() {
		return
	}
	leader := r.member(r.Leader)
	if leader != nil && r.goneFor(leader, leadGrace) {
		leader = nil
	}
	for _, m := range r.Members {
		if !m.connected() || m.Role == message.RoleSpectator {
			continue
		}
		if leader == nil || r.yieldsTo(leader, m) {
			leader = m
		}
	}
	if leader != nil && leader.ID != r.Leader {
		r.Leader = leader.ID
		r.changed()
	}
}

// expire applies the timeouts.
func (r *Room) expire() {
	for _, l := range r.links {
		if l.member == nil && r.now.Sub(l.since) >= helloTimeout {
			r.drop(l, refusal(transport.Unavailable, "The room heard no hello."))
		}
	}
	for i := len(r.Members) - 1; i >= 0; i-- {
		m, memory := r.Members[i], partyMemory
		if m.Role == message.RolePlayer && !r.inSeries() {
			memory = playerMemory
		}
		if m.link != nil && (m.Role == message.RolePlayer || m.Role == message.RoleScreen) {
			r.attended = r.now
			if m.Role == message.RoleScreen {
				r.adoptPads(m)
			}
		} else if r.goneFor(m, memory) && !r.inMatch(m) && !r.keepsPlace(m) {
			r.remove(m, nil)
		}
	}
	unattended := r.now.Sub(r.attended)
	if deserted := unattended >= absentGrace; deserted != r.deserted {
		r.deserted, r.viewStale = deserted, true
	}
	abandoned := len(r.Members) == 0 && len(r.links) == 0 && (r.LastMember > 0 || unattended >= helloTimeout)
	if (abandoned || unattended >= r.config.Limits.EmptyTime) && !r.expectsPlayers() {
		r.Close("The room has ended, because its players have left.")
	}
}
