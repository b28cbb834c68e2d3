package flow_test

import (
	"strings"
	"testing"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/clienttest"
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

		clienttest.Reader{World: host.world, Page: func() ui.Node { return host.Entries(flow.Together) }}.Sees("Go on with a race")
		host.Join(host.Client.SavedMatches()[0].Code, message.RolePlayer)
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
		other.reader().Press("Go on with a race")
		other.until("its seat", func() bool { return other.Page() == flow.RacePage && len(other.Visit.OwnRacers()) == 1 })
	})
}
