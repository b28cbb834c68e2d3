package room_test

import (
	"bytes"
	"errors"
	"flag"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/pad"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

var seeds = flag.Uint64("seeds", 30, "how many rooms each random test plays")

func holding(kind room.RequestKind) func(room.Request) bool {
	return func(request room.Request) bool { return request.Kind == kind }
}

func TestATokenIsSentOnlyOnceItsHashIsStored(t *testing.T) {
	w := newWorld(t)
	w.disk.holds = holding(room.SaveRecord)
	ada := w.dial(play.Config{Name: "Ada"})
	w.run(2 * time.Second)
	equal(t, "token before the store answers", ada.Token(), "")
	w.disk.holds = nil
	w.settle()
	equal(t, "token length", len(ada.Token()), 26)
	w.start(ada.Link, 30)
	if file := w.disk.replays[w.result(ada.Link).Replay]; bytes.Contains(append(file, w.disk.record...), []byte(ada.Token())) {
		t.Error("a token was stored")
	}
}

func TestAResultWaitsForTheStore(t *testing.T) {
	for _, kind := range []room.RequestKind{room.AppendJournal, room.FinishReplay, room.SaveRecord} {
		w := newWorld(t)
		ada := w.player("Ada")
		w.start(ada.Link, 60)
		w.disk.holds = holding(kind)
		w.run(3 * time.Second)
		if view := ada.View(); view.Phase != message.PhaseSaving || len(view.Results) != 0 {
			t.Errorf("while %v: %+v", kind, view)
		}
		w.disk.holds = nil
		w.verified(ada.Link)
	}
}

func TestAFailingDiskStopsNothingAndGivesNoLink(t *testing.T) {
	w := newWorld(t)
	w.disk.failing = true
	ada := w.player("Ada")
	w.start(ada.Link, 300)
	if result := w.result(ada.Link); result.Replay != "" || result.Ticks != 300 || ada.View().Notice == "" {
		t.Errorf("result %+v, notice %q", result, ada.View().Notice)
	}
	if !errors.Is(errors.Join(w.reports...), errDiskFull) || len(w.reports) > 12 {
		t.Errorf("reports: %v", w.reports)
	}
	w.disk.failing = false
	w.start(ada.Link, 60)
	w.verified(ada.Link)
	equal(t, "notice once the disk is back", ada.View().Notice, "")
}

func TestADiskThatRecoversLosesNothing(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	w.start(ada.Link, 300)
	w.disk.failing = true
	w.untilTick(200)
	if ada.View().Notice == "" {
		t.Error("the players were not told")
	}
	w.disk.failing = false
	w.verified(ada.Link)
}

func TestAStalledDiskDelaysButDoesNotStop(t *testing.T) {
	w := newWorld(t)
	w.disk.holds = func(room.Request) bool { return true }
	ada := w.player("Ada")
	w.start(ada.Link, 300)
	if result := w.result(ada.Link); result.Replay != "" || ada.View().Notice == "" || !errors.Is(w.reports[0], room.ErrStalled) {
		t.Errorf("result %+v, notice %q, reports %v", result, ada.View().Notice, w.reports)
	}
	equal(t, "requests waiting", len(w.disk.queue), 2)
	w.disk.holds = nil
	w.settle()
	w.verified(ada.Link)
}

func TestAResultShownWithoutTheStoreIsNeverPlayedToAnotherEnd(t *testing.T) {
	for _, hung := range []bool{true, false} {
		w := newWorld(t)
		ada := w.player("Ada")
		w.start(ada.Link, 300)
		w.untilTick(130)
		w.disk.failing, w.disk.holds = !hung, func(room.Request) bool { return hung }
		w.result(ada.Link)
		w.start(ada.Link, 60)
		w.settle()
		w.result(ada.Link)
		if notice := ada.View().Notice; !strings.Contains(notice, "not saved") {
			t.Errorf("the notice is %q", notice)
		}

		// The page is reloaded too, and the server crashes again before it has stored anything.
		ada.Close()
		ada = w.dial(play.Config{Token: ada.Token()})
		for _, recovers := range []bool{false, true} {
			w.crash()
			if recovers {
				w.disk.failing, w.disk.holds = false, nil
			}
			if err := w.restore(); err != nil {
				t.Fatal(err)
			}
			w.run(5 * time.Second)
			if view := ada.View(); view.Phase != message.PhaseLobby || len(view.Results) > 0 || !strings.Contains(view.Notice, "result is lost") {
				t.Fatalf("hung %v, after the crash: %+v", hung, view)
			}
		}
		w.start(ada.Link, 60)
		w.verified(ada.Link)
		equal(t, "notice", ada.View().Notice, "")
	}
}

func TestAResultThatWasShownStandsIfItsJournalHasTheEnd(t *testing.T) {
	for _, journalHasTheEnd := range []bool{false, true} {
		w := newWorld(t)
		ada := w.player("Ada")
		w.start(ada.Link, 300)
		w.untilTick(130)
		w.disk.holds = func(request room.Request) bool { return !journalHasTheEnd || request.Kind == room.FinishReplay }
		shown := *w.result(ada.Link)
		w.unplug(ada.Link)
		w.crash()
		w.disk.holds = nil
		if err := w.restore(); err != nil {
			t.Fatal(err)
		}
		w.run(40 * time.Second)
		equal(t, "playing", w.room.Stats().Playing, !journalHasTheEnd)
		w.plug(ada.Link)
		w.run(10 * time.Second)
		if journalHasTheEnd {
			equal(t, "checksum", w.result(ada.Link).Checksum, shown.Checksum)
			w.verified(ada.Link)
		} else if view := ada.View(); len(view.Results) > 0 || !strings.Contains(view.Notice, "result is lost") {
			t.Errorf("%x was shown, and now %+v", shown.Checksum, view)
		}
	}
}

func TestAMatchGoesOnThroughTwoCrashesOnADiskThatTakesNoNewEpoch(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	w.start(ada.Link, 600)
	w.untilTick(130)
	w.disk.failing = true
	for range 2 {
		epoch := ada.Session().Epoch()
		w.crash()
		if err := w.restore(); err != nil {
			t.Fatal(err)
		}
		w.untilTick(400)
		equal(t, "the epoch is new", ada.Session().Epoch() != epoch, true)
	}
	w.disk.failing = false
	if seat := w.verified(ada.Link).Seats[0]; seat.Away > 60 {
		t.Errorf("the seat was away for %d ticks", seat.Away)
	}
	w.agrees(ada)
}

func TestAMadeUpReceiptEndsNoMatch(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	w.start(ada.Link, 200)
	ada = w.join(play.Config{Token: message.JoinToken(ada.Token(), []string{"", strings.Repeat("a", 26)})})
	result := *w.result(ada.Link)
	equal(t, "ticks", result.Ticks, 200)
	// Once a result has been shown, its id is no secret.
	ada = w.join(play.Config{Token: message.JoinToken(ada.Token(), []string{result.Replay + "-0"})})
	w.settle()
	equal(t, "results", len(ada.View().Results), 1)
}

func TestARecoveredMatchIsHeldForItsPlayers(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.player("Ada"), w.player("Bo")
	w.start(ada.Link, 600)
	w.untilTick(150)
	w.unplug(bo.Link)
	w.crash()
	for id, journal := range w.disk.journals {
		w.disk.journals[id] = journal[:len(journal)-3]
	}
	if err := w.restore(); err != nil {
		t.Fatal(err)
	}
	w.run(28 * time.Second)
	equal(t, "tick while one player is missing", w.room.Stats().Tick, 60)
	equal(t, "the epoch is new", ada.Session().Epoch() != 0, true)
	equal(t, "the missing player's mark", w.verified(ada.Link).Seats[1].Mark, core.Away)
	w.agrees(ada)
}

func TestSuspendLosesNoFrame(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	w.start(ada.Link, 300)
	w.untilTick(100)
	tick := w.room.Stats().Tick
	w.room.Suspend(w.now)
	equal(t, "ended before the store has answered", w.room.Ended(), false)
	w.until("the room's end", time.Second, w.room.Ended)
	w.run(20 * time.Second)
	equal(t, "status", ada.Status(), roomlink.Reconnecting)
	if err := w.restore(); err != nil {
		t.Fatal(err)
	}
	equal(t, "tick", w.room.Stats().Tick, tick)
	equal(t, "ticks away", w.verified(ada.Link).Seats[0].Away, 0)
}

func TestAnUnreadableJournalCostsOnlyItsMatch(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	w.start(ada.Link, 600)
	w.untilTick(200)
	w.crash()
	for _, journal := range w.disk.journals {
		journal[20] ^= 1
	}
	if err := w.restore(); !errors.Is(err, room.ErrJournal) || !errors.Is(err, replay.ErrDamaged) {
		t.Fatalf("got %v", err)
	}
	w.run(time.Second)
	equal(t, "phase", ada.View().Phase, message.PhaseLobby)
	w.start(ada.Link, 60)
	w.agrees(ada)
}

// Crashes come at any moment, with the store any number of requests behind.
func TestCrashesNeverChangeAResultThatWasShown(t *testing.T) {
	for seed := range *seeds {
		random := rand.New(rand.NewPCG(seed, 0))
		w := newParty(t)
		ada, screen := w.player("Ada"), w.screen(entrants(1)...)
		phone := w.pad(pad.Config{})
		screen.SetConditions(netsim.Conditions{Latency: 40 * time.Millisecond, Loss: 0.05})
		w.start(ada.Link, 150)
		w.settle()
		w.disk.holds = func(room.Request) bool { return random.IntN(8) > 0 }

		var shown *message.Result
		for step := range 1500 {
			ada.SetInput(0, push(uint8(step/7)))
			phone.SetInput([]byte{uint8(step / 5)})
			w.step(frame)
			for _, link := range []*roomlink.Link{ada.Link, screen.Link, phone.Link} {
				result := link.View().Result()
				if shown == nil {
					shown = result
				}
				if result != nil && (result.Replay != shown.Replay || result.Checksum != shown.Checksum || w.disk.replays[result.Replay] == nil) {
					t.Fatalf("seed %d: shown %+v, then %+v", seed, shown, result)
				}
			}
			odds := 200
			if ada.View().Phase == message.PhaseSaving {
				odds = 25
			}
			if random.IntN(odds) == 0 {
				w.crash()
				if err := w.restore(); err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
			}
		}
		w.verified(phone.Link)
		if len(ada.View().Players) != 3 || len(w.disk.replays) != 1 || len(w.disk.journals) != 0 || len(w.reports) != 0 {
			t.Fatalf("seed %d: view %+v, %d journals, reports %v", seed, ada.View(), len(w.disk.journals), w.reports)
		}
	}
}

func FuzzRestore(f *testing.F) {
	w := newParty(f)
	screen := w.screen(entrants(1)...)
	w.start(w.pad(pad.Config{}).Link, 200)
	w.untilTick(130)
	stored, _ := room.DescribeRecord(w.disk.record)
	f.Add(w.disk.record, w.disk.journals[stored.Journal])
	w.result(screen.Link)
	f.Add(w.disk.record, []byte{})
	f.Fuzz(func(t *testing.T, record, journal []byte) {
		w := newParty(t)
		if w.room, _ = room.Restore(w.config, record, journal, w.now); w.room == nil {
			return
		}
		w.join(play.Config{Role: message.RoleScreen, Token: screen.Token()}).Start()
		w.settle()
		w.neverPanicked()
	})
}
