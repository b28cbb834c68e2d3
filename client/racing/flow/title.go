package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/transport/room/message"
)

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
	for _, saved := range f.Client.SavedMatches() {
		entry := Entry{Together, 40, "people", "Go on with a race", saved.SavedAt.Format("2 Jan") + ": " + strings.Join(saved.Players, ", ")}
		offers = append(offers, offer{entry, "saved-" + saved.Code, func() { f.Join(saved.Code, saved.Role) }})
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
