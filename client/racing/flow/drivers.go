package flow

import (
	"slices"
	"strings"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room"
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
		driver := f.Settings.DriverAt(device.String())
		driver.Device = numberOf(device)
		players[i] = message.Entrant{Name: device.String(), Picks: picks.Encode(driver)}
	}
	return players
}

// Self returns the player's name and picks. In a room they are as the player last had them there, whatever another tab
// has put in the settings since.
func (f *Flow) Self() (name string, driver picks.Driver) {
	switch v := f.Visit; {
	case v == nil || v.Solo != nil || v.IsScreen() || len(f.OwnPlayers()) == 0:
		return f.Settings.Name, f.Settings.Driver
	case v.asked != nil:
		return v.asked.name, v.asked.driver
	case f.Settings.Name == "":
		return "", DriverOf(f.OwnPlayers()[0])
	default:
		return f.OwnPlayers()[0].Name, DriverOf(f.OwnPlayers()[0])
	}
}

// self is a player's own choices.
type self struct {
	name   string
	driver picks.Driver
}

// changeSelf makes a change in the settings, and in the room.
func (f *Flow) changeSelf(change func(*self)) {
	var asked self
	asked.name, asked.driver = f.Self()
	kept := self{f.Settings.Name, f.Settings.Driver}
	change(&asked)
	change(&kept)
	f.Settings.Name, f.Settings.Driver = kept.name, kept.driver
	f.SaveSettings()
	if v := f.Visit; v != nil && v.Solo == nil && v.Role == message.RolePlayer {
		v.asked = &asked
		v.Client.SetPlayers(message.Entrant{Name: asked.name, Picks: picks.Encode(asked.driver)})
	}
	// A room's page waits for the room's answer.
	f.changed = f.changed || !f.InRoom()
}

// Rename takes the player's name as it is being typed.
func (f *Flow) Rename(typed string) {
	f.typedName = typed
	f.changeSelf(func(s *self) { s.name = room.CleanName(typed) })
}

// NameField returns an input for the player's name, for a screen to show, and the line that says if it is cut.
func (f *Flow) NameField(selector, label string) (field, warning ui.Node) {
	cut := wording.Either(room.CleanName(f.typedName) == f.Settings.Name, NameWarning(f.typedName), "")
	field = ui.Input(selector, "text", label, f.Settings.Name, f.Rename).With("placeholder", "Player").With("dir", "auto")
	return field, ui.If(cut != "", ui.Text("p.hint", cut).With("role", "status"))
}

// NameWarning says how a name is cut, if it is.
func NameWarning(typed string) string {
	// Whatever fits is kept whole, so only a name at the limit has no room for more.
	if name := room.CleanName(typed); name != "" && room.CleanName(typed+"x") == name && name != strings.TrimSpace(typed) {
		return "That is too long for a name. You race as " + wording.Isolated(name) + "."
	}
	return ""
}

// CarOf returns the picks of one of the [Flow.OwnDrivers].
func (f *Flow) CarOf(owner string) picks.Driver {
	if _, driver := f.Self(); owner == "" {
		return driver
	}
	return f.Settings.DriverAt(owner)
}

// PickCar changes the car of one of the [Flow.OwnDrivers].
func (f *Flow) PickCar(owner string, chosen Car) {
	if owner == "" {
		f.changeSelf(func(s *self) { s.driver = chosen.on(s.driver) })
		return
	}
	f.Settings.Cars[owner] = chosen
	f.SaveSettings()
	f.setDevices(f.Visit.Devices)
}

// PickTrim changes a driver's setup between sessions.
func (f *Flow) PickTrim(owner string, trim uint8) {
	f.adjustCar(owner, func(car *Car) { car.Trim = trim })
}

// PickCompound changes the tyres that a driver starts the next session on.
func (f *Flow) PickCompound(owner string, compound uint8) {
	f.adjustCar(owner, func(car *Car) { car.Compound = compound })
}

// adjustCar changes a solo race's driver too, whose car may not be that of the settings.
func (f *Flow) adjustCar(owner string, change func(*Car)) {
	changed := func(driver picks.Driver) Car {
		car := Car{driver.Vehicle, driver.Trim, driver.Compound}
		change(&car)
		return car
	}
	f.PickCar(owner, changed(f.CarOf(owner)))
	if v := f.Visit; v != nil && v.Solo != nil {
		driver := DriverOf(f.OwnPlayers()[0])
		v.Solo.Driver.Picks = picks.Encode(changed(driver).on(driver))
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
}

// readDevices takes a screen's devices from its players, whenever the room has changed who those are. So they are right
// after a reload, in a new tab, and when a driver has been removed or refused.
func (f *Flow) readDevices() {
	v, ids := f.Visit, []message.PlayerID{}
	var devices []controls.Device
	for _, player := range f.OwnPlayers() {
		ids, devices = append(ids, player.ID), append(devices, deviceOf(DriverOf(player).Device))
	}
	if v.IsScreen() && (v.seated == nil || !slices.Equal(ids, v.seated)) && !slices.Contains(devices, deviceOf(0)) {
		v.seated, v.Devices = ids, devices
	}
}

// numberOf gives a device the number that a driver's picks hold. It is never zero.
func numberOf(device controls.Device) uint8 {
	if device.Gamepad {
		return uint8(len(controls.Layouts) + device.Index + 1)
	}
	return uint8(device.Index + 1)
}

func deviceOf(number uint8) controls.Device {
	if index := int(number) - 1; index < len(controls.Layouts) {
		return controls.Device{Index: index}
	}
	return controls.Device{Gamepad: true, Index: int(number) - 1 - len(controls.Layouts)}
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
