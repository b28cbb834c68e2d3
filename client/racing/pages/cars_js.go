package pages

import (
	"slices"
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room/message"
)

// car is a driver's circuit vehicle and its setup.
type car struct {
	Vehicle uint8 `msgpack:"vehicle"`
	Trim    uint8 `msgpack:"trim"`
}

// driverAt returns the picks of one of [app.ownDrivers].
func (s *settings) driverAt(owner string) picks.Driver {
	driver := s.Driver
	if own, chosen := s.Cars[owner]; chosen {
		driver.Vehicle, driver.Trim = own.Vehicle, own.Trim
	}
	return driver
}

func (a *app) pickCar(owner string, chosen car) {
	switch {
	case owner == "":
		a.settings.Driver.Vehicle, a.settings.Driver.Trim = chosen.Vehicle, chosen.Trim
	case a.settings.Cars == nil:
		a.settings.Cars = map[string]car{owner: chosen}
	default:
		a.settings.Cars[owner] = chosen
	}
	a.saveDriver()
}

// pickTrim changes a driver's setup between sessions.
func (a *app) pickTrim(owner string, trim uint8) {
	a.pickCar(owner, car{a.settings.driverAt(owner).Vehicle, trim})
	if v := a.visit; v != nil && v.solo != nil {
		driver := driverOf(v.ownPlayers()[0])
		driver.Trim = trim
		v.solo.Driver.Picks = picks.Encode(driver)
		v.Client.SetPlayers(v.solo.Driver)
	}
}

func driverOf(player message.Player) picks.Driver {
	driver, _ := picks.Decode[picks.Driver](player.Picks) // The room has checked them.
	return driver
}

func vehicleOf(index uint8) sim.VehicleInfo { return (sim.Vehicle(index) % sim.VehicleCount).Info() }

// showCar fills in the car of the player, or at a party screen, of whichever driver its list names.
func (a *app) showCar(form dom.Element) {
	owners, list := a.ownDrivers(), form.Field("owner")
	dom.ID("own-car").Show(len(owners) > 0 && (!a.inRoom() || a.visit.room.Role != message.RoleSpectator))
	if len(owners) == 0 {
		return
	}
	owner := owners[max(slices.Index(owners, list.Text()), 0)]
	for i, option := range list.Rows("owner-option", len(owners)) {
		option.SetText(owners[i])
	}
	list.SetValue(owner)
	dom.ID("owner-pick").Show(owner != "")
	dom.ID("vehicle-label").SetText(either(owner == "", "Your car", "Car"))
	driver := a.settings.driverAt(owner)
	form.Field("vehicle").SetValue(strconv.Itoa(int(driver.Vehicle)))
	form.Field("trim").SetValue(strconv.Itoa(int(driver.Trim)))
	dom.ID("trim-pick").Show(vehicleOf(driver.Vehicle).HasTrims)
}

// showNextTrims offers a setup to each of this computer's drivers whose car has them, if a session is due.
func (a *app) showNextTrims(due bool) {
	owners, players := a.ownDrivers(), a.visit.ownPlayers()
	for i, row := range dom.ID("next-trims").Rows("next-trim", min(len(owners), len(players))) {
		driver, list := driverOf(players[i]), row.Find("select")
		row.Show(due && vehicleOf(driver.Vehicle).HasTrims)
		row.Find("span").SetText(either(owners[i] == "", "Your setup for the next session", "Next setup for "+owners[i]))
		if list.Get("length").Int() == 0 {
			offerTrims(list)
		}
		list.SetAttribute("name", owners[i])
		list.SetValue(strconv.Itoa(int(driver.Trim)))
	}
}

func offerTrims(list dom.Element) {
	for trim := range sim.TrimCount {
		list.AddOption(strconv.Itoa(int(trim)), capitalised(trim.String()))
	}
}
