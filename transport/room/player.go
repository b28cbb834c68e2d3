package room

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

// vet finds a newcomer whom the lobby rules refuse, before anyone has been displaced for them.
func (r *Room) vet(entrants []message.Entrant) *transport.Refusal {
	if len(r.Players)+len(entrants) <= min(r.seating.Max, MaxPlayersOnScreen) || len(entrants) > MaxPlayersOnScreen {
		return nil
	}
	for _, entrant := range entrants {
		if _, reason := r.checkPlayer(entrant.Picks, nil); reason != nil {
			if _, always := r.checkPlayer(nil, nil); always != nil {
				return reason
			}
		}
	}
	return nil
}

// addPlayer gives the defaults to a player whose picks are refused, since those that a device remembers from another day
// should not keep it out. If the lobby rules refuse the defaults too, they refuse the player.
func (r *Room) addPlayer(m *member, entrant message.Entrant) (added bool, reason *transport.Refusal) {
	r.LastPlayer++
	r.Players = append(r.Players, message.Player{ID: r.LastPlayer, Member: m.ID, Seat: message.NoSeat})
	player := &r.Players[len(r.Players)-1]
	if reason = r.describe(player, entrant); reason != nil && r.describe(player, message.Entrant{Name: entrant.Name}) != nil {
		r.Players = r.Players[:len(r.Players)-1]
		return false, reason
	}
	r.dropIn()
	return true, reason
}

// describe sets a player's name, and their picks if the lobby rules accept them.
func (r *Room) describe(player *message.Player, entrant message.Entrant) *transport.Refusal {
	if m := r.member(player.Member); m.Identity.Name != "" && r.playersOf(m)[0] == player.ID {
		entrant.Name = m.Identity.Name
	}
	player.Name = distinctName(entrant.Name, "Player", func(name string) bool {
		return slices.ContainsFunc(r.Players, func(p message.Player) bool { return p.ID != player.ID && strings.EqualFold(p.Name, name) })
	})
	player.Ready = entrant.Ready && r.Phase != message.PhasePlaying && r.Phase != message.PhaseSaving
	if r.Booking != nil && slices.Contains(r.Booking.Fixed, player.ID) {
		return nil
	}
	var others [][]byte
	for _, p := range r.Players {
		if p.ID != player.ID {
			others = append(others, p.Picks)
		}
	}
	picks, reason := r.checkPlayer(entrant.Picks, others)
	if reason == nil {
		player.Picks = picks
	}
	return reason
}

func (r *Room) checkPlayer(picks []byte, others [][]byte) ([]byte, *transport.Refusal) {
	if len(picks) > maxPlayerPickBytes {
		return nil, invalid(fmt.Errorf("a player's picks may have at most %d bytes", maxPlayerPickBytes))
	}
	picks, err := r.config.Lobby.CheckPlayer(picks, others)
	if err != nil {
		return nil, invalid(err)
	}
	return picks, nil
}

func (r *Room) playersOf(m *member) (own []message.PlayerID) {
	for _, p := range r.Players {
		if p.Member == m.ID {
			own = append(own, p.ID)
		}
	}
	return own
}

func (r *Room) setPlayers(m *member, entrants []message.Entrant) (reason *transport.Refusal) {
	own := r.playersOf(m)
	switch {
	case m.Role == message.RoleSpectator:
		return refusal(message.Invalid, "A spectator has no players. Join the room to play.")
	case r.reservedOnly() && len(entrants) != len(own):
		return refusal(message.Invalid, "The seats in this room are reserved, so no player can be added or taken off.")
	case len(entrants) == 0 && m.Role != message.RoleScreen:
		return refusal(message.Invalid, "Only a screen can stay in the room with no player of its own.")
	case len(entrants) < len(own) && r.inMatch(m):
		return refusal(message.WrongPhase, "A player can be taken off this device once the match is over.")
	case len(entrants) > len(own):
		if reason := r.vet(entrants[len(own):]); reason != nil {
			return reason
		}
		if reason := r.makePlace(m, len(entrants)-len(own)); reason != nil {
			return reason
		}
	}
	r.removePlayers(func(p message.Player) bool { return slices.Index(own, p.ID) >= len(entrants) })
	for i, entrant := range entrants {
		var denied *transport.Refusal
		if i < len(own) {
			denied = r.describe(r.player(own[i]), entrant)
		} else {
			_, denied = r.addPlayer(m, entrant)
		}
		reason = cmp.Or(denied, reason)
	}
	r.changed()
	return reason
}

func (r *Room) player(id message.PlayerID) *message.Player {
	for i := range r.Players {
		if r.Players[i].ID == id {
			return &r.Players[i]
		}
	}
	return nil
}

func (r *Room) removePlayers(leaving func(message.Player) bool) {
	r.noteSitters()
	for _, p := range r.Players {
		if leaving(p) && p.Seat != message.NoSeat && r.Phase == message.PhasePlaying {
			r.match.host.Vacate(rollback.SeatsOf(p.Seat))
		}
	}
	r.Players = slices.DeleteFunc(r.Players, leaving)
	r.dropIn()
}

// dropIn gives free seats to waiting players, in a match that allows it.
func (r *Room) dropIn() {
	if r.Phase != message.PhasePlaying || !r.Match.DropIn {
		return
	}
	for seat, occupant := range r.Match.Seats {
		waiting := slices.IndexFunc(r.Players, func(p message.Player) bool {
			return p.Seat == message.NoSeat && r.member(p.Member).link != nil
		})
		if waiting >= 0 && r.player(occupant) == nil {
			r.Players[waiting].Seat, r.Match.Seats[seat] = seat, r.Players[waiting].ID
			r.changed()
		}
	}
}

// seatsOf lists the seats that a member's connection sends inputs for.
func (r *Room) seatsOf(m *member) (seats []int) {
	for _, p := range r.Players {
		if p.Member == m.ID && p.Seat != message.NoSeat {
			seats = append(seats, p.Seat)
		}
	}
	return seats
}

// present lists the players who would be seated if a match started now.
func (r *Room) present() (players []message.Player) {
	for _, p := range r.Players {
		m := r.member(p.Member)
		if m.Role == message.RolePad {
			// A locked phone is woken when its owner sees the match begin, and a match never waits for a pad.
			p.Ready = p.Ready || m.idle
			m = r.member(m.Screen)
		}
		if r.leaderless() || m != nil && !r.goneFor(m, absentGrace) {
			players = append(players, p)
		}
	}
	return players
}
