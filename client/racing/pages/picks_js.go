package pages

import (
	"slices"
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/pickform"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/transport/room/message"
)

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
			a.PickColour(uint8(form.Field("livery").Number()))
		case "track":
			a.PickTrack(event.Get("target").Get("value").String())
		case "vehicle", "trim", "compound":
			number := func(name string) uint8 { return uint8(form.Field(name).Number()) }
			a.PickCar(form.Field("owner").Text(), flow.Car{Vehicle: number("vehicle"), Trim: number("trim"), Compound: number("compound")})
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
	a.showColours()
	a.showNames()
	dom.ID("compound-pick").Show(race.Compounds)
	dom.ID("picks-fields").Enable(a.MayPick())
	dom.ID("open-track").Show(a.MayPick())
	dom.ID("own-picks").Show(!a.InRoom() || a.visit.Role == message.RolePlayer)
	a.showCar(form)
	a.showTracks()
	if setup, err := lobby.SetupOf(race, assets); err == nil {
		setup.Vehicle = sim.Vehicle(a.Settings.Driver.Vehicle)
		a.backdrop.preview(setup, assets)
	}
}

func (a *app) showTracks() {
	choices := a.Tracks()
	for i, row := range dom.ID("tracks").Rows("track-card", len(choices)) {
		fillTrack(row, choices[i].Track)
		row.Find("input").SetValue(choices[i].ID)
		row.Find("input").SetChecked(choices[i].Picked)
	}
}

func (a *app) showColours() {
	own, taken := a.Colours()
	for i, choice := range dom.ID("liveries").FindAll("input") {
		choice.SetChecked(uint8(i) == own)
		choice.Enable(!slices.Contains(taken, uint8(i)))
	}
}

func fillTrack(row dom.Element, t parts.Track) {
	row.Find("b").SetText(t.Name)
	row.Find("small").SetText(t.Length)
	row.SetStyle("--map", t.Outline)
}

// paint gives an element the colour of a livery.
func paint(element dom.Element, livery uint8) { element.SetStyle("--livery", parts.Colour(livery)) }
