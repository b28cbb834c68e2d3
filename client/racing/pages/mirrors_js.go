package pages

import (
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/client/racing/view"
	"github.com/retick/retick/sim/lobby/picks"
)

var viewMirrors = map[picks.Mirror]view.Mirror{picks.MirrorAuto: view.MirrorAuto, picks.MirrorOn: view.MirrorOn, picks.MirrorOff: view.MirrorOff}

func (a *app) bindMirrors() {
	dom.ID("mirrors").On("change", func(event dom.Event) {
		list, _ := event.Within("select")
		a.Settings.Mirrors[list.Get("name").String()] = picks.Mirror(list.Number())
		a.saveSettings()
		if a.visit != nil {
			a.race.mirrors = a.Mirrors()
		}
	})
}

func (a *app) showMirrors() {
	owners := a.OwnDrivers()
	for i, row := range dom.ID("mirrors").Rows("mirror-row", len(owners)) {
		row.Find("span").SetText(wording.JoinPresent("Rear-view mirror", owners[i]))
		row.Find("select").SetAttribute("name", owners[i])
		row.Find("select").SetValue(strconv.Itoa(int(a.Settings.Mirrors[owners[i]])))
	}
}

// setMirrors gives each view the mirror of its driver. Someone who only watches has their own.
func (a *app) setMirrors() {
	options := &a.stage.Options
	for i, racer := range options.Follow {
		choice, drivenHere := a.race.mirrors[racer]
		if !drivenHere {
			choice = a.Settings.Mirrors[""]
		}
		options.Mirrors[i] = viewMirrors[choice]
	}
}
