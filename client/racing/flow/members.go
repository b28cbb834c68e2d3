package flow

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room/message"
)

const slowPingMillis = 150

// Members returns the room's list of drivers and free seats.
func (f *Flow) Members() ui.Node {
	room, list := f.Visit.Client.View(), ui.New("ul#members")
	race, _ := f.Picks()
	for _, player := range room.Players {
		list.Children = append(list.Children, f.member(player, race))
	}
	for range min(room.MaxPlayers, sim.MaxSeats) - len(room.Players) {
		list.Children = append(list.Children, ui.Text("li.open", wording.Either(race.Bots == sim.NoBots.String(), "Free seat", "Free seat: a bot drives")))
	}
	return list
}

func (f *Flow) member(player message.Player, race picks.Race) ui.Node {
	v, room, driver := f.Visit, f.Visit.Client.View(), DriverOf(player)
	member, _ := room.Member(player.Member)
	own, pad, lesson := member.ID == v.Client.Me(), member.Role == message.RolePad, room.Phase == message.PhaseLesson
	progress := wording.Either(player.Taught, "✓ ready", fmt.Sprintf("step %d of %d", player.Lesson+1, message.LessonSteps))
	tags := wording.JoinPresent(
		wording.Either(own && !v.IsScreen(), "you", ""),
		wording.Either(member.Screen != v.Client.Me() && !own && v.IsScreen(), "elsewhere", ""),
		wording.Either(pad && lesson, progress, ""),
		wording.Either(member.ID == room.Leader && member.Role != message.RoleScreen, "leader", ""),
		wording.Either(pad, "phone", ""),
		wording.Either(race.Class == picks.CircuitCars, strings.ToLower(VehicleOf(driver.Vehicle).Title), ""),
	)
	slow := !member.Connected || member.PingMillis >= slowPingMillis
	remove := ui.New("button.round.quiet", parts.Icon("close")).With("aria-label", "Remove "+player.Name)
	remove.OnPress, remove.Once = func() { v.Client.RemovePlayer(player.ID) }, true
	return ui.New("li"+wording.Either(member.Connected, "", ".away"),
		parts.Livery(driver.Livery),
		ui.New("div.driver", ui.Text("bdi", player.Name), ui.Text("small.tags", tags)),
		ui.Text("span.ping"+wording.Either(slow, ".slow", ""), wording.Either(member.Connected, strconv.Itoa(member.PingMillis)+" ms", "away")),
		ui.If(room.MayRemove(v.Client.Me(), player), remove),
	)
}

// Colours returns the livery that the player has, which in a room may not be the one that they asked for, and those
// that others there have.
func (f *Flow) Colours() (own uint8, taken []uint8) {
	if own = f.Settings.Driver.Livery; !f.InRoom() {
		return own, nil
	}
	for _, player := range f.Visit.Client.View().Players {
		if player.Member == f.Visit.Client.Me() {
			own = DriverOf(player).Livery
		} else {
			taken = append(taken, DriverOf(player).Livery)
		}
	}
	return own, taken
}

// PickColour changes the player's livery, unless someone in the room has that one.
func (f *Flow) PickColour(livery uint8) {
	if _, taken := f.Colours(); slices.Contains(taken, livery) {
		f.Say("Someone has that colour.")
		return
	}
	f.changeSelf(func(s *self) { s.driver.Livery = livery })
}

// TakeSeat makes a spectator a player.
func (f *Flow) TakeSeat() { f.Join(f.Visit.Client.Code(), message.RolePlayer) }
