package flow

import (
	"slices"

	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room/message"
)

// Driver returns the player, as their settings have them.
func (f *Flow) Driver() message.Entrant {
	return message.Entrant{Name: f.Settings.Name, Picks: picks.Encode(f.Settings.Driver)}
}

// DriverOf returns a player's picks.
func DriverOf(player message.Player) picks.Driver {
	driver, _ := picks.Decode[picks.Driver](player.Picks) // The room has checked them.
	return driver
}

// OwnPlayers returns the players who drive with this computer's own devices, in their order.
func (f *Flow) OwnPlayers() []message.Player { return f.Client.Lobby().Own() }

// OwnDrivers returns the key in the settings of each of this computer's own drivers.
func (f *Flow) OwnDrivers() []string {
	if f.Visit == nil || !f.Visit.IsScreen() {
		return []string{""}
	}
	names := make([]string, len(f.Visit.Devices))
	for i, device := range f.Visit.Devices {
		names[i] = device.String()
	}
	return names
}

// entrants returns the players of this device.
func (f *Flow) entrants(role message.Role, devices []controls.Device) []message.Entrant {
	if role == message.RolePlayer {
		return []message.Entrant{f.Driver()}
	}
	players := make([]message.Entrant, len(devices))
	for i, device := range devices {
		players[i] = message.Entrant{Name: device.String(), Picks: picks.Encode(f.Settings.DriverAt(device.String()))}
	}
	return players
}

// SaveDriver keeps the settings after a change to the player's own choices, and tells the room.
func (f *Flow) SaveDriver() {
	f.SaveSettings()
	if v := f.Visit; v != nil && v.Solo == nil {
		v.Client.SetPlayers(f.entrants(v.Role, v.Devices)...)
	}
	// A room's page waits for the room's answer.
	f.changed = f.changed || !f.InRoom()
}

// PickCar changes the car of one of the [Flow.OwnDrivers].
func (f *Flow) PickCar(owner string, chosen Car) {
	if owner == "" {
		f.Settings.Driver.Vehicle, f.Settings.Driver.Trim = chosen.Vehicle, chosen.Trim
	} else {
		f.Settings.Cars[owner] = chosen
	}
	f.SaveDriver()
}

// PickTrim changes a driver's setup between sessions.
func (f *Flow) PickTrim(owner string, trim uint8) {
	f.PickCar(owner, Car{f.Settings.DriverAt(owner).Vehicle, trim})
	if v := f.Visit; v != nil && v.Solo != nil {
		driver := DriverOf(f.OwnPlayers()[0])
		driver.Trim = trim
		v.Solo.Driver.Picks = picks.Encode(driver)
		v.Client.SetPlayers(v.Solo.Driver)
	}
}

// AddKeyboardDriver seats someone at this screen, on the first part of the keyboard that is free.
func (f *Flow) AddKeyboardDriver() {
	for index := range controls.Layouts {
		if f.AddDriver(controls.Device{Index: index}) {
			return
		}
	}
}

// AddDriver seats someone at this screen, unless their device is taken.
func (f *Flow) AddDriver(device controls.Device) bool {
	if slices.Contains(f.Visit.Devices, device) {
		return false
	}
	f.setDevices(append(f.Visit.Devices, device))
	return true
}

func (f *Flow) setDevices(devices []controls.Device) {
	v := f.Visit
	v.Devices = devices
	v.Client.SetPlayers(f.entrants(v.Role, devices)...)
	f.savePlace()
}

// keepSeatedDevices forgets a driver for whom the room had no place.
func (f *Flow) keepSeatedDevices() {
	if seated := len(f.OwnPlayers()); seated < len(f.Visit.Devices) {
		f.setDevices(f.Visit.Devices[:seated])
	}
}

// RemovePlayer takes one of this screen's own drivers away, or puts another's device out of the room.
func (f *Flow) RemovePlayer(id message.PlayerID) {
	v := f.Visit
	hasID := func(p message.Player) bool { return p.ID == id }
	if own := slices.IndexFunc(f.OwnPlayers(), hasID); own >= 0 && own < len(v.Devices) {
		f.setDevices(slices.Delete(v.Devices, own, own+1))
	} else if index := slices.IndexFunc(v.Client.View().Players, hasID); index >= 0 {
		v.Client.Remove(v.Client.View().Players[index].Member)
	}
}

// Mirrors returns the choice of the driver in each seat that looks at this screen: from the settings for this
// computer's own, and from the room for phones.
func (f *Flow) Mirrors() map[int]picks.Mirror {
	client, owners, mirrors := f.Visit.Client, f.OwnDrivers(), map[int]picks.Mirror{}
	for _, player := range client.View().AppendPlayersOn(nil, client.Me()) {
		driver := DriverOf(player)
		if player.Member == client.Me() && len(owners) > 0 {
			driver.Mirror, owners = f.Settings.Mirrors[owners[0]], owners[1:]
		}
		mirrors[player.Seat] = driver.Mirror
	}
	return mirrors
}
