package flow

import (
	"cmp"
	"slices"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room/message"
)

// NextSolo says what RaceSolo would start. On a phone the picks are out of sight of its button.
func (f *Flow) NextSolo() string {
	race := f.Settings.Race
	track := wording.Isolated(race.CustomName)
	if race.CustomName == "" {
		track = parts.BuiltinTrack(race.Track).Name
	}
	what := wording.Counted(race.Laps, "lap")
	if race.Class == picks.CircuitCars && race.Format != picks.SingleRace {
		what = wording.Either(race.Format == picks.FreePractice, "practice", "a weekend")
	}
	return wording.JoinPresent(track, what, wording.Either(race.Bots == "none", "alone", "against bots"))
}

// Entries returns the title page's buttons in a group.
func (f *Flow) Entries(group Group) ui.Node {
	type offer struct {
		Entry
		id    string
		press func()
	}
	offers := []offer{
		{Entry{Together, 20, "people", "Race online", "Open a room, send the link"}, "create-room", func() { f.Join("", message.RolePlayer) }},
		{Entry{Together, 30, "screen", "Party screen", "Split screen, phones as wheels"}, "create-screen", func() { f.Join("", message.RoleScreen) }},
	}
	if saved := len(f.Client.SavedMatches()); saved > 0 {
		entry := Entry{Together, 50, "again", "Go on with a race", wording.Counted(saved, "race") + " saved"}
		offers = append(offers, offer{entry, "show-" + string(savedPage), func() { f.Show(savedPage, "") }})
	}
	for _, kind := range kinds {
		offers = append(offers, offer{kind.Entry, "show-" + string(kind.Name), func() { f.Show(kind.Name, "") }})
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(a.Rank, b.Rank) })
	list := ui.New("div.contents")
	for _, o := range offers {
		if o.Group == group {
			button := parts.Button("#"+o.id+".glass", o.Icon, o.Label, o.press)
			button.Children = append(button.Children, ui.Text("small", o.Hint))
			list.Children = append(list.Children, button)
		}
	}
	return list
}
