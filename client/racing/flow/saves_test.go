package flow_test

import (
	"strings"
	"testing"

	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/transport/room/message"
)

func TestARaceIsSavedAndDrivenOnAnotherDay(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		host := visit("/")
		host.world.KeepSaves()
		host.Pick(shortRace, nil)
		host.Join("", message.RolePlayer)
		host.reaches(flow.RoomPage)
		guest := visit("/r/" + host.Visit.Client.Code())
		guest.reaches(flow.RoomPage)
		host.Rematch()
		guest.until("the race", func() bool { return guest.Visit.Match != nil && guest.Visit.Match.Tick() > 90 })
		host.Visit.Client.SaveMatch()
		guest.until("the link", func() bool { return guest.Client.Problem() != nil && host.Client.Problem() != nil })
		link := guest.Client.Problem().Link
		if heading := guest.Visit.Outcome.Heading; heading != "Race saved" || len(guest.History().Recent) > 0 {
			t.Errorf("the heading is %q, and the history %v", heading, guest.History().Recent)
		}
		host.Leave()
		guest.Leave()

		host.reader().Press("Go on with a race", "Go on")
		host.reaches(flow.RoomPage)
		if waiting := host.Visit.Waiting(); !strings.Contains(waiting, "when everyone is back") {
			t.Errorf("the room says %q", waiting)
		}
		guest.Client.Follow(link)
		guest.until("the rest of the race", func() bool {
			return guest.Page() == flow.RacePage && guest.Visit.Match != nil && len(guest.Visit.OwnRacers()) == 1
		})
		if tick := guest.Visit.Match.Tick(); tick < 80 {
			t.Errorf("it goes on from tick %d", tick)
		}
	})
}

func TestASavedRaceSurvivesAReloadAndShowsInTheOtherTabs(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		host := visit("/")
		host.world.KeepSaves()
		other := host.beside("/")
		other.reader().Sees("Race online")
		other.browser.IsHidden = true
		host.Pick(shortRace, nil)
		host.Join("", message.RolePlayer)
		host.reaches(flow.RoomPage)
		host.Rematch()
		host.until("the race", func() bool { return host.Visit.Match != nil && host.Visit.Match.Tick() > 90 })
		host.Visit.Client.SaveMatch()
		host.isTold("Race saved")
		host = host.reload()
		if host.reaches(flow.ResultsPage); host.Visit.Outcome.Heading != "Race saved" {
			t.Errorf("after a reload the heading is %q", host.Visit.Outcome.Heading)
		}
		host.back()
		host.isAt(flow.TitlePage, "/")

		other.browser.IsHidden = false
		other.reader().Press("Go on with a race", "Go on")
		other.until("its seat", func() bool { return other.Page() == flow.RacePage && len(other.Visit.OwnRacers()) == 1 })
	})
}

func TestSavedRacesShareOneEntryAndCanBeForgotten(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/")
		b.world.KeepSaves()
		b.Pick(shortRace, nil)
		for range 2 {
			b.Join("", message.RolePlayer)
			b.reaches(flow.RoomPage)
			b.Rematch()
			b.until("the race", func() bool { return b.Visit.Match != nil && b.Visit.Match.Tick() > 30 })
			b.Visit.Client.SaveMatch()
			b.isTold("Race saved")
			b.Leave()
		}
		b.reader().Sees("Go on with a race | 2 races saved")
		newest := b.Client.SavedMatches()[0].Code
		b.reader().Press("Go on with a race", "Forget")
		b.isTold("Forget it?")()
		b = b.reload()
		if left := b.Client.SavedMatches(); len(left) != 1 || left[0].Code != newest {
			t.Errorf("the older was forgotten, which leaves %v", left)
		}
		b.reader().Press("Forget")
		b.isTold("Forget it?")()
		b.reader().Sees("no saved race")
		if b.back(); b.reader().Shows("Go on with a race") {
			t.Error("the title still offers one")
		}
	})
}
