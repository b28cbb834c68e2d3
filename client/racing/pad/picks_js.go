package pad

import (
	"slices"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/internal/pickform"
	"github.com/retick/retick/sim/lobby/picks"
)

func (a *app) race() picks.Race {
	race, _ := picks.Decode[picks.Race](a.phone.View().Picks) // The room has checked them.
	return race
}

func (a *app) bindPicks() {
	form := dom.ID("picks")
	pickform.Build(form)
	form.On("change", func(dom.Event) {
		race := a.race()
		pickform.Read(form, &race)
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
	pickform.Show(form, race)
	dom.ID("you-lead").Show(leads)

	var tracks []option
	if race.CustomName != "" {
		race.Track, tracks = "", []option{{"", race.CustomName}}
	}
	for _, track := range a.menu.Tracks {
		tracks = append(tracks, option{track.ID, track.Name + " (" + track.Class + ")"})
	}
	offer(form.Field("track"), tracks, race.Track)
}
