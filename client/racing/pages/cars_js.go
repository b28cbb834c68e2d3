package pages

import (
	"slices"
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/transport/room/message"
)

// showCar fills in the car of the player, or at a party screen, of whichever driver its list names.
func (a *app) showCar(form dom.Element) {
	owners, list := a.OwnDrivers(), form.Field("owner")
	dom.ID("own-car").Show(len(owners) > 0 && (!a.InRoom() || a.visit.Role != message.RoleSpectator))
	if len(owners) == 0 {
		return
	}
	owner := owners[max(slices.Index(owners, list.Text()), 0)]
	for i, option := range list.Rows("owner-option", len(owners)) {
		option.SetText(owners[i])
	}
	list.SetValue(owner)
	dom.ID("owner-pick").Show(owner != "")
	dom.ID("vehicle-label").SetText(wording.Either(owner == "", "Your car", "Car"))
	driver := a.Settings.DriverAt(owner)
	form.Field("vehicle").SetValue(strconv.Itoa(int(driver.Vehicle)))
	form.Field("trim").SetValue(strconv.Itoa(int(driver.Trim)))
	dom.ID("trim-pick").Show(flow.VehicleOf(driver.Vehicle).HasTrims)
}

// showNextTrims offers a setup to each of this computer's drivers whose car has them, if a session is due.
func (a *app) showNextTrims(due bool) {
	owners, players := a.OwnDrivers(), a.OwnPlayers()
	for i, row := range dom.ID("next-trims").Rows("next-trim", min(len(owners), len(players))) {
		driver, list := flow.DriverOf(players[i]), row.Find("select")
		row.Show(due && flow.VehicleOf(driver.Vehicle).HasTrims)
		row.Find("span").SetText(wording.Either(owners[i] == "", "Your setup for the next session", "Next setup for "+owners[i]))
		if list.Get("length").Int() == 0 {
			offerTrims(list)
		}
		list.SetAttribute("name", owners[i])
		list.SetValue(strconv.Itoa(int(driver.Trim)))
	}
}

func offerTrims(list dom.Element) {
	for trim := range sim.TrimCount {
		list.AddOption(strconv.Itoa(int(trim)), wording.Capitalised(trim.String()))
	}
}
