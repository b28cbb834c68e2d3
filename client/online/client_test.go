package online_test

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/transport/room"
)

var game = clienttest.Game

// player is a game's loop in a tab.
type player struct {
	*online.Client
	t       *testing.T
	world   *clienttest.World
	tab     *clienttest.Tab
	options online.Options
	stop    func()

	walk              int8
	events, cancelled []core.Event
}

func open(t *testing.T, w *clienttest.World, tab *clienttest.Tab, options online.Options) *player {
	options.Platform, options.Show = tab, func(online.Status) {}
	p := &player{Client: online.Open(game.Rules, options), t: t, world: w, tab: tab, options: options, walk: 1}
	p.stop = w.EachFrame(func() {
		if tab.IsHidden {
			tab.Hooks.Idle()
			return
		}
		p.Update(game.Pack(clienttest.Input{Walk: p.walk}))
		p.events, p.cancelled = append(p.events, p.Events()...), append(p.cancelled, p.Cancelled()...)
	})
	return p
}

func (p *player) reload() *player {
	p.tab.Hooks.Unload()
	p.stop()
	if !p.IsSolo() && p.Room() != nil {
		p.Room().Close()
	}
	return open(p.t, p.world, p.tab, p.options)
}

func (p *player) until(what string, holds func() bool) {
	p.t.Helper()
	p.world.Until(what, holds, func() any { return p.Status() })
}

// says waits for a status. That of a match which is going well is empty.
func (p *player) says(text string) {
	p.t.Helper()
	p.until(strconv.Quote(text), func() bool { return p.Status().Text == text || text != "" && strings.Contains(p.Status().Text, text) })
}

func (p *player) state() *clienttest.State { return game.State(p.Match()) }

func (p *player) bells() (count int) {
	for _, event := range p.events {
		if event.Kind == clienttest.Bell {
			count++
		}
	}
	return count
}

func twoSeats(t *testing.T) *clienttest.World {
	return clienttest.NewWorld(t, game.Rules, room.DefaultLobby{Rules: game.Rules, Seats: 2})
}

// longMatch returns two players who are a second into a match of thirty.
func longMatch(t *testing.T) (w *clienttest.World, first, second *player) {
	w = clienttest.NewWorld(t, game.Rules, clienttest.NewLobby())
	first = open(t, w, w.NewTab("/"), online.Options{Name: "Ada", Flashbacks: true})
	first.says("1 of 4")
	second = open(t, w, w.NewTab(first.Status().Link), online.Options{})
	second.says("Waiting")
	second.Start()
	first.Lobby().Pick(0, 1)
	w.Run(time.Second)
	first.Start()
	second.says("")
	w.Run(time.Second)
	return w, first, second
}

func TestAnEveningsPlay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := twoSeats(t)
		first := open(t, w, w.NewTab("/"), online.Options{})
		first.says("Room BCDF has 1 of 2 players.")
		if status := first.Status(); status.Link != "http://game.test/r/BCDF" || first.tab.URL != status.Link || status.Start == "" || first.Match() != nil {
			t.Errorf("alone at %s: %+v", first.tab.URL, status)
		}
		if err := first.SendCommand(nil); !errors.Is(err, rollback.ErrNotOwner) {
			t.Errorf("a command with no seat: %v", err)
		}

		second := open(t, w, w.NewTab("/r/bcdf"), online.Options{})
		second.says("Starting")
		second.says("")
		if err := second.SendCommand([]byte("hello")); err != nil {
			t.Error(err)
		}
		second.says("The match is over. Waiting")
		first.says("The match is over.")
		last := first.Match().Checksum()
		if s := first.state(); s.Letters != 5 || s.Walked[1] < 100 || first.bells() != 2 || second.Status().Start != "" {
			t.Errorf("after %d bells, %+v and %+v", first.bells(), s, second.Status())
		}

		watcher := open(t, w, w.NewTab(first.Status().Replay), online.Options{})
		for round := 1; round <= 2; round++ {
			watcher.says("")
			began := time.Now()
			watcher.says("The replay is over.")
			if took := time.Since(began); watcher.Match().Checksum() != last || watcher.bells() != 2*round || (took-2*time.Second).Abs() > 3*clienttest.Frame {
				t.Errorf("the replay took %v and %d bells to reach %+v", took, watcher.bells(), watcher.state())
			}
			watcher.tab.Hooks.Start()
		}

		first.Start()
		second.says("")
		first.Close()
		first.says("You have left")
		w.CloseRoom("BCDF")
		second.says("The host has closed the room.")
		if !second.Status().Ended || second.Room() == nil {
			t.Errorf("%+v", second.Status())
		}
	})
}

func TestAReplayThatCannotBePlayedSaysWhy(t *testing.T) {
	other, err := os.ReadFile("../../fixtures/r1-bots-oval.rtk")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range [][]byte{{}, []byte("<html>"), other} {
		synctest.Test(t, func(t *testing.T) {
			w := twoSeats(t)
			id, _ := w.NewTab("/").Post(t.Context(), "", "", file)
			_, cause := replay.Verify(game.Rules, file, replay.Limits{})
			p := open(t, w, w.NewTab("/w/"+strings.TrimSpace(string(id))), online.Options{})
			if p.says(cause.Error()); !p.Status().Ended {
				t.Errorf("%+v", p.Status())
			}
		})
	}
}

func TestADownloadThatHangsEndsAndCanBeTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := twoSeats(t)
		w.Hung.Store(true)
		p := open(t, w, w.NewTab("/w/none"), online.Options{})
		p.says("has not answered")
		w.Hung.Store(false)
		p.Dismiss(true)
		p.says("no such replay")
	})
}

func TestABadLinkIsTold(t *testing.T) {
	var told []online.Status
	s := online.Open(game.Rules, online.Options{Link: "nowhere", Show: func(status online.Status) { told = append(told, status) }})
	s.Update(core.PackedInput{})
	s.Start()
	s.Close()
	if !slices.Equal(told, []online.Status{s.Status()}) || !strings.Contains(told[0].Text, `"nowhere" is not a link`) || s.Match() != nil || s.Seat() != online.NoSeat {
		t.Errorf("%+v", told)
	}
}

func TestAReloadComesBackToItsSeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, _, second := longMatch(t)
		before := second.Match().Tick()
		second = second.reload()
		if second.says(""); second.Seat() != 1 || second.Match().Tick() < before-5 || len(second.Room().View().Players) != 2 {
			t.Errorf("back at tick %d in seat %d of %+v", second.Match().Tick(), second.Seat(), second.Room().View())
		}
	})
}

func TestASoloMatchWaitsThroughAHiddenTabAndAReload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := twoSeats(t)
		p := open(t, w, w.NewTab("/?solo"), online.Options{})
		p.until("a second of play", func() bool { return p.Match() != nil && p.Match().Tick() > 70 })
		p.tab.IsHidden = true
		w.Run(time.Minute)
		p.tab.IsHidden = false
		p.says("Paused")
		p = p.reload()
		w.Run(time.Minute)
		if tick := p.Match().Tick(); tick < 60 || tick > 75 || !p.IsSolo() || p.Status().Start != "Resume" {
			t.Fatalf("back at tick %d, with %+v", tick, p.Status())
		}
		p.Start()
		p.says("The match is over.")
		r, err := p.LastReplay()
		if _, verdict := replay.Verify(game.Rules, r.File, replay.Limits{}); err != nil || verdict != nil || p.state().Walked[0] < 100 || p.state().Walked[1] != -120 {
			t.Errorf("%v, %v, %+v", err, verdict, p.state())
		}
	})
}

func TestAHiddenTabLetsAMatchStartAndIsThenAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, first, second := longMatch(t)
		first.Room().Stop()
		second.says("ended the match")
		second.Start()
		second.tab.IsHidden = true
		w.Run(time.Second)
		began := time.Now()
		first.Start()
		if first.says(""); time.Since(began) > time.Second {
			t.Errorf("the start took %v", time.Since(began))
		}
		first.until("the seat to be away", func() bool { return first.Room().Session().Marks().Of(1) == core.Away })
		second.tab.IsHidden = false
		first.until("its return", func() bool { return first.Room().Session().Marks().Of(1) == core.Present })
	})
}

func TestADeviceThatIsTooSlowToPlayIsToldAndAHiddenTabIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, first, second := longMatch(t)
		second.stop()
		for range 10 {
			w.Run(900 * time.Millisecond)
			second.Update(core.PackedInput{})
		}
		if status := second.Status(); !status.Unheard || !strings.Contains(status.Text, "too slow") || first.Status().Text != "" {
			t.Errorf("the slow player is told %+v, and the other %+v", status, first.Status())
		}
		w.EachFrame(func() { second.Update(core.PackedInput{}) })
		if w.Run(2 * time.Second); second.Status().Text != "" {
			t.Errorf("at full speed again: %+v", second.Status())
		}

		first.tab.IsHidden = true
		w.Run(11 * time.Second)
		first.tab.IsHidden = false
		first.until("its return", func() bool {
			if first.Status().Unheard {
				t.Fatal("a tab that was hidden is called slow")
			}
			return first.Room().Session().Marks().Of(0) == core.Present
		})
	})
}

func TestAPauseOnlineStopsEveryone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, first, second := longMatch(t)
		first.Pause()
		second.says("Ada has paused the match.")
		w.Run(time.Second)
		tick := second.Match().Tick()
		if w.Run(10 * time.Second); second.Match().Tick() != tick || !second.Shot().Paused {
			t.Errorf("paused at tick %d, it is now %d", tick, second.Match().Tick())
		}
		first.Start()
		second.says("goes on in 2")
		second.until("play", func() bool { return second.Match().Tick() > tick+60 })
	})
}

func TestAWrongGuessIsCancelledAndItsFlashbackEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, first, second := longMatch(t)
		first.Room().SetConditions(netsim.Conditions{Latency: 150 * time.Millisecond})
		second.until("the brink of a milestone", func() bool { return second.state().Walked[1] >= 396 })
		second.walk = 0
		var guessed core.Event
		first.until("the guess", func() bool {
			guessed = first.events[len(first.events)-1]
			return guessed.Kind == clienttest.Milestone && guessed.Subject == 1 && guessed.Key == 3
		})
		first.Flashback(guessed, 5*time.Second, 0, 1)
		if !first.InFlashback() {
			t.Fatal("there is no flashback")
		}
		if w.Run(2 * time.Second); first.InFlashback() {
			t.Error("it goes on showing what never happened")
		}

		second.walk = 1
		second.until("the brink of another", func() bool { return second.state().Walked[1] >= 596 })
		second.walk = 0
		w.Run(2 * time.Second)
		if len(first.cancelled) != 1 || first.cancelled[0].Key != 5 {
			t.Errorf("cancelled: %+v", first.cancelled)
		}
	})
}

func TestAFlashbackShowsAnEventAgainWhileTheMatchGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, p, _ := longMatch(t)
		p.until("the fifth bell", func() bool { return p.bells() == 5 })
		bell, began := p.events[len(p.events)-1], time.Now()
		p.Flashback(bell, 500*time.Millisecond, 250*time.Millisecond, 0.5)
		if p.Match().Tick() != bell.Tick-30 {
			t.Errorf("the bell of tick %d is shown from %d", bell.Tick, p.Match().Tick())
		}
		p.until("the end", func() bool { return !p.InFlashback() })
		if took := time.Since(began); (took-1500*time.Millisecond).Abs() > 5*clienttest.Frame || p.bells() != 6 || p.events[len(p.events)-1] != bell || p.Match().Tick() < bell.Tick+90 {
			t.Errorf("after %v it is tick %d, with the events %+v", took, p.Match().Tick(), p.events)
		}
	})
}

func TestAGameWithNoFlashbacksIsToldHowToGetThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, _, p := longMatch(t)
		p.until("a bell", func() bool { return p.bells() > 0 })
		p.Flashback(p.events[len(p.events)-1], time.Second, 0, 1)
		if problem := p.Problem(); p.InFlashback() || problem == nil || !strings.Contains(problem.Text(), "Flashbacks") {
			t.Errorf("in a flashback: %v, with the problem %+v", p.InFlashback(), problem)
		}
	})
}

func TestAnUpdateInAMatchAllocatesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, p, _ := longMatch(t)
		w.Run(15 * time.Second)
		input := game.Pack(clienttest.Input{Walk: 1})
		if allocations := testing.AllocsPerRun(30, func() {
			time.Sleep(clienttest.Frame)
			p.Update(input)
		}); allocations > 0 {
			t.Errorf("%v allocations", allocations)
		}
	})
}

func TestAReloadAtAnotherServerDoesNotGiveItTheTicket(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := clienttest.NewWorld(t, game.Rules, nil)
		tab := w.NewTab("/")
		tab.Ticket = "a ticket"
		ada := open(t, w, tab, online.Options{})
		ada.Follow("http://other.test/")
		ada.until("a room", func() bool { return ada.Link().Code != "" })
		if ada = ada.reload(); ada.Link().Server != "http://other.test" || ada.Credential() != nil {
			t.Errorf("the client is at %s, or gives it the ticket", ada.Link().Server)
		}
		if ada.Follow(clienttest.Origin); ada.Credential() == nil {
			t.Error("the page's own server gets no ticket")
		}
	})
}
