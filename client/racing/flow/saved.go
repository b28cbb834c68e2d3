package flow

import (
	"strings"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/wording"
)

// savedPage lists the online races that were put aside. The title has its entry only while there are some.
const savedPage Page = "saved"

func init() {
	Declare(Kind{Name: savedPage, Open: func(f *Flow) Screen { return Screen{Node: f.savedRaces} }})
}

func (f *Flow) savedRaces() ui.Node {
	list := ui.New("ul.races")
	for _, saved := range f.Client.SavedMatches() {
		var names []string
		for _, name := range saved.Players {
			names = append(names, wording.Isolated(name))
		}
		goOn := parts.Button("", "flag", "Go on", func() { f.Join(saved.Code, saved.Role) })
		list.Children = append(list.Children, ui.New("li",
			ui.New("div", ui.Text("b", strings.Join(names, ", ")), ui.Text("small", saved.SavedAt.Format(dateAndTime))),
			ui.Button(".quiet", "Forget", func() { f.Client.AskToForget(saved) }), goOn.WithFlag("data-focus", len(list.Children) == 0),
		))
	}
	return parts.Sheet("Saved races", "A race goes on when its drivers are back.",
		ui.New("div.card.wide", list, ui.If(len(list.Children) == 0, ui.Text("p", "This browser has a seat in no saved race."))),
		parts.Actions(f.Back),
	)
}
