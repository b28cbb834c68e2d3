package pad

import (
	"slices"
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room/message"
)

func (a *app) bindLobby() {
	dom.ID("hello-form").On("submit", func(event dom.Event) {
		event.PreventDefault()
		dom.ID("name").Call("blur")
		a.phone.Greeted = true
		a.startTilt()
		a.refresh()
	})
	dom.ID("hello-form").On("change", func(event dom.Event) {
		player, _ := a.phone.Player()
		name, driver := player.Name, driverOf(player)
		if swatch, picked := event.Within("[type=radio]"); picked {
			driver.Livery = uint8(swatch.Number())
		}
		if typed := dom.ID("name").Text(); typed != "" {
			name, a.settings.Name = typed, typed
		}
		a.setDriver(name, driver)
	})
	garage := dom.ID("garage")
	garage.On("change", func(dom.Event) {
		player, _ := a.phone.Player()
		driver := driverOf(player)
		driver.Trim = uint8(garage.Field("trim").Number())
		if vehicle := uint8(garage.Field("vehicle").Number()); vehicle != driver.Vehicle {
			driver.Vehicle, driver.Trim = vehicle, 0
		}
		a.setDriver(player.Name, driver)
	})
	dom.ID("me").OnClick(func() {
		a.phone.Greeted = false
		a.refresh()
	})
	dom.ID("name").SetValue(a.settings.Name)
	onEach(".start", func() { a.phone.Start() })
	dom.ID("start-lesson").OnClick(func() { a.phone.StartLesson() })
}

func (a *app) setDriver(name string, driver picks.Driver) {
	a.settings.Driver = driver
	a.saveSettings()
	a.phone.SetPlayers(message.Entrant{Name: name, Picks: picks.Encode(driver)})
}

func (a *app) showGarage() {
	garage := dom.ID("garage")
	me, _ := a.phone.Player()
	driver := driverOf(me)
	var vehicles, trims []option
	for i, vehicle := range a.menu.Vehicles {
		vehicles = append(vehicles, option{strconv.Itoa(i), vehicle.Name})
	}
	if int(driver.Vehicle) < len(vehicles) {
		for i, trim := range a.menu.Vehicles[driver.Vehicle].Trims {
			trims = append(trims, option{strconv.Itoa(i), trim})
		}
	}
	offer(garage.Field("vehicle"), vehicles, strconv.Itoa(int(driver.Vehicle)))
	offer(garage.Field("trim"), trims, strconv.Itoa(int(driver.Trim)))
	garage.Show(a.race().Class == picks.CircuitCars)
	dom.ID("trim").Show(len(trims) > 0)
}

// driverOf shows picks that cannot be read as the first livery.
func driverOf(player message.Player) picks.Driver {
	driver, _ := picks.Decode[picks.Driver](player.Picks)
	return driver
}

func (a *app) paint(element dom.Element, livery uint8) {
	if int(livery) < len(a.menu.Liveries) {
		element.SetStyle("--livery", a.menu.Liveries[livery].Body)
		element.SetStyle("--on-livery", a.menu.Liveries[livery].Accent)
	}
}

// showDriver dresses every page in the guest's colour, so that they know their kart on the screen.
func (a *app) showDriver() {
	room := a.phone.View()
	me, _ := a.phone.Player()
	own := driverOf(me).Livery
	a.paint(dom.Body(), own)
	for _, label := range dom.Body().FindAll(".my-name") {
		label.SetText(me.Name)
	}
	for _, label := range dom.Body().FindAll(".room-code") {
		label.SetText(room.Code)
	}
	dom.ID("end-race").Show(a.phone.Leads() && room.Phase == message.PhasePlaying)
	if a.page != helloPage {
		return
	}
	dom.ID("name").SetAttribute("placeholder", me.Name)
	for i, swatch := range dom.ID("liveries").Rows("swatch", len(a.menu.Liveries)) {
		livery := uint8(i)
		a.paint(swatch, livery)
		swatch.SetValue(strconv.Itoa(i))
		swatch.SetAttribute("aria-label", a.menu.Liveries[i].Name)
		swatch.SetChecked(livery == own)
		swatch.Enable(livery == own || !slices.ContainsFunc(room.Players, func(p message.Player) bool { return driverOf(p).Livery == livery }))
	}
}

func (a *app) showLobby() {
	room := a.phone.View()
	leads := a.phone.Leads() && room.Phase.BetweenMatches()
	dom.ID("driver-count").SetText(strconv.Itoa(len(room.Players)) + " / " + strconv.Itoa(room.MaxPlayers))
	for i, row := range dom.ID("drivers").Rows("driver-row", len(room.Players)) {
		player := room.Players[i]
		member, _ := room.Member(player.Member)
		tag := ""
		switch {
		case !member.Connected:
			tag = "away"
		case member.ID == room.Leader && member.Role != message.RoleScreen:
			tag = "leader"
		}
		a.showRow(row, player.Name, driverOf(player).Livery, tag)
		row.SetClass("own", member.ID == a.phone.Me())
	}
	a.showPicks(leads)
	a.showGarage()
	dom.ID("lobby-actions").Show(leads)
	status := a.waitingText()
	if !room.Phase.BetweenMatches() {
		status = "A race is under way. You are in the next one."
	}
	dom.ID("lobby-status").SetText(status)
}

func (a *app) showRow(row dom.Element, name string, livery uint8, tag string) {
	a.paint(row, livery)
	row.Find("bdi").SetText(name)
	row.Find("small").SetText(tag)
}

func (a *app) waitingText() string {
	room := a.phone.View()
	if a.phone.Leads() {
		return ""
	}
	for _, player := range room.Players {
		if player.Member == room.Leader {
			return "\u2068" + player.Name + "\u2069 starts the race. Watch the screen."
		}
	}
	return "The leader starts the race. Watch the screen."
}
