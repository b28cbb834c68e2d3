package flow

import (
	"fmt"
	"slices"

	clientlobby "github.com/retick/retick/client/lobby"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/room/roomcode"
)

// Visit is a tab's stay in one room.
type Visit struct {
	*scene.Race
	// Solo is nil online.
	Solo *scene.Solo
	Role message.Role
	// Outcome is that of the last race, or nil.
	Outcome *Outcome
	// Tag is that of [Flow.Claim], or "".
	Tag string

	changes uint64
	path    direct.Status
	// planned is set for a solo race with a lobby of its own.
	planned bool
	summary summary
	// asked is what the player last asked an online room to know them as, or nil.
	asked *self
	// seated are this device's own players, as they were when Devices was last read from them.
	seated []message.PlayerID
}

// IsScreen reports whether the tab is a party screen.
func (v *Visit) IsScreen() bool { return v.Role == message.RoleScreen }

// OffersFinish reports whether the race's menu lets the player retire, or finish a timed session.
func (v *Visit) OffersFinish() bool {
	if v.Solo != nil {
		return v.MayFinish() || v.MayRunOut()
	}
	return v.MayFinish() && (v.Timed() || len(v.Client.View().Results) > 0)
}

// RaceSolo starts a race against bots with the player's picks.
func (f *Flow) RaceSolo() {
	f.StartSolo(scene.Solo{Driver: f.Driver(), Picks: f.Settings.Race, Assets: f.ownTrack()})
}

// StartSolo starts a race with no server, and reports whether it could.
func (f *Flow) StartSolo(solo scene.Solo) bool {
	race, err := solo.Start(f.Client)
	if err != nil {
		f.Complain("The race cannot start", err)
		return false
	}
	f.enter(&Visit{Race: race, Solo: &solo, planned: solo.Lobby != nil})
	return true
}

// JoinTyped enters the room whose code the player has typed.
func (f *Flow) JoinTyped(typed string) {
	code, err := roomcode.Parse(typed)
	if err != nil {
		f.Complain("That is not a room code", err)
		return
	}
	f.Join(code, message.RolePlayer)
}

// Join enters a room, or makes one if there is no code.
func (f *Flow) Join(code string, role message.Role) {
	before := f.takeReleasedPlace(code, role)
	config := f.joining(code, role)
	config.Token = before.Token
	f.Client.Join(config)
	if f.followClient(); before.Devices != nil {
		f.setDevices(before.Devices)
	}
}

func (f *Flow) joining(code string, role message.Role) play.Config {
	return play.Config{
		Code: code, Role: role, Name: f.Settings.Name, Players: f.entrants(role, nil),
		Picks: picks.Encode(f.Settings.Race), Assets: f.ownTrack(),
	}
}

// Leave goes back to the title, or to the open screen. It asks first if that would lose a weekend.
func (f *Flow) Leave() {
	f.Client.Confirm("Leave", f.Client.Leave)
	f.followClient()
}

// stake is the client's [online.OwnPages.Stake].
func (f *Flow) stake() string {
	switch v := f.Visit; {
	case v == nil || v.Planned() || !f.Client.InSeries() || len(v.Client.View().AppendPlayersOn(nil, v.Client.Me())) == 0:
		return ""
	case v.Online():
		return "The weekend is not over, and you would lose the place that you have earned in it."
	default:
		return "The weekend is not over, and its sessions so far would be lost."
	}
}

// followClient makes the visit that of the client's room, which the client leaves by itself when it closes.
func (f *Flow) followClient() {
	switch room, link := f.Client.Room(), f.Client.Link(); {
	case f.Visit != nil && f.Visit.Client == room, f.Visit == nil && room == nil:
	case room == nil:
		f.enter(nil)
	default:
		f.enter(&Visit{Race: scene.RaceIn(f.Client), Role: link.Role})
	}
}

func (f *Flow) enter(v *Visit) { f.Visit, f.changed, f.menu = v, true, "" }

// noteRoom acts on what the room has said since the last call.
func (f *Flow) noteRoom() {
	v := f.Visit
	if v == nil || v.changes == v.Client.Changes() {
		return
	}
	v.changes, f.changed = v.Client.Changes(), true
	if denied := f.Client.Lobby().TakeDenied(); denied != "" {
		f.Say(denied)
		v.seated = nil
	}
	f.readDevices()
	if result := v.Client.View().Result(); result != nil {
		f.noteResult(result)
	}
}

// Rematch starts the race again, or goes on to the next session.
func (f *Flow) Rematch() {
	v := f.Visit
	switch _, due := v.NextStage(); {
	case v.Solo != nil && (v.Running() || !due):
		f.Client.Confirm("Start again", func() {
			if f.StartSolo(*v.Solo) {
				f.Claim(v.Tag)
			}
		})
	default:
		v.Client.Start()
	}
}

// SkipToRace passes over the rest of a weekend's timed sessions.
func (f *Flow) SkipToRace() {
	if f.InSeason() {
		f.Leave()
		f.SkipSeasonToRace()
	} else {
		f.Visit.Client.SkipAhead()
	}
}

// Waiting says who or what a room between races is waiting for.
func (v *Visit) Waiting() string {
	_, midWeekend := v.NextStage()
	switch room := v.Client.View(); {
	case room.Phase == message.PhaseLesson:
		return "Lesson: follow the steps on your phone."
	case room.Resuming:
		return clientlobby.Expecting(room)
	case room.Booked && room.Result() != nil:
		return wording.Either(midWeekend, "The next session starts by itself.", "")
	case room.Booked:
		return "The race starts by itself when the drivers are here."
	case len(room.Players) == 0:
		return "Waiting for drivers."
	case v.Client.Leads() && midWeekend:
		return "New picks for the race would end this weekend."
	case room.Leader == v.Client.Me():
		return "You lead this room."
	case v.Client.Leads():
		return "Start from here, or from " + leaderName(room) + "'s phone."
	default:
		return "Waiting for " + leaderName(room) + " to start."
	}
}

func leaderName(room *message.View) string {
	for _, player := range room.Players {
		if player.Member == room.Leader {
			return wording.Isolated(player.Name)
		}
	}
	return "the leader"
}

// RaceNote says where a race stands, if the race itself does not show it.
func (f *Flow) RaceNote() string {
	v := f.Visit
	share, loading := v.Client.Loading()
	switch {
	case loading:
		return fmt.Sprintf("Joining the race… %.0f%%", 100*share)
	case v.Match == nil:
		return "Joining the race…"
	case v.Client.View().Pause != nil:
		return f.Client.Status().Text
	case !v.Client.Session().Started() && v.Solo == nil:
		return "Waiting for every driver…"
	case v.Client.View().Phase == message.PhaseSaving:
		return wording.Either(v.botsAreRacing(), "The bots are racing to the flag…", "Saving the replay…")
	case v.FastForwarding():
		left := int(sim.Game.State(v.Match).SessionLeft) / sim.TickRate
		return "Running out the session… " + wording.Either(left > 0, fmt.Sprintf("%d:%02d", left/60, left%60), "last laps")
	case v.KnockedOut():
		return "You are out of qualifying."
	case len(v.OwnRacers()) == 0 && len(f.OwnPlayers()) > 0:
		return "You have a seat in the next race."
	default:
		return ""
	}
}

func (v *Visit) botsAreRacing() bool {
	return slices.ContainsFunc(sim.Game.State(v.Match).Racers, func(r sim.Racer) bool { return r.Status == sim.Running })
}
