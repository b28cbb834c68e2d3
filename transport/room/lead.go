package room

import (
	"slices"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

// leads reports whether a member may do what a leader does. See [message.View.Leads].
func (r *Room) leads(m *member) bool {
	leader := r.member(r.Leader)
	return leader != nil && (m == leader || m.ID == leader.Screen)
}

func (r *Room) mayLead(m *member) *transport.Refusal {
	if r.leaderless() {
		return refusal(message.NotLeader, "This room has no leader, so nobody can do that.")
	}
	if !r.leads(m) {
		return refusal(message.NotLeader, "Only the room's leader can do that.")
	}
	return nil
}

// noteIdle takes a pad's word on whether anyone is attending to it.
func (r *Room) noteIdle(m *member, idle bool) {
	if idle = idle && m.Role == message.RolePad; idle != m.idle {
		m.idle, m.idleSince = idle, r.now
	}
}

// yieldsTo reports whether a leader gives way to another member: a screen, or a phone that has been put down, to a
// phone in use.
func (r *Room) yieldsTo(leader, other *member) bool {
	putDown := leader.idle && r.now.Sub(leader.idleSince) >= idleGrace
	return other.Role == message.RolePad && !other.idle && (leader.Role == message.RoleScreen || putDown)
}

// dismiss carries out a Remove.
func (r *Room) dismiss(by *member, request *message.Remove) *transport.Refusal {
	target := r.member(request.Member)
	if player := r.player(request.Player); player != nil {
		target = r.member(player.Member)
	} else if request.Player != 0 || target == nil {
		return nil // It has just left.
	}
	if target != by && target.Screen != by.ID || r.leaderless() {
		if denied := r.mayLead(by); denied != nil {
			return denied
		}
	}
	shared := slices.ContainsFunc(r.Players, func(p message.Player) bool { return p.Member == target.ID && p.ID != request.Player })
	if request.Player == 0 || !shared && target.Role != message.RoleScreen {
		return r.expel(by, target)
	}
	if r.inMatch(target) {
		return refusal(message.WrongPhase, "A player can be taken off a shared device once the match is over.")
	}
	r.removePlayers(func(p message.Player) bool { return p.ID == request.Player })
	r.changed()
	return nil
}

// vacated returns the first of a Hello's spare tokens whose member has no connection, or "". A browser may have
// had another player signed in, whose seats stay theirs.
func (r *Room) vacated(hello *message.Hello, who Identity) string {
	for _, spare := range hello.Spares[:min(len(hello.Spares), message.MaxSpares)] {
		token, _ := message.SplitToken(spare)
		hash := hashToken(token)
		if slices.ContainsFunc(r.Members, func(m *member) bool {
			return m.Token == hash && m.Role == hello.Role && m.link == nil && m.Identity.ID == who.ID
		}) {
			return spare
		}
	}
	return ""
}
