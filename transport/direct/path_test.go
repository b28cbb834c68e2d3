package direct_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/direct/testdata/directtest"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
)

func (tb *table) untilPath(p *player, want transport.Kind, limit time.Duration) {
	tb.t.Helper()
	tb.until("the path to be "+string(want), limit, func() bool { return p.path() == want })
}

func TestADirectMatchNeedsNoServer(t *testing.T) {
	atTable(t, func(tb *table) {
		ada, bo := tb.join("Ada"), tb.join("Bo")
		tb.untilPath(bo, transport.Direct, 2*time.Second)
		tb.start(ada, 900)
		equal(t, "the host's status", ada.Status().String(), "This device hosts: 1 connected directly.")
		equal(t, "the guest's transport", bo.Client().Transport(), transport.Direct)
		before := tb.Relayed()
		tb.run(3 * time.Second)
		equal(t, "the bytes relayed", tb.Relayed()-before, 0)

		tb.SetServerDown(true)
		summary := tb.sameReplay(ada, bo)
		equal(t, "the guest's ticks away", seatOf(summary, bo).Away, 0)
		equal(t, "the guest's status", bo.Status().String(), "Connected directly to the host. The server cannot be reached.")
		tb.start(ada, 60)

		tb.SetServerDown(false)
		tb.until("the server", 5*time.Second, func() bool { return !ada.Status().ServerLost && !bo.Status().ServerLost })
		tb.join("Cy")
	})
}

func TestAGuestWhoDeclinesIsRelayedAndBeginsNoLine(t *testing.T) {
	atTable(t, func(tb *table) {
		ada, bo := tb.join("Ada"), tb.join("Bo", declining)
		tb.start(ada, 900)
		tb.run(5 * time.Second)
		equal(t, "the path", bo.path(), transport.Relayed)
		equal(t, "the host's status", ada.Status().String(), "This device hosts: 1 relayed by the server.")
		equal(t, "the lines begun", ada.Lines+bo.Lines, 0)

		bo.ShowAddress()
		tb.untilPath(bo, transport.Direct, 2*time.Second)
		equal(t, "the ticks away", seatOf(tb.sameReplay(ada, bo), bo).Away, 0)
	})
}

func TestNoLineIsBegunWithADeviceThatTheRoomTurnedAway(t *testing.T) {
	atTable(t, func(tb *table) {
		tb.adjust = func(c *direct.Config) { c.Lobby = room.DefaultLobby{Rules: tb.rules, Seats: 2} }
		ada, bo := tb.join("Ada"), tb.join("Bo")
		tb.run(2 * time.Second)
		cy := tb.enter("Cy")
		tb.step()
		tb.until("Cy's refusal", 2*time.Second, func() bool { return cy.Client().Err() != nil })
		tb.run(time.Second)
		equal(t, "the lines of Ada, Bo and Cy", [3]int{ada.Lines, bo.Lines, cy.Lines}, [3]int{1, 1, 0})
		if !strings.Contains(cy.Client().Err().Error(), "full") {
			t.Error(cy.Client().Err())
		}
	})
}

func TestALineThatNeverOpensIsGivenUp(t *testing.T) {
	atTable(t, func(tb *table) {
		ada, bo := tb.join("Ada"), tb.join("Bo", walled)
		tb.start(ada, 60)
		tb.sameReplay(ada, bo)
		tb.run(3 * time.Minute)
		equal(t, "the path", bo.path(), transport.Relayed)
		equal(t, "the tries", bo.Lines, 5)
	})
}

func TestALineThatFailsGivesWayToTheRelayWithNoCommandLost(t *testing.T) {
	atTable(t, func(tb *table) {
		ada, bo := tb.join("Ada"), tb.join("Bo")
		tb.start(ada, 1800)
		sent := 0
		for round := range 6 {
			bo.Walled = round%2 == 0
			for range 20 {
				if err := bo.Client().Session().SendCommand(bo.Client().Seats()[0], []byte{byte(sent)}); err != nil {
					t.Fatal(err)
				}
				sent++
				tb.run(100 * ms)
				equal(t, "the guest's status", bo.Client().Status(), roomlink.Connected)
			}
			equal(t, "whether it is relayed", bo.path() == transport.Relayed, bo.Walled)
		}
		summary, sealed := tb.sameReplay(ada, bo), 0
		for frames, tick := summary.Frames(), core.Tick(0); tick < summary.Ticks; tick++ {
			frame, _ := frames.At(tick)
			for _, command := range frame.Commands {
				equal(t, "a command", int(command.Data[0]), sealed)
				sealed++
			}
		}
		equal(t, "the commands sealed", sealed, sent)
	})
}

func TestARelayedGuestWaitsForTheServerAndDoesNotTakeOver(t *testing.T) {
	atTable(t, func(tb *table) {
		ada, bo := tb.join("Ada"), tb.join("Bo", declining)
		tb.start(ada, 1800)
		tb.SetServerDown(true)
		for range 600 {
			if tb.step(); bo.path() == transport.Hosting {
				t.Fatal(tb)
			}
		}
		tb.SetServerDown(false)
		tb.sameReplay(ada, bo)
		equal(t, "the first host's path", ada.path(), transport.Hosting)
		equal(t, "the epoch", bo.Client().Session().Epoch(), 0)
	})
}

func TestLargeAssetsAreRelayedWithinTheServersLimitAndCopiedOnce(t *testing.T) {
	atTable(t, func(tb *table) {
		ada, bo := tb.join("Ada"), tb.join("Bo", declining)
		asset := make([]byte, 1<<20)
		_, _ = rand.NewChaCha8([32]byte{}).Read(asset)
		ada.Client().SetPicks(nil, asset)
		for range 20 {
			before := tb.Relayed()
			if tb.run(time.Second); tb.Relayed()-before > 400<<10 || before > 1<<20 && tb.Relayed()-before > 160<<10 {
				t.Errorf("%d bytes were relayed in a second", tb.Relayed()-before)
			}
		}
		equal(t, "the assets that came", len(bo.Client().Assets()), 1)
		before := tb.Relayed()
		bo.Client().SetPlayers(entrant("Bob"))
		tb.run(5 * time.Second)
		if grew := tb.Relayed() - before; grew > 10<<10 {
			t.Errorf("a change of name took %d bytes", grew)
		}
		ada.Close()
		tb.untilPath(bo, transport.Hosting, 2*time.Second)
		tb.run(time.Second)
		equal(t, "the assets after a takeover", len(bo.Client().Assets()), 1)
	})
}

func TestWhatKeepsADeviceOutIsNamed(t *testing.T) {
	atTable(t, func(tb *table) {
		expect := func(p *player, limit time.Duration, text string) {
			t.Helper()
			tb.until(text, limit, func() bool { return p.Client().Err() != nil })
			if !strings.Contains(p.Client().Err().Error(), text) {
				t.Errorf("got %q, want %q", p.Client().Err(), text)
			}
		}
		ada := tb.join("Ada")
		expect(tb.enter("typo", func(p *player) { p.config.Play.Code = "AEIO" }), frame, "Check the code")
		expect(tb.enter("lost", func(p *player) { p.config.Play.Code = "BCDF" }), time.Second, "no such room")
		expect(tb.enter("offline", func(p *player) { p.Offline = true }), 3*time.Second, "cannot be reached")
		expect(tb.enter("other game", func(p *player) { p.config.Play.Rules = counter.Rules }), time.Second, "another game")

		plain := play.Join(play.Config{Rules: tally.Game.Rules, Dial: ada.Dial, DialInPlace: true, Code: directtest.Code})
		plain.Update(0)
		if refusal, _ := errors.AsType[*transport.Refusal](plain.Err()); refusal == nil || refusal.Cause != direct.Cause {
			t.Errorf("a client without direct play got %v", plain.Err())
		}

		for range 7 {
			tb.join("", watching)
		}
		expect(tb.enter("ninth"), time.Second, "takes 8 devices")
		for _, p := range tb.players {
			p.Close()
		}
		expect(tb.enter("late"), 35*time.Second, "Nobody is hosting room DRCT")
	})
}
