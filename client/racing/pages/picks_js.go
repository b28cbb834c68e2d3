package pages

import (
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/pickform"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/track"
	"github.com/retick/retick/transport/room/message"
)

// ownTrackID stands for a loaded track among the ids of the built-in ones.
const ownTrackID = "*"

func (a *app) bindPicks() {
	form := dom.ID("picks")
	pickform.Build(form)
	for i, livery := range lobby.Menu().Liveries {
		choice := dom.ID("liveries").AddFrom("livery-choice")
		paint(choice, uint8(i))
		choice.Find("input").SetValue(strconv.Itoa(i))
		choice.Find("input").SetAttribute("aria-label", livery.Name)
	}
	a.on("picks", "change", func(event dom.Event) {
		changed := event.Get("target").Get("name").String()
		switch changed {
		case "livery":
			a.Settings.Driver.Livery = uint8(form.Field("livery").Number())
			a.SaveDriver()
		case "vehicle", "trim":
			a.PickCar(form.Field("owner").Text(), flow.Car{Vehicle: uint8(form.Field("vehicle").Number()), Trim: uint8(form.Field("trim").Number())})
		case "owner":
			a.showCar(form)
		default:
			a.readRacePicks(form, changed == "class")
		}
	})
}

func (a *app) readRacePicks(form dom.Element, newClass bool) {
	race, assets := a.Picks()
	pickform.Read(form, &race)
	race.Track = form.Field("track").Text()
	if race.Track != ownTrackID {
		assets = nil
	}
	if newClass {
		race.Track = ""
	}
	a.Pick(race, assets)
}

func (a *app) showPicks() {
	form, holder := dom.ID("picks"), dom.ID("title-picks")
	if a.InRoom() {
		holder = dom.ID("room-picks")
	}
	if !form.Get("parentElement").Equal(holder.Value) {
		holder.Adopt(form)
	}
	race, assets := a.Picks()
	pickform.Show(form, race)
	form.Field("livery").SetValue(strconv.Itoa(int(a.Settings.Driver.Livery)))
	mayPick := !a.InRoom() || a.visit.Client.Leads()
	dom.ID("picks-fields").Enable(mayPick)
	dom.ID("open-track").Show(mayPick)
	dom.ID("own-picks").Show(!a.InRoom() || a.visit.Role == message.RolePlayer)
	a.showCar(form)
	a.showTracks(race, assets)
	if setup, err := lobby.SetupOf(race, assets); err == nil {
		setup.Vehicle = sim.Vehicle(a.Settings.Driver.Vehicle)
		a.backdrop.preview(setup, assets)
	}
}

func (a *app) showTracks(race picks.Race, assets core.Assets) {
	var ids []string
	for _, info := range track.Builtins() {
		if info.Class.String() == race.Class || info.ID == race.Track {
			ids = append(ids, info.ID)
		}
	}
	picked := race.Track
	if len(assets) > 0 {
		picked, ids = ownTrackID, append(ids, ownTrackID)
	}
	for i, row := range dom.ID("tracks").Rows("track-card", len(ids)) {
		if ids[i] == ownTrackID {
			fillTrack(row, parts.OwnTrack(assets[0]))
		} else {
			fillTrack(row, parts.BuiltinTrack(ids[i]))
		}
		row.Find("input").SetValue(ids[i])
		row.Find("input").SetChecked(ids[i] == picked)
	}
}

func fillTrack(row dom.Element, t parts.Track) {
	row.Find("b").SetText(t.Name)
	row.Find("small").SetText(t.Length)
	row.SetStyle("--map", t.Outline)
}

// paint gives an element the colour of a livery.
func paint(element dom.Element, livery uint8) { element.SetStyle("--livery", parts.Colour(livery)) }
