package pad

import (
	"slices"
	"strconv"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/sim/lobby/picks"
)

func (a *app) race() picks.Race {
	race, _ := picks.Decode[picks.Race](a.Lobby.Picks()) // The room has checked them, or this phone has made them.
	return race
}

func (a *app) pick(pick picks.Pick, value string) {
	if race := a.race(); pick.Set(&race, value) == nil {
		a.Lobby.SetPicksOnly(picks.Encode(race))
	}
}

func (a *app) pickTrack(id string) {
	if at := slices.IndexFunc(a.menu.Tracks, func(t picks.Track) bool { return t.ID == id }); at >= 0 {
		race := a.race()
		race.Track, race.Class, race.CustomName = id, a.menu.Tracks[at].Class, ""
		a.Lobby.SetPicks(picks.Encode(race))
	}
}

func (a *app) picksCard(leads bool) ui.Node {
	race := a.race()
	var tracks []picks.Choice
	if race.CustomName != "" {
		race.Track, tracks = "", []picks.Choice{{Label: race.CustomName}}
	}
	for _, track := range a.menu.Tracks {
		tracks = append(tracks, picks.Choice{Value: track.ID, Label: track.Name + " (" + track.Class + ")"})
	}
	fields, chips := ui.New("fieldset#picks-fields", list(".wide", "track", "Track", tracks, race.Track, a.pickTrack)), ui.New("div.chips.wide")
	more := ui.New("div.chips")
	for _, pick := range picks.Table {
		value, shown := pick.Get(race), pick.Matters(race) && !pick.WithTrack
		if pick.IsSwitch() {
			chip := toggle(pick.Name, pick.Label, value == "true", func(on bool) { a.pick(pick, strconv.FormatBool(on)) })
			holder := &chips
			// A guest who only reads the picks is shown just those that are on.
			if pick.Advanced && leads {
				holder = &more
			}
			holder.Children = append(holder.Children, ui.If(shown, ui.New("label", ui.Text("span", pick.Label), chip)))
			continue
		}
		choices := pick.Choices
		// A link or a desktop can pick a number that the list lacks.
		if !slices.ContainsFunc(choices, func(c picks.Choice) bool { return c.Value == value }) {
			choices = append(slices.Clip(choices), picks.Choice{Value: value, Label: value + pick.Unit})
		}
		field := list(either(pick.CircuitOnly, ".wide", ""), pick.Name, pick.Label, choices, value, func(chosen string) { a.pick(pick, chosen) })
		fields.Children = append(fields.Children, ui.If(shown, field))
	}
	fields.Children = append(fields.Children, chips, ui.If(leads, ui.New("details.wide", ui.Text("summary", "More options"), more)))
	heading := ui.New("h2", ui.Text("span", "The race"), ui.If(leads, ui.Text("small#you-lead", "You lead: you choose")))
	return ui.New("div#picks.card", heading, fields.WithFlag("disabled", !leads))
}
