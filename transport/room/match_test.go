package room_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

func TestPlayersRaceAndRematch(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	pair := w.join(play.Config{Players: []message.Entrant{{Name: "Bo"}, {Name: "Cy"}}})
	pair.SetConditions(netsim.Conditions{Latency: 75 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.05})
	var replays []string
	for range 2 {
		w.start(ada.Link, 300)
		ada.SetInput(0, push(1))
		pair.SetInput(1, push(3))
		state := w.verified(ada.Link)
		w.agrees(ada)
		w.agrees(pair)
		if seats := state.Seats; seats[0].Pushed < 280 || seats[1].Pushed != 0 || seats[2].Pushed < 3*270 || seats[2].Away != 0 {
			t.Errorf("the inputs did not reach their seats: %+v", seats[:3])
		}
		equal(t, "checksums computed", len(pair.Checksums()), 5)
		replays = append(replays, ada.View().Result().Replay)
	}
	parsed, _ := replay.Parse(w.disk.replays[replays[1]])
	equal(t, "names in the replay", fmt.Sprint(parsed.Spec.Names), "[Ada Bo Cy]")
	equal(t, "replays stored", len(w.disk.replays), 2)
	equal(t, "reports", len(w.reports), 0)
	if member, _ := ada.View().Member(pair.Me()); member.PingMillis < 130 || member.PingMillis > 230 {
		t.Errorf("a round trip of 150 ms shows as %d", member.PingMillis)
	}
}

func TestAnArrivalWatchesAndHasASeatInTheNextMatch(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	w.start(ada.Link, 300)
	w.untilTick(100)
	late, spectator := w.player("Late"), w.join(play.Config{Role: message.RoleSpectator})
	w.agrees(late)
	w.agrees(spectator)
	equal(t, "seats of the arrival", len(late.Seats()), 0)

	w.start(ada.Link, 60)
	equal(t, "seats in the next match", fmt.Sprint(late.Seats(), spectator.Seats()), "[1] []")
}

func TestFixedSeatsStartWhenFullAndTakeNewcomers(t *testing.T) {
	w := newWorld(t, withLobby(room.DefaultLobby{Rules: tally.Game.Rules, Seats: 2}))
	ada := w.player("Ada")
	w.run(time.Second)
	equal(t, "phase with one player", ada.View().Phase, message.PhaseLobby)
	bo := w.player("Bo")
	w.untilTick(30)
	w.refused(w.player("Third").Link, message.Full)

	bo.Leave()
	w.untilTick(60)
	equal(t, "a seat that was left", tally.Game.State(ada.Session().Sealed()).Seats[1].Mark, core.Empty)
	cy := w.player("Cy")
	w.settle()
	cy.SetInput(0, push(1))
	if state := w.verified(ada.Link); state.Seats[1].Pushed < 120 {
		t.Errorf("the newcomer did not play: %+v", state.Seats[1])
	}
	w.agrees(cy)
}

func TestTheDefaultLobbyKeepsToTheGamesSeats(t *testing.T) {
	seated := func(least, most int) *world {
		rules := core.Must(core.NewGame(core.Info{Name: "tally", MinSeats: least, MaxSeats: most},
			func(*tally.Setup, core.Opening) tally.State { return tally.State{} },
			func(*tally.State, *tally.Setup, *core.Frame[tally.Input]) {}, func(*tally.State) bool { return false })).Rules
		return newWorld(t, func(config *room.Config) { config.Rules = rules })
	}
	w := seated(2, 3)
	ada := w.player("Ada")
	w.start(ada.Link, 60)
	equal(t, "seats for one player", ada.Session().Sealed().Spec().Seats, 2)
	w.join(play.Config{Players: entrants(2)})
	w.refused(w.player("Fourth").Link, message.Full)

	w = seated(2, 2)
	w.join(play.Config{Players: entrants(2)})
	w.untilTick(1)
}

func TestALeaderWhoFillsTheRoomStillGetsTheirPicks(t *testing.T) {
	w := newWorld(t, withLobby(room.DefaultLobby{Rules: tally.Game.Rules, Seats: 2}))
	pair := w.join(play.Config{Players: entrants(2)})
	pair.SetPicks(setupBytes(tally.Setup{Ticks: 42}))
	equal(t, "ticks", w.result(pair.Link).Ticks, 42)
}

type refusingLobby struct{ room.DefaultLobby }

func (refusingLobby) Plan(room.Draft) (room.Plan, error) {
	return room.Plan{}, errors.New("teams must be even")
}

func TestTheLeaderIsToldOnceWhyAMatchDidNotStartByItself(t *testing.T) {
	w := newWorld(t, withLobby(refusingLobby{room.DefaultLobby{Rules: tally.Game.Rules, Seats: 1}}))
	ada := w.player("Ada")
	w.run(3 * time.Second)
	equal(t, "reason", fmt.Sprint(ada.TakeDenied()), "Teams must be even.")
	w.run(3 * time.Second)
	equal(t, "a second reason", ada.TakeDenied(), nil)
}

func TestASeatIsKeptForAsLongAsItsMatchLasts(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.join(play.Config{Players: entrants(4)}), w.join(play.Config{Players: entrants(4)})
	w.start(ada.Link, 1e6)
	ada.SetPlayers(entrants(3)...)
	w.denied(ada.Link, message.WrongPhase)
	w.unplug(bo.Link)
	w.run(3 * time.Minute)
	w.refused(w.player("Ninth").Link, message.Full)
	w.plug(bo.Link)
	w.run(6 * time.Second)
	equal(t, "marks", ada.Session().Marks(), core.AllPresent(8))
}

func TestADesyncIsHealedAndReported(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	w.start(ada.Link, 300)
	w.untilTick(70)
	tally.Game.State(ada.Session().Sealed()).Seats[0].Pushed++
	healed := 0
	w.until("a result", 10*time.Second, func() bool { healed += len(ada.Output().Desyncs); return ada.View().Result() != nil })
	if healed != 1 || len(w.reports) != 1 || !errors.Is(w.reports[0], room.ErrDesync) {
		t.Errorf("%d healed; reports: %v", healed, w.reports)
	}
	equal(t, "last checksum", ada.Session().Sealed().Checksum(), ada.View().Result().Checksum)
}

func TestALostPlayerIsAwayAndComesBackByItself(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.player("Ada"), w.player("Bo")
	w.start(ada.Link, 900)
	session := bo.Session()
	w.untilTick(60)
	w.unplug(bo.Link)
	w.run(5 * time.Second)
	equal(t, "status", bo.Status(), roomlink.Reconnecting)
	if member, _ := ada.View().Member(bo.Me()); member.Connected {
		t.Error("the others see a lost member as connected")
	}
	w.plug(bo.Link)
	state := w.verified(ada.Link)
	w.agrees(bo)
	equal(t, "the session lasts", bo.Session(), session)
	equal(t, "ticks that the other player was away", state.Seats[0].Away, 0)
	if seat := state.Seats[1]; seat.Mark != core.Present || seat.Away < 300 || seat.Away > 400 {
		t.Errorf("after 5 s offline: %+v", seat)
	}
}

func TestAPlayerWhoIsCutOffAtTheEndStillSeesIt(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.player("Ada"), w.player("Bo")
	w.start(ada.Link, 120)
	w.unplug(bo.Link)
	w.result(ada.Link)
	w.run(3 * time.Second)
	w.plug(bo.Link)
	w.agrees(bo)
}

func TestTheNewestConnectionOwnsTheSeat(t *testing.T) {
	w := newWorld(t)
	first := w.player("Ada")
	w.start(first.Link, 300)
	w.untilTick(90)
	second := w.join(play.Config{Name: "Ignored", Token: first.Token()})
	w.refused(first.Link, message.Replaced)
	second.SetInput(0, push(1))
	if seat := w.verified(second.Link).Seats[0]; seat.Pushed < 150 {
		t.Errorf("the second tab did not play: %+v", seat)
	}
	equal(t, "member", second.Me(), first.Me())
	equal(t, "players", fmt.Sprint(len(second.View().Players), second.View().Players[0].Name, second.Leads()), "1Adatrue")
}

func TestAHiddenTabCatchesUp(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.player("Ada"), w.player("Bo")
	w.start(ada.Link, 100*60)
	w.devices[ada.Link].hidden = true
	w.run(90 * time.Second)
	w.devices[ada.Link].hidden = false
	equal(t, "its mark at the end", w.verified(bo.Link).Seats[0].Mark, core.Present)
	w.agrees(ada)
	equal(t, "it still leads", ada.Leads(), true)
}

func TestSpectatorsAreKeptBehind(t *testing.T) {
	w := newWorld(t, func(config *room.Config) { config.Netcode.SpectatorDelay = 2 * time.Second })
	ada, spectator := w.player("Ada"), w.join(play.Config{Role: message.RoleSpectator})
	w.start(ada.Link, 300)
	w.untilTick(240)
	if tick := spectator.Session().Sealed().Tick(); tick > 120 || tick < 90 {
		t.Errorf("at tick 240 the spectator is at %d", tick)
	}
	w.result(ada.Link)
	ada.Stop()
	w.run(1500 * time.Millisecond)
	if view := spectator.View(); view.Phase != message.PhasePlaying || len(view.Results) > 0 || spectator.Session().Over() {
		t.Errorf("the spectator is told of the end before it is shown: %+v", view)
	}
	w.run(time.Second)
	equal(t, "the spectator's phase after the delay", spectator.View().Phase, message.PhaseLobby)

	w.start(ada.Link, 60)
	w.agrees(spectator)
}

func TestAMatchThatIsCutHasAResultAndAReplay(t *testing.T) {
	for name, limits := range map[string]room.Limits{"leader": {}, "length": {MatchLength: 2 * time.Second}, "size": {ReplayBytes: 300}} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, func(config *room.Config) { config.Limits = limits })
			ada := w.player("Ada")
			w.start(ada.Link, 1e6)
			if name == "leader" {
				w.untilTick(100)
				ada.Stop()
			}
			w.verified(ada.Link)
			if ada.View().Result().Cut == "" {
				t.Error("the result does not say that the match was cut")
			}
			ada.Stop()
			w.settle()
			equal(t, "phase after a second stop", ada.View().Phase, message.PhaseLobby)
			equal(t, "a session in the lobby", ada.Session(), nil)
		})
	}
}

// knockout plays until one player is left, and drops whoever pushed least after each match.
type knockout struct{ room.DefaultLobby }

func (knockout) Results(match *core.Match) ([]byte, error) {
	seats := tally.Game.State(match).Seats[:match.Spec().Seats]
	least := slices.MinFunc(seats, func(a, b tally.Seat) int { return int(a.Pushed - b.Pushed) })
	return []byte{byte(slices.Index(seats, least))}, nil
}

func (k knockout) Plan(draft room.Draft) (room.Plan, error) {
	for _, result := range draft.Earlier {
		draft.Players = slices.DeleteFunc(draft.Players, func(p message.Player) bool { return p.ID == result.Players[result.Data[0]] })
	}
	plan, err := k.DefaultLobby.Plan(draft)
	plan.Label, plan.More = fmt.Sprint("Part ", len(draft.Earlier)+1), len(draft.Players) > 2
	return plan, err
}

func TestASeriesCarriesItsResultsThroughACrash(t *testing.T) {
	w := newWorld(t, withLobby(knockout{room.DefaultLobby{Rules: tally.Game.Rules}}))
	ada, pair := w.player("Ada"), w.join(play.Config{Players: entrants(2)})
	w.start(ada.Link, 60)
	equal(t, "label", pair.View().Label, "Part 1")
	ada.SetInput(0, push(1))
	pair.SetInput(1, push(1))
	w.verified(ada.Link)
	w.crash()
	if err := w.restore(); err != nil {
		t.Fatal(err)
	}
	w.run(time.Second)

	w.start(ada.Link, 60)
	equal(t, "seats in part 2", fmt.Sprint(ada.Seats(), pair.Seats()), "[0] [1]")
	pair.SetInput(1, push(7))
	pair.SetInput(0, push(9))
	equal(t, "the input of the one still in", w.verified(ada.Link).Seats[1].LastPush, 7)
	results := ada.View().Results
	if len(results) != 2 || !results[0].More || results[1].More || results[0].Replay == results[1].Replay {
		t.Fatalf("results: %+v", results)
	}
	w.start(ada.Link, 60)
	equal(t, "label after the series", pair.View().Label, "Part 1")
}

func TestAPanicInTheRulesEndsTheRoomAndKeepsItsReplay(t *testing.T) {
	w := newWorld(t)
	ada, spectator := w.player("Ada"), w.join(play.Config{Role: message.RoleSpectator})
	ada.SetPicks(setupBytes(tally.Setup{PanicAt: 100}))
	ada.Start()
	w.until("the room's end", 10*time.Second, w.room.Ended)
	w.refused(spectator.Link, message.Failed)
	if _, ok := errors.AsType[*core.PanicError](errors.Join(w.reports...)); !ok {
		t.Errorf("reports: %v", w.reports)
	}
	equal(t, "replays kept", len(w.disk.replays), 1)
	for _, file := range w.disk.replays {
		summary, err := replay.Verify(tally.Game.Rules, file, replay.Limits{})
		if !errors.Is(err, replay.ErrCutShort) || summary.Ticks != 100 {
			t.Errorf("the replay: %v", err)
		}
	}
	equal(t, "record left", len(w.disk.record), 0)
}

type panickingLobby struct{ room.DefaultLobby }

func (panickingLobby) Results(*core.Match) ([]byte, error) { panic("a fault in the lobby rules") }

func TestAPanicInTheLobbyRulesEndsTheRoom(t *testing.T) {
	w := newWorld(t, withLobby(panickingLobby{room.DefaultLobby{Rules: tally.Game.Rules}}))
	ada := w.player("Ada")
	w.start(ada.Link, 30)
	w.until("the room's end", 10*time.Second, w.room.Ended)
	w.refused(ada.Link, message.Failed)
	equal(t, "replays kept", len(w.disk.replays), 1)
}

func TestMatchesCannotBeStartedWithoutEnd(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	for range 11 {
		ada.Start()
		ada.Stop()
		w.settle()
	}
	w.denied(ada.Link, transport.Limited)
	equal(t, "replays stored", len(w.disk.replays), 10)
}
