package pages

import (
	"slices"
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby/picks"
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
	driver := a.CarOf(owner)
	form.Field("vehicle").SetValue(strconv.Itoa(int(driver.Vehicle)))
	form.Field("trim").SetValue(strconv.Itoa(int(driver.Trim)))
	form.Field("compound").SetValue(strconv.Itoa(int(driver.Compound)))
	dom.ID("trim-pick").Show(flow.VehicleOf(driver.Vehicle).HasTrims)
}

// showNextCars offers a setup and tyres to each of this computer's drivers who has the choice, if a session is due.
func (a *app) showNextCars(due bool) {
	owners, players := a.OwnDrivers(), a.OwnPlayers()
	race, _ := picks.Decode[picks.Race](a.visit.Client.View().Picks) // Picks that cannot be read have no compounds.
	for i, row := range dom.ID("next-trims").Rows("next-trim", min(len(owners), len(players))) {
		driver, trim, compound := flow.DriverOf(players[i]), row.Find(".trim select"), row.Find(".compound select")
		hasTrims := flow.VehicleOf(driver.Vehicle).HasTrims
		row.Show(due && (hasTrims || race.Compounds))
		row.Find("h2").SetText(wording.Either(owners[i] == "", "Your setup for the next session", "Next setup for "+owners[i]))
		row.Find(".trim").Show(hasTrims)
		row.Find(".compound").Show(race.Compounds)
		if trim.Get("length").Int() == 0 {
			offerTrims(trim)
			offerCompounds(compound)
		}
		row.SetData("owner", owners[i])
		trim.SetValue(strconv.Itoa(int(driver.Trim)))
		compound.SetValue(strconv.Itoa(int(driver.Compound)))
	}
}

func (a *app) readNextCar(event dom.Event) {
	list, _ := event.Within("select")
	row, _ := event.Within("[data-owner]")
	if _, tyres := event.Within(".compound"); tyres {
		a.PickCompound(row.Data("owner"), uint8(list.Number()))
	} else {
		a.PickTrim(row.Data("owner"), uint8(list.Number()))
	}
}

func offerCompounds(list dom.Element) {
	for compound := range input.CompoundCount {
		list.AddOption(strconv.Itoa(int(compound)), wording.Either(compound == input.Standard, "Team's choice", wording.Capitalised(compound.String())))
	}
}

func offerTrims(list dom.Element) {
	for trim := range sim.TrimCount {
		list.AddOption(strconv.Itoa(int(trim)), wording.Capitalised(trim.String()))
	}
}
