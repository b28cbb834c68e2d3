package pages

import (
	"errors"
	"time"

	"github.com/retick/retick/client/browser/netstats"
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/pages/internal/route"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
)

// visit is this tab's stay in one room.
type visit struct {
	*scene.Race
	// solo is nil online, and room is zero in a solo race.
	solo *scene.Solo
	room route.Room

	token   string
	changes uint64
	stats   netstats.Overlay
	// mirrors holds the choice of the driver in each seat.
	mirrors map[int]picks.Mirror
	// dismissed is the number of the race whose results the player has closed.
	dismissed uint32
	outcome   *outcome
	// earlier holds the replay of each session of a weekend so far.
	earlier map[int]recording
	// inSeason is set for a session of the championship, and seasonSession counts those before it.
	inSeason      bool
	seasonSession int
}

// place is what a reload needs to come back to a room.
type place struct {
	Code    string            `msgpack:"code"`
	Role    message.Role      `msgpack:"role"`
	Token   string            `msgpack:"token"`
	Devices []controls.Device `msgpack:"devices"`
}

const placeKey = "place"

// takeChange reports whether the room has changed since the last call.
func (v *visit) takeChange() bool {
	last := v.changes
	v.changes = v.Client.Changes()
	return v.changes != last
}

func (v *visit) isScreen() bool { return v.room.Role == message.RoleScreen }

func (a *app) driver() message.Entrant {
	return message.Entrant{Name: a.settings.Name, Picks: picks.Encode(a.settings.Driver)}
}

// ownDrivers returns the key in the settings of each of this computer's own drivers.
func (a *app) ownDrivers() []string {
	if a.visit == nil || !a.visit.isScreen() {
		return []string{""}
	}
	names := make([]string, len(a.visit.Devices))
	for i, device := range a.visit.Devices {
		names[i] = device.String()
	}
	return names
}

// entrants returns the players of this device.
func (a *app) entrants(role message.Role, devices []controls.Device) []message.Entrant {
	if role == message.RolePlayer {
		return []message.Entrant{a.driver()}
	}
	players := make([]message.Entrant, len(devices))
	for i, device := range devices {
		players[i] = message.Entrant{Name: device.String(), Picks: picks.Encode(a.settings.driverAt(device.String()))}
	}
	return players
}

func (a *app) startSolo(solo scene.Solo) {
	race, err := solo.Start()
	if err != nil {
		a.complain("The race cannot start", err)
		return
	}
	a.enterSolo(solo, race)
}

func (a *app) enterSolo(solo scene.Solo, race *scene.Race) {
	v := &visit{Race: race, solo: &solo, earlier: map[int]recording{}, inSeason: solo.Lobby != nil}
	if v.inSeason {
		v.seasonSession = len(a.season.current.Replays)
	}
	a.enter(v)
}

// join enters a room, or makes one if there is no code.
func (a *app) join(room route.Room) {
	before := storage.Load(a.tab, placeKey, place{})
	if room.Code == "" || before.Code != room.Code || before.Role != room.Role {
		before = place{}
	}
	race := scene.Join(play.Config{
		Dial: a.dial, Code: room.Code, Token: before.Token, Role: room.Role,
		Name: a.settings.Name, Players: a.entrants(room.Role, before.Devices),
		Picks: picks.Encode(a.settings.Race), Assets: a.ownTrack(),
	})
	race.Devices = before.Devices
	a.enter(&visit{Race: race, room: room, earlier: map[int]recording{}})
}

// enter leaves the present room, if any, for another or for none.
func (a *app) enter(next *visit) {
	if old := a.visit; old != nil {
		old.Client.Leave()
		a.tab.Remove(placeKey)
	}
	a.visit, a.screening = next, nil
	a.turnTo(titlePage)
	a.showPicks()
	a.showAddress()
	a.advancedAt = time.Now()
	a.refresh()
}

func (a *app) leave() {
	a.enter(nil)
	a.focusPage()
}

func (a *app) advanceVisit(elapsed time.Duration) {
	v := a.visit
	wasRunning := v.Running()
	v.Client.SetPaused(a.covered || a.hidden || a.stage.Building())
	a.rig.Touch = a.touch.input(v.Match)
	v.Advance(elapsed, &a.rig)

	if v.Client.Status() == roomlink.Closed {
		a.explainClosing(v)
		return
	}
	if denied := v.Client.TakeDenied(); denied != nil {
		a.toast(denied.Message)
		a.keepSeatedDevices()
		a.showPicks()
	}
	if v.solo == nil && v.token != v.Client.Token() {
		v.token, v.room.Code = v.Client.Token(), v.Client.Code()
		a.savePlace()
		a.showAddress()
	}
	if v.Running() && !wasRunning && a.screening != nil {
		a.closeTheatre()
	}
}

func (a *app) savePlace() {
	v := a.visit
	storage.Save(a.tab, placeKey, place{v.room.Code, v.room.Role, v.token, v.Devices})
}

// explainClosing goes back to the title, and says why with what can be done about it.
func (a *app) explainClosing(v *visit) {
	err := v.Client.Err()
	a.visit = nil
	a.showAddress()
	a.refresh()
	var cause transport.Cause
	if refusal, ok := errors.AsType[*transport.Refusal](err); ok {
		cause = refusal.Cause
	}
	switch cause {
	case transport.NoRoom:
		a.complain("No such room", err)
	case message.Full:
		a.offer("The room is full", err, "Watch instead", func() { a.join(route.Room{Code: v.room.Code, Role: message.RoleSpectator}) })
	case message.Replaced:
		a.offer("Playing in another tab", err, "Play here instead", func() { a.join(v.room) })
	case message.Outdated:
		a.offer("The game has been updated", err, "Reload", func() { reloadAt(v.room) })
	case message.Removed:
		// The token only keeps a removed tab from dialling again by itself.
		a.tab.Remove(placeKey)
		a.complain("Out of the room", err)
	default:
		if v.solo != nil {
			a.complain("The race has stopped", err)
			return
		}
		a.offer("No connection to the room", err, "Try again", func() { a.join(v.room) })
	}
}
