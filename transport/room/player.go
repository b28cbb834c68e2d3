package room

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

func (r *Room) addPlayer(m *member, entrant message.Entrant) {
	r.LastPlayer++
	r.Players = append(r.Players, message.Player{ID: r.LastPlayer, Member: m.ID, Seat: message.NoSeat})
	player := &r.Players[len(r.Players)-1]
	if reason := r.describe(player, entrant); reason != nil {
		// Picks that a device remembers from another day should not keep it out.
		m.link.deny(reason)
		_ = r.describe(player, message.Entrant{Name: entrant.Name}) // At worst the player has no picks.
	}
	r.dropIn()
}

// describe sets a player's name, and their picks if the lobby rules accept them.
func (r *Room) describe(player *message.Player, entrant message.Entrant) *transport.Refusal {
	player.Name = distinctName(entrant.Name, "Player", func(name string) bool {
		return slices.ContainsFunc(r.Players, func(p message.Player) bool { return p.ID != player.ID && strings.EqualFold(p.Name, name) })
	})
	player.Ready = entrant.Ready && r.Phase != message.PhasePlaying && r.Phase != message.PhaseSaving
	if len(entrant.Picks) > maxPlayerPickBytes {
		return invalid(fmt.Errorf("a player's picks may have at most %d bytes", maxPlayerPickBytes))
	}
	var others [][]byte
	for _, p := range r.Players {
		if p.ID != player.ID {
			others = append(others, p.Picks)
		}
	}
	picks, err := r.config.Lobby.CheckPlayer(entrant.Picks, others)
	if err != nil {
		return invalid(err)
	}
	player.Picks = picks
	return nil
}

func (r *Room) setPlayers(m *member, entrants []message.Entrant) (reason *transport.Refusal) {
	var own []message.PlayerID
	for _, p := range r.Players {
		if p.Member == m.ID {
			own = append(own, p.ID)
		}
	}
	switch {
	case m.Role == message.RoleSpectator:
		return refusal(message.Invalid, "A spectator has no players. Join the room to play.")
	case len(entrants) == 0 && m.Role != message.RoleScreen:
		return refusal(message.Invalid, "Only a screen can stay in the room with no player of its own.")
	case len(entrants) < len(own) && r.inMatch(m):
		return refusal(message.WrongPhase, "A player can be taken off this device once the match is over.")
	case len(entrants) > len(own):
		if reason := r.makePlace(m, len(entrants)-len(own)); reason != nil {
			return reason
		}
	}
	r.removePlayers(func(p message.Player) bool { return slices.Index(own, p.ID) >= len(entrants) })
	for i, entrant := range entrants {
		if i >= len(own) {
			r.addPlayer(m, entrant)
		} else if denied := r.describe(r.player(own[i]), entrant); denied != nil {
			reason = denied
		}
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
		if m != nil && !r.goneFor(m, absentGrace) {
			players = append(players, p)
		}
	}
	return players
}
