package pad

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/retick/retick/client/internal/dom"
	"github.com/retick/retick/sim/lobby/picks"
)

const circuitClass = "circuit"

var lapChoices = []int{1, 2, 3, 4, 5, 7, 10, 15, 20}

func (a *app) race() picks.Race {
	race, _ := picks.Decode[picks.Race](a.phone.View().Picks) // The room has checked them.
	return race
}

func switchesOf(race *picks.Race) map[string]*bool {
	return map[string]*bool{
		"tyres": &race.Tyres, "rain": &race.Rain, "ghost": &race.Ghost,
		"flying": &race.FlyingStart, "reset": &race.Reset, "assist": &race.Assist,
	}
}

func (a *app) bindPicks() {
	form := dom.ID("picks")
	form.On("change", func(dom.Event) {
		race := a.race()
		race.Laps, race.Bots = int(form.Field("laps").Number()), form.Field("bots").Text()
		race.Format = form.Field("format").Text()
		for name, on := range switchesOf(&race) {
			*on = form.Field(name).Checked()
		}
		chosen := slices.IndexFunc(a.menu.Tracks, func(t picks.Track) bool { return t.ID == form.Field("track").Text() })
		if chosen < 0 {
			a.phone.SetPicksOnly(picks.Encode(race)) // The room keeps its custom track.
			return
		}
		if track := a.menu.Tracks[chosen]; track.ID != race.Track {
			race.Track, race.Class = track.ID, track.Class
		}
		a.phone.SetPicks(picks.Encode(race))
	})
}

type option struct{ value, label string }

// offer fills a list in place, since replacing its options would close it under the guest's finger.
func offer(list dom.Element, options []option, chosen string) {
	for i, row := range list.Rows("option", len(options)) {
		if row.Text() != options[i].value {
			row.SetValue(options[i].value)
		}
		row.SetText(options[i].label)
	}
	if list.Text() != chosen {
		list.SetValue(chosen)
	}
}

func (a *app) showPicks(leads bool) {
	form, race := dom.ID("picks"), a.race()
	dom.ID("picks-fields").Enable(leads)
	form.SetData("class", race.Class)
	dom.ID("you-lead").Show(leads)

	var tracks, laps, bots []option
	if race.CustomName != "" {
		race.Track, tracks = "", []option{{"", race.CustomName}}
	}
	for _, track := range a.menu.Tracks {
		tracks = append(tracks, option{track.ID, track.Name + " (" + track.Class + ")"})
	}
	counts := append([]int{race.Laps}, lapChoices...)
	slices.Sort(counts)
	for _, count := range slices.Compact(counts) {
		laps = append(laps, option{strconv.Itoa(count), strconv.Itoa(count)})
	}
	for _, level := range a.menu.Bots {
		bots = append(bots, option{level, level})
	}
	offer(form.Field("track"), tracks, race.Track)
	offer(form.Field("laps"), laps, strconv.Itoa(race.Laps))
	offer(form.Field("bots"), bots, race.Bots)
	form.Field("format").SetValue(cmp.Or(race.Format, picks.SingleRace))
	for name, on := range switchesOf(&race) {
		form.Field(name).SetChecked(*on)
	}
}
