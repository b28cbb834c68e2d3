package room_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/pad"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

func withBackend(config *room.Config) { config.Reports, config.Saves = true, true }

func (w *world) reported() room.Finished {
	w.t.Helper()
	w.until("a report", 10*time.Minute, func() bool { return len(w.disk.finished) > 0 })
	return w.disk.finished[len(w.disk.finished)-1]
}

func TestAReportSaysWhoHadEachSeat(t *testing.T) {
	w := newWorld(t, withBackend)
	w.book(room.Booking{
		Picks: setupBytes(tally.Setup{Ticks: 120}), Reserved: reservations("ada", "bob", "cy", "dan"), Seats: 5, Wait: time.Second, Reference: "final",
	})
	ada, bob, cy := w.as("ada").player(""), w.as("bob").player(""), w.as("cy").player("")
	w.untilTick(30)
	bob.Leave()
	w.unplug(cy.Link)
	f, result := w.reported(), w.result(ada.Link)
	equal(t, "seats", fmt.Sprint(f.Seats), "[{ada ADA present []} {bob BOB left []} {cy CY disconnected []} {dan Player 4 never-came []} {  nobody []}]")
	equal(t, "match", fmt.Sprintln(f.Room, f.Reference, f.Booked, f.Ending, f.Ticks, f.Replay), fmt.Sprintln(code, "final true finished 120", result.Replay))
	w.idle(time.Minute)
	equal(t, "reports", len(w.disk.finished), 1)
}

func TestAReportNamesThoseWhoHadASeatBefore(t *testing.T) {
	w := newWorld(t, withBackend, withLobby(room.DefaultLobby{Rules: tally.Game.Rules, Seats: 2}))
	w.as("ada").player("")
	bob := w.as("bob").player("")
	w.untilTick(30)
	bob.Leave()
	w.as("cy").player("")
	equal(t, "seat", fmt.Sprint(w.reported().Seats[1]), "{cy CY present [bob]}")
}

func TestEveryEndingIsReported(t *testing.T) {
	for ending, end := range map[room.Ending]func(*world, *play.Client){
		room.EndedByLeader:  func(_ *world, leader *play.Client) { leader.Stop() },
		room.EndedByLeaving: func(_ *world, leader *play.Client) { leader.Leave() },
		room.EndedByBackend: func(w *world, _ *play.Client) { w.room.Dismiss("The cup is off.") },
		room.EndedBySaving:  func(_ *world, leader *play.Client) { leader.SaveMatch() },
		room.EndedByServer:  func(w *world, _ *play.Client) {},
		room.EndedByFault:   func(w *world, _ *play.Client) {},
	} {
		t.Run(string(ending), func(t *testing.T) {
			w := newWorld(t, withBackend, func(c *room.Config) { c.Limits.MatchLength = 5 * time.Second })
			ada, setup := w.as("ada").player(""), tally.Setup{Ticks: 9000}
			if ending == room.EndedByFault {
				setup.PanicAt = 60
			}
			ada.SetPicks(setupBytes(setup))
			ada.Start()
			w.untilTick(30)
			end(w, ada)
			f := w.reported()
			equal(t, "ending", f.Ending, ending)
			equal(t, "identity", f.Seats[0].Identity, "ada")
			equal(t, "has a reason", f.Reason != "", true)
			equal(t, "has a replay", w.disk.replays[f.Replay] != nil, ending != room.EndedByFault)
			if ending == room.EndedByBackend {
				w.refused(ada.Link, transport.NoRoom)
				equal(t, "ended", w.room.Ended() && w.disk.record == nil, true)
			}
		})
	}
}

// The server dies at each of the store's requests around a match's end.
func TestAResultIsReportedUnderOneIDWhereverTheCrashComes(t *testing.T) {
	for survive := range 8 {
		w := newWorld(t, withBackend)
		ada := w.as("ada").player("")
		w.start(ada.Link, 100)
		w.untilTick(90)
		left := survive
		w.disk.holds = func(room.Request) bool { left--; return left < 0 }
		w.run(time.Second)
		w.crash()
		w.disk.holds = nil
		if err := w.restore(); err != nil {
			t.Fatal(err)
		}
		w.reported()
		result := w.result(ada.Link)
		w.idle(10 * time.Second)
		for _, f := range w.disk.finished {
			equal(t, "report", fmt.Sprintln(f.ID, f.Ending, f.Replay, f.Seats), fmt.Sprintln(w.disk.finished[0].ID, "finished", result.Replay, "[{ada ADA present []}]"))
		}
	}
}

func TestARoomThatHasEndedStaysUntilItsResultIsTaken(t *testing.T) {
	w := newWorld(t, withBackend)
	ada := w.player("Ada")
	w.start(ada.Link, 30)
	w.disk.failing = true
	w.result(ada.Link)
	ada.Leave()
	w.idle(time.Hour)
	equal(t, "ended", w.room.Ended(), false)
	w.disk.failing = false
	equal(t, "ending", w.reported().Ending, room.EndedByRules)
	w.until("the room's end", time.Minute, w.room.Ended)
}

func TestARoomWithTooManyUnreportedResultsStartsNoMatchAndLosesNone(t *testing.T) {
	w := newWorld(t, withBackend)
	ada := w.player("Ada")
	w.disk.failing = true
	for range 64 {
		w.start(ada.Link, 30)
		w.result(ada.Link)
		w.idle(2 * time.Second)
	}
	ada.Start()
	w.denied(ada.Link, transport.Limited)
	w.disk.failing = false
	w.idle(time.Minute)
	ids := map[string]bool{}
	for _, f := range w.disk.finished {
		ids[f.ID] = true
	}
	equal(t, "reports and their ids", fmt.Sprint(len(w.disk.finished), len(ids)), "64 64")
	w.start(ada.Link, 30)
}

func TestAMatchWhoseResultWasLostInACrashIsReportedAsAFault(t *testing.T) {
	w := newWorld(t, withBackend)
	ada := w.as("ada").player("")
	w.start(ada.Link, 200)
	w.untilTick(100)
	w.disk.failing = true
	w.result(ada.Link)
	w.crash()
	w.disk.failing = false
	if err := w.restore(); err != nil {
		t.Fatal(err)
	}
	f := w.reported()
	equal(t, "report", fmt.Sprint(f.Ending, f.Seats), "fault[{ada ADA present []}]")
}

// saveAndLeave returns the result that has the save's id, with the room and its devices gone.
func (w *world) saveAndLeave(leader *play.Client) message.Result {
	w.t.Helper()
	leader.SaveMatch()
	result := *w.result(leader.Link)
	w.order, w.room, w.now = nil, nil, w.now.Add(24*time.Hour)
	return result
}

func (w *world) resume(id string) {
	w.t.Helper()
	var err error
	if w.room, err = room.Resume(w.config, w.disk.saves[id], w.now); err != nil {
		w.t.Fatal(err)
	}
	w.serveDisk()
}

func TestASavedMatchGoesOnWithItsPlayersInTheirSeats(t *testing.T) {
	w := newWorld(t, withBackend)
	ada, bob, _, dan := w.as("ada").player(""), w.as("").player("Bob"), w.player("Cy"), w.player("Dan")
	w.start(ada.Link, 300)
	ada.SetInput(0, push(1))
	w.untilTick(100)
	bob.SaveMatch()
	w.denied(bob.Link, message.NotLeader)
	saved := w.saveAndLeave(ada)
	w.resume(saved.Saved)

	stranger := w.player("Eve")
	w.refused(stranger.Link, message.Full)
	equal(t, "reason", stranger.Err().Error(), "This saved match waits for Bob, Cy, Dan. Join under the name that you had, or watch.")
	token, _ := message.SplitToken(dan.Token())
	dan = w.join(play.Config{Token: token})
	cy := w.player(" cy")
	w.crash()
	stored, _ := room.DescribeRecord(w.disk.record)
	equal(t, "save", stored.Save, saved.Saved)
	var err error
	if w.room, err = room.Restore(w.config, w.disk.record, w.disk.saves[saved.Saved], w.now); err != nil {
		t.Fatal(err)
	}
	bob = w.player("The only one left")
	w.idle(3 * time.Minute)
	equal(t, "waiting", bob.View().Resuming, true)
	ada = w.as("ada").player("")
	w.untilTick(saved.Ticks + 1)
	equal(t, "seats", fmt.Sprint(ada.Seats(), bob.Seats(), cy.Seats(), dan.Seats()), "[0] [1] [2] [3]")

	state := w.verified(ada.Link)
	equal(t, "ticks", w.result(ada.Link).Ticks, 300)
	equal(t, "the first day's pushes count", state.Seats[0].Pushed > 50, true)
	w.agrees(dan)
	first, last := w.disk.finished[0], w.reported()
	equal(t, "reports", fmt.Sprintln(first.Ending, last.Ending, first.ID != last.ID, last.Save, last.Seats[0]), "saved finished true "+saved.Saved+" {ada ADA present []}\n")
}

func TestAPartyGoesOnFromASaveWithoutWaitingIfItsLeaderSaysSo(t *testing.T) {
	w := newWorld(t, withBackend)
	screen := w.screen()
	first := w.pad(pad.Config{Player: message.Entrant{Name: "Ada"}})
	w.pad(pad.Config{Player: message.Entrant{Name: "Bob"}})
	w.start(first.Link, 300)
	saved := w.saveAndLeave(screen)
	w.resume(saved.Saved)
	screen = w.screen()
	bob := w.pad(pad.Config{Player: message.Entrant{Name: "Bob"}})
	bob.SetInput([]byte{7, 0})
	w.idle(15 * time.Second)
	bob.Start()
	w.untilTick(saved.Ticks + 60)
	again := w.saveAndLeave(screen)
	equal(t, "the id of a second save", again.Saved, saved.Saved)
	equal(t, "Bob's push", w.verified(screen.Link).Seats[1].LastPush, 7)
}

func TestAMatchThatCannotBeSavedGoesOn(t *testing.T) {
	w := newWorld(t, withBackend)
	ada := w.player("Ada")
	ada.SaveMatch()
	w.denied(ada.Link, message.WrongPhase)
	w.start(ada.Link, 200)
	w.disk.failing = true
	ada.SaveMatch()
	w.denied(ada.Link, transport.Unavailable)
	w.disk.failing = false
	w.verified(ada.Link)
	equal(t, "ticks", w.result(ada.Link).Ticks, 200)
}

func FuzzResume(f *testing.F) {
	w := newWorld(f, withBackend)
	ada := w.as("ada").player("")
	w.start(ada.Link, 300)
	f.Add(w.disk.saves[w.saveAndLeave(ada).Saved])
	f.Fuzz(func(t *testing.T, saved []byte) {
		if resumed, err := room.Resume(w.config, saved, w.now); err == nil {
			resumed.Update(w.now)
			resumed.Overview()
		}
	})
}

func TestAPlayerWhoDoesNotComeBackAfterACrashIsReportedAsDisconnected(t *testing.T) {
	w := newWorld(t, withBackend)
	ada, bob := w.as("ada").player(""), w.as("bob").player("")
	w.start(ada.Link, 200)
	w.untilTick(100)
	w.crash()
	w.unplug(bob.Link)
	if err := w.restore(); err != nil {
		t.Fatal(err)
	}
	equal(t, "seats", fmt.Sprint(w.reported().Seats), "[{ada ADA present []} {bob BOB disconnected []}]")
}

func TestASavedMatchDoesNotGoOnUnderOtherRules(t *testing.T) {
	w := newWorld(t, withBackend)
	ada := w.player("Ada")
	w.start(ada.Link, 300)
	w.untilTick(100)
	saved := w.disk.saves[w.saveAndLeave(ada).Saved]
	w.config.Rules = tally.Changed.Rules
	if _, err := room.Resume(w.config, saved, w.now); err == nil {
		t.Error("it goes on from a state that its players never saw")
	}
}
