package flow_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/track"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/pad"
	"github.com/retick/retick/transport/room/message"
)

// pair returns the two players of the room BCDF.
func pair(visit func(string) *tab) (host, guest *tab) {
	host = visit("/")
	host.Pick(shortRace, nil)
	host.Join("", message.RolePlayer)
	host.reaches(flow.RoomPage)
	guest = visit("/r/BCDF")
	guest.reaches(flow.RoomPage)
	return host, guest
}

func raceAndStop(host, guest *tab) {
	host.Rematch()
	guest.until("the race", func() bool {
		return guest.Page() == flow.RacePage && guest.Visit.Match != nil && guest.Visit.Match.Tick() > 90
	})
	host.Visit.Client.Stop()
	host.reaches(flow.ResultsPage)
	guest.reaches(flow.ResultsPage)
}

func (b *tab) members() clienttest.Reader {
	return clienttest.Reader{World: b.world, Page: func() ui.Node { return b.Members() }}
}

func TestTheCrossRemovesOneDriverHoweverOftenItIsPressed(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		host, _ := pair(visit)
		screen := visit("/r/BCDF?screen")
		screen.reaches(flow.RoomPage)
		for range 3 {
			screen.AddKeyboardDriver()
		}
		cross := host.members().Find("Remove Arrows")
		cross.OnPress()
		cross.OnPress()
		host.world.Run(time.Second)
		screen.PickCar("UHJK", flow.Car{Vehicle: 1})
		host.world.Run(time.Second)
		if !slices.Equal(screen.OwnDrivers(), []string{"WASD", "UHJK"}) || len(host.Visit.Client.View().Players) != 4 || !cross.Once {
			t.Errorf("the screen has %q, and the room %s", screen.OwnDrivers(), host.Members())
		}

		screen.stop()
		screen.Visit.Client.Close()
		host.world.Run(time.Second)
		screen = screen.beside("/r/BCDF?screen")
		if screen.reaches(flow.RoomPage); !slices.Equal(screen.OwnDrivers(), []string{"WASD", "UHJK"}) {
			t.Errorf("in a new tab the screen has %q", screen.OwnDrivers())
		}
	})
}

func TestAScreenStartsWithoutItsLeadingPhoneAndCanRemoveIt(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		screen := visit("/")
		screen.Join("", message.RoleScreen)
		screen.reaches(flow.RoomPage)
		phone := pad.Join(pad.Config{Game: sim.Game.Name, Dial: screen.world.Dial, Code: "BCDF", Player: message.Entrant{Name: "Juno"}})
		screen.world.EachFrame(func() { phone.Update(clienttest.Frame) })
		screen.members().Sees("leader · phone")
		raceAndStop(screen, screen)
		screen.Client.CloseResult()
		screen.reaches(flow.RoomPage)
		screen.members().Press("Remove Juno")
		screen.until("the phone to go", func() bool { return phone.Err() != nil })
	})
}

func TestYourColourIsTheOneThatYouHave(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		_, guest := pair(visit)
		guest.PickColour(0)
		guest.world.Run(time.Second)
		if own, taken := guest.Colours(); own != 1 || !slices.Equal(taken, []uint8{0}) {
			t.Errorf("the guest has colour %d, and %v are taken", own, taken)
		}
		guest.PickColour(7)
		guest.until("the new colour", func() bool { own, _ := guest.Colours(); return own == 7 })
	})
}

func TestASpectatorTakesASeatThatComesFree(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		host, guest := pair(visit)
		for range 2 {
			crowd := play.Join(play.Config{Rules: sim.Game.Rules, Dial: host.world.Dial, Code: "BCDF", Players: make([]message.Entrant, 3)})
			host.world.EachFrame(func() { crowd.Update(clienttest.Frame) })
		}
		host.world.Run(time.Second)
		late := visit("/r/BCDF")
		late.isTold("The room is full")()
		if late.isAt(flow.RoomPage, "/r/BCDF?watch"); late.Client.SeatIsFree() {
			t.Error("a full room offers a seat")
		}
		guest.Leave()
		late.until("a free seat", late.Client.SeatIsFree)
		late.TakeSeat()
		if late.isAt(flow.RoomPage, "/r/BCDF"); len(late.OwnPlayers()) != 1 {
			t.Errorf("the room is %s", late.Members())
		}
	})
}

func TestOldResultsAreForThoseWhoWereThereUntilTheLeaderMovesOn(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		host, guest := pair(visit)
		raceAndStop(host, guest)
		for _, path := range []string{"/r/BCDF", "/r/BCDF?watch", "/r/BCDF?screen"} {
			late := visit(path)
			if late.world.Run(time.Second); late.Page() != flow.RoomPage {
				t.Errorf("an arrival at %s lands on %s", path, late.Page())
			}
		}
		host.Client.CloseResult()
		guest.reaches(flow.RoomPage)
	})
}

func TestTwoTabsOfOneBrowserStayTwoPeople(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		ada := visit("/")
		ada.Rename("Ada")
		ada.Join("", message.RolePlayer)
		ada.reaches(flow.RoomPage)
		bob := ada.beside("/r/BCDF")
		bob.reaches(flow.RoomPage)
		bob.Rename("Bob")
		bob.PickColour(7)
		ada.SyncSettings()
		ada.PickCar("", flow.Car{Vehicle: 1})
		ada.world.Run(time.Second)
		players := ada.Visit.Client.View().Players
		if first := flow.DriverOf(players[0]); players[0].Name != "Ada" || players[1].Name != "Bob" || first.Livery != 0 || first.Vehicle != 1 {
			t.Errorf("the room has %s, and the first drives %+v", ada.Members(), first)
		}
	})
}

func TestPicksWithinOneRoundTripBuildOnEachOther(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		host, guest := pair(visit)
		for i, step := range []struct {
			pick func()
			want string
		}{
			{func() { host.PickTrack("harbour") }, "harbour"},
			{func() { host.OpenFile("small.rtrack", trackFile("Small", track.Kart)) }, "Small"},
			{func() { host.PickTrack("oval") }, "oval"},
		} {
			step.pick()
			race, assets := host.Picks()
			race.Laps = 2 + i
			host.Pick(race, assets)
			host.world.Run(time.Second)
			for _, b := range []*tab{host, guest} {
				got, files := b.Picks()
				if cmp.Or(got.CustomName, got.Track) != step.want || got.Laps != race.Laps || (len(files) == 1) != (got.CustomName != "") {
					t.Fatalf("after picking %s and %d laps, the room has %+v with %d files", step.want, race.Laps, got, len(files))
				}
			}
		}

		guest.PickTrack("harbour")
		guest.until("a refusal", func() bool { return guest.Toast() != "" })
		if race, _ := guest.Picks(); race.Track != "oval" {
			t.Errorf("a pick that was turned down leaves %s on show", race.Track)
		}
	})
}

func TestADeviceThatIsTooSlowToRaceIsTold(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		host, guest := pair(visit)
		host.Rematch()
		guest.until("the race", func() bool { return guest.Visit.Match != nil && guest.Visit.Match.Tick() > 90 })
		guest.stop()
		const frame = 900 * time.Millisecond
		for range 10 {
			guest.world.Run(frame)
			guest.Advance(frame, &guest.rig, false)
		}
		if !strings.Contains(guest.Banner(), "too slow") || host.Banner() != "" {
			t.Errorf("the guest reads %q, and the host %q", guest.Banner(), host.Banner())
		}
	})
}

func TestANewRoomNeverShowsOtherPicksThanItWasMadeWith(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		host := visit("/")
		host.Pick(picks.Race{Track: "esses", Laps: 7, Bots: "pro"}, nil)
		want := host.Settings.Race
		host.Join("", message.RolePlayer)
		host.Visit.Client.SetConditions(netsim.Conditions{Latency: 200 * time.Millisecond})
		host.reaches(flow.RoomPage)
		race, assets := host.Picks()
		race.Bots, want.Bots = "ace", "ace"
		host.Pick(race, assets)
		host.world.Run(2 * time.Second)
		if got, err := picks.Decode[picks.Race](host.Visit.Client.View().Picks); err != nil || got != want {
			t.Errorf("the room has %+v (%v), and not %+v", got, err, want)
		}
	})
}
