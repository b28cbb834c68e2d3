package flow

import (
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/room/message"
)

// joinDirect is nil in a program that has no direct play.
var joinDirect direct.Joiner

// OfferDirect adds direct play to the game, with its screen. Call it from an init function.
func OfferDirect(join direct.Joiner) {
	joinDirect = join
	Declare(Kind{
		Name: "direct", Entry: Entry{Group: Together, Rank: 40, Icon: "link", Label: "Race direct", Hint: "Host a friend, with less lag"},
		Open: func(f *Flow) Screen { return Screen{Node: f.directPage} },
	})
}

func (f *Flow) directPage() ui.Node {
	card := func(heading, text string) ui.Node {
		return ui.New("div.card", ui.Text("h2", heading), ui.Text("p", text))
	}
	return parts.Sheet("Race direct", "This device hosts the room, and your friends join by its link.",
		card("No server in the way", "Steering goes straight from one driver to another, and the host gets no edge. If you leave, another driver takes the room over."),
		card("Only for people you trust", "Drivers who connect directly see each other's IP addresses. Each is asked first. Results count for no leaderboard, and phones cannot be wheels."),
		parts.Actions(f.Back, parts.Main("#direct-host", "flag", "Host a room", func() {
			f.Client.JoinDirect(f.joining("", message.RolePlayer), true)
			f.followClient()
		})),
	)
}

// Path says how the tab reaches a direct room. It is empty in any other.
func (f *Flow) Path() string {
	if room := f.Client.Direct(); room != nil {
		return room.Status().String()
	}
	return ""
}

// notePath tells a driver who is racing of a change. The other pages show the path all the time.
func (f *Flow) notePath() {
	room, v := f.Client.Direct(), f.Visit
	if room == nil || v == nil || room.Status() == v.path {
		return
	}
	if v.path, f.changed = room.Status(), true; v.Running() {
		f.Say(f.Path())
	}
}
