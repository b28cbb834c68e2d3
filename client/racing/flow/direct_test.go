package flow_test

import (
	"cmp"
	"testing"

	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/direct/testdata/directtest"
	"github.com/retick/retick/transport/room"
)

// directWorld is that of the test that is playing directly, and directLobby, if set, is its hosts'.
var (
	directWorld *clienttest.World
	directLobby room.Lobby
)

func init() {
	flow.OfferDirect(func(config direct.Config) direct.Room {
		config.Lobby = cmp.Or(directLobby, config.Lobby)
		return directWorld.JoinDirect(config)
	})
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

// flattering tells the first racer of a lap that nobody could beat.
type flattering struct{ lobby.Rules }

func (l flattering) Seating() room.Seating {
	seating := l.Rules.Seating()
	seating.BeginResults = nil
	return seating
}

func (flattering) Results(*core.Match) ([]byte, error) {
	return picks.Encode(picks.Standings{{Place: 1, Human: true, OwnFlyingLapTicks: 1}}), nil
}

func TestAHostCannotSetAPlayersBestLapOrNameASeatThatTheRaceLacks(t *testing.T) {
	directLobby = flattering{}
	defer func() { directLobby = nil }()
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		ada := visit("/")
		directWorld, ada.Settings.Race = ada.world, shortRace
		ada.reader().Press("Race direct", "Host a room")
		ada.isAt(flow.RoomPage, "/r/"+directtest.Code)
		ada.Visit.Client.Start()
		ada.retire()
		if book := ada.History(); len(book.Recent) != 1 || len(book.Best) > 0 {
			t.Errorf("the history is %+v", book)
		}
		ada.Visit.Client.View().Players[0].Seat = core.MaxSeats - 1
		if own := ada.Visit.OwnRacers(); len(own) > 0 {
			t.Errorf("the cameras would follow %v", own)
		}
	})
}
