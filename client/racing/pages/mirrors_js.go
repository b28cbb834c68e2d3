package pages

import (
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/view"
	"github.com/retick/retick/sim/lobby/picks"
)

var viewMirrors = map[picks.Mirror]view.Mirror{picks.MirrorAuto: view.MirrorAuto, picks.MirrorOn: view.MirrorOn, picks.MirrorOff: view.MirrorOff}

func (a *app) bindMirrors() {
	if a.settings.Mirrors == nil {
		a.settings.Mirrors = map[string]picks.Mirror{}
	}
	dom.ID("mirrors").On("change", func(event dom.Event) {
		list, _ := event.Within("select")
		a.settings.Mirrors[list.Get("name").String()] = picks.Mirror(list.Number())
		a.saveSettings()
		if a.visit != nil {
			a.noteMirrors()
		}
	})
}

func (a *app) showMirrors() {
	owners := a.ownDrivers()
	for i, row := range dom.ID("mirrors").Rows("mirror-row", len(owners)) {
		row.Find("span").SetText(joinPresent("Rear-view mirror", owners[i]))
		row.Find("select").SetAttribute("name", owners[i])
		row.Find("select").SetValue(strconv.Itoa(int(a.settings.Mirrors[owners[i]])))
	}
}

// noteMirrors takes the choices of this computer's drivers from the settings, and those of phones from the room.
func (a *app) noteMirrors() {
	v, owners := a.visit, a.ownDrivers()
	v.mirrors = map[int]picks.Mirror{}
	for _, player := range v.Client.View().AppendPlayersOn(nil, v.Client.Me()) {
		driver := driverOf(player)
		if player.Member == v.Client.Me() && len(owners) > 0 {
			driver.Mirror, owners = a.settings.Mirrors[owners[0]], owners[1:]
		}
		v.mirrors[player.Seat] = driver.Mirror
	}
}

// setMirrors gives each view the mirror of its driver. Someone who only watches has their own.
func (a *app) setMirrors() {
	options := &a.stage.Options
	for i, racer := range options.Follow {
		choice, drivenHere := a.visit.mirrors[racer]
		if !drivenHere {
			choice = a.settings.Mirrors[""]
		}
		options.Mirrors[i] = viewMirrors[choice]
	}
}
