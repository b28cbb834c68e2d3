package flow_test

import (
	"testing"

	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/direct/directtest"
)

// directWorld is that of the one test that plays directly.
var directWorld *clienttest.World

func init() {
	flow.OfferDirect(func(config direct.Config) direct.Room { return directWorld.JoinDirect(config) })
}

func TestADirectRaceGoesOnWhenItsHostLeaves(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		ada := visit("/")
		directWorld, ada.Settings.Race = ada.world, shortRace
		ada.reader().Press("Race direct", "Host a room")
		ada.isAt(flow.RoomPage, "/r/"+directtest.Code)
		bo := visit("/r/" + directtest.Code)
		agree := bo.isTold("Connect directly?")
		bo.until("the relay", func() bool { return bo.Page() == flow.RoomPage && bo.Path() == "Relayed to the host by the server." })
		agree()
		bo.until("a line", func() bool { return bo.Path() == "Connected directly to the host." })

		ada.Visit.Client.Start()
		bo.until("the race", func() bool { return bo.Visit.Match != nil && bo.Visit.Match.Tick() > 100 })
		ada.Leave()
		bo.until("the takeover", func() bool { return bo.Toast() == "This device hosts." && bo.Banner() != "" })
		if outcome := bo.retire(); outcome.File == nil || outcome.ID != "" || len(outcome.Standings) == 0 {
			t.Errorf("the outcome has %d bytes of replay, the id %q and %d standings", len(outcome.File), outcome.ID, len(outcome.Standings))
		}
	})
}
