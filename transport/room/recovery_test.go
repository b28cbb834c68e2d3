package room_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

func (w *world) mustRestore() {
	w.t.Helper()
	if err := w.restore(); err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) wantNotice(link *roomlink.Link, part string) {
	w.t.Helper()
	if notice := link.View().Notice; !strings.Contains(notice, part) {
		w.t.Errorf("the notice is %q, and should have %q", notice, part)
	}
}

func hangs(room.Request) bool { return true }

func TestARecoveredMatchStandsStillUntilOneOfItsPlayersIsBack(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	w.start(ada.Link, 600)
	w.untilTick(130)
	w.unplug(ada.Link)
	w.crash()
	w.mustRestore()
	w.player("Newcomer")
	w.join(play.Config{Role: message.RoleSpectator})
	w.idle(4 * time.Minute)
	equal(t, "tick", w.room.Stats().Tick, 120)
	w.plug(ada.Link)
	equal(t, "ticks away", w.verified(ada.Link).Seats[0].Away, 0)
}

func TestNewcomersAreNotLeftWaitingForEverOnARecoveredMatch(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	w.start(ada.Link, 600)
	w.untilTick(130)
	w.unplug(ada.Link)
	w.crash()
	w.mustRestore()
	newcomer := w.player("Newcomer")
	w.idle(6 * time.Minute)
	if view := newcomer.View(); view.Phase != message.PhaseLobby || len(view.Results) > 0 {
		t.Errorf("%+v", view)
	}
}

func TestPlayersAreToldOfAStoreThatHangsAndOfWhatACrashThenUndoes(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	w.start(ada.Link, 3000)
	w.untilTick(130)
	w.disk.holds = hangs
	w.run(6 * time.Second)
	w.wantNotice(ada.Link, "cannot save")
	w.crash()
	w.disk.holds = nil
	w.mustRestore()
	w.run(2 * time.Second)
	w.wantNotice(ada.Link, "what you played was not saved")
	w.verified(ada.Link)
	equal(t, "notice at the end", ada.View().Notice, "")
}

func TestAPlayerIsNotShownAnEndThatOthersReachedAfterARecovery(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.player("Ada"), w.player("Bo")
	w.start(ada.Link, 600)
	w.untilTick(130)
	w.disk.holds = hangs
	w.untilTick(500)
	w.unplug(bo.Link)
	w.crash()
	w.disk.holds = nil
	w.mustRestore()
	w.verified(ada.Link)
	for range 2 {
		w.plug(bo.Link)
		w.run(6 * time.Second)
		if view := bo.View(); bo.Status() != roomlink.Connected || view.Phase != message.PhaseLobby || len(view.Results) > 0 || bo.Session() != nil {
			t.Fatalf("%v with %+v", bo.Status(), view)
		}
		w.wantNotice(bo.Link, "result is lost")
		w.unplug(bo.Link)
	}
	w.plug(bo.Link)
	w.run(6 * time.Second)
	w.start(ada.Link, 60)
	w.verified(bo.Link)
	equal(t, "notice in the next match", bo.View().Notice, "")
}

func TestALossIsStillToldWhenTheNextMatchStartsAtOnce(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.player("Ada"), w.player("Bo")
	w.disk.holds = hangs
	w.start(ada.Link, 600)
	w.untilTick(130)
	w.unplug(bo.Link)
	w.crash()
	w.disk.holds = nil
	w.mustRestore()
	w.run(6 * time.Second)
	w.plug(bo.Link)
	w.until("Bo to be told", time.Minute, func() bool { return strings.Contains(bo.View().Notice, "result is lost") })
	w.start(ada.Link, 600)
	w.until("Bo to see the next match", time.Minute, func() bool { return bo.View().Phase == message.PhasePlaying })
	w.wantNotice(bo.Link, "result is lost")
}

func TestAMatchWhoseStartWasNeverStoredDoesNotEndInTheResultBeforeIt(t *testing.T) {
	for _, earlier := range []bool{false, true} {
		w := newWorld(t)
		ada := w.player("Ada")
		if earlier {
			w.start(ada.Link, 60)
			w.verified(ada.Link)
		}
		w.disk.holds = hangs
		w.start(ada.Link, 600)
		w.settle()
		w.crash()
		w.disk.holds = nil
		w.mustRestore()
		w.run(2 * time.Second)
		equal(t, "results", len(ada.View().Results), 0)
		w.wantNotice(ada.Link, "result is lost")
	}
}

func TestWhoeverSawAnotherEndIsKeptOutOfAMatchThatHasGoneOn(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.player("Ada"), w.player("Bo")
	w.start(ada.Link, 900)
	w.untilTick(130)
	w.unplug(ada.Link)
	w.disk.holds = hangs
	w.result(bo.Link)
	w.unplug(bo.Link)
	w.crash()
	w.disk.holds = nil
	w.mustRestore()
	w.plug(ada.Link)
	w.untilTick(200)
	w.plug(bo.Link)
	w.verified(ada.Link)
	w.settle()
	equal(t, "results", len(bo.View().Results), 0)
	w.wantNotice(bo.Link, "result is lost")
}

func TestAResultGetsItsLinkWhenTheStoreComesBack(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	w.start(ada.Link, 200)
	w.disk.failing = true
	equal(t, "link", w.result(ada.Link).Replay, "")
	w.idle(time.Minute)
	w.disk.failing = false
	w.run(6 * time.Second)
	w.verified(ada.Link)
	equal(t, "notice", ada.View().Notice, "")
}

func TestAStopThatCannotSaveTellsThePlayers(t *testing.T) {
	for _, fault := range []string{"none", "failing", "hanging"} {
		w := newWorld(t)
		ada := w.player("Ada")
		w.start(ada.Link, 600)
		w.untilTick(100)
		w.disk.failing, w.disk.holds = fault == "failing", func(room.Request) bool { return fault == "hanging" }
		w.room.Suspend(w.now)
		w.until("the connection's end", 4*time.Second, func() bool { return ada.Status() == roomlink.Reconnecting })
		equal(t, fault+": unsaved", w.room.Unsaved(), fault != "none")
		equal(t, fault+": told at the stop", strings.Contains(ada.View().Notice, "cannot save this room"), fault != "none")
		w.crash()
		w.disk.failing, w.disk.holds = false, nil
		w.mustRestore()
		w.run(2 * time.Second)
		equal(t, fault+": told after it", ada.View().Notice != "", fault != "none")
	}
}

func TestARoomThatHasEndedKeepsTryingToLeaveTheStore(t *testing.T) {
	for _, heals := range []bool{true, false} {
		w := newWorld(t)
		w.player("Ada")
		w.disk.failing = true
		w.room.Close("It is over.")
		w.idle(time.Minute)
		equal(t, "ended", w.room.Ended(), false)
		w.disk.failing = !heals
		w.idle(10 * time.Minute)
		equal(t, "ended", w.room.Ended(), true)
		equal(t, "deleted", w.disk.record == nil, heals)
	}
}

func TestNoFrameOfAnEpochIsStoredBeforeItsRecord(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	w.start(ada.Link, 3000)
	w.untilTick(130)
	w.crash()
	w.mustRestore()
	for range 600 {
		w.disk.holds = hangs
		w.step(frame)
		for _, request := range w.disk.queue {
			equal(t, "request", request.Kind, room.SaveRecord)
			w.room.Done(request, errors.New("the record cannot be written"))
		}
		w.disk.queue = nil
	}
	if w.room.Stats().Tick <= 180 {
		t.Error("the match did not go on")
	}
}

func TestReceiptsGiveANewcomerNoLinkToAnEarlierMatch(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	w.start(ada.Link, 60)
	link := w.result(ada.Link).Replay
	w.start(ada.Link, 600)
	if token := w.player("Newcomer").Token(); strings.Contains(token, link) {
		t.Errorf("the token is %s", token)
	}
}

func TestAStopThatWasNeverStoredIsToldAsARewind(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	w.start(ada.Link, 600)
	w.untilTick(130)
	w.disk.holds = hangs
	ada.Stop()
	w.run(time.Second)
	w.crash()
	w.disk.holds = nil
	w.mustRestore()
	w.run(2 * time.Second)
	w.wantNotice(ada.Link, "The match goes on")
}

func TestALeaderWhoIsNotShownAResultCannotTakeItFromTheOthers(t *testing.T) {
	for _, hung := range []bool{true, false} {
		w := newWorld(t)
		ada, bo := w.player("Ada"), w.player("Bo")
		w.start(ada.Link, 1500)
		w.untilTick(130)
		w.disk.holds = hangs
		w.result(ada.Link)
		w.unplug(ada.Link)
		w.crash()
		w.disk.holds = nil
		w.mustRestore()
		// Bo has lost the receipt for that end, and so plays on.
		bo.Close()
		token, _ := message.SplitToken(bo.Token())
		bo = w.join(play.Config{Token: token})
		w.untilTick(200)
		w.plug(ada.Link)
		w.until("Ada to be back", 10*time.Second, func() bool { return ada.View().Phase == message.PhaseLobby })
		bo.Close()
		w.until("Ada to lead", time.Minute, ada.Leads)
		bo = w.join(play.Config{Token: bo.Token()})
		w.disk.holds = func(room.Request) bool { return hung }

		w.result(bo.Link)
		w.run(4 * time.Second)
		equal(t, "the leader's phase", ada.View().Phase, message.PhaseLobby)
		ada.Start()
		w.denied(ada.Link, message.WrongPhase)
		equal(t, "the other's phase", bo.View().Phase, message.PhaseResults)
		if hung {
			w.wantNotice(bo.Link, "not saved")
		}
		w.run(time.Second)
		w.start(ada.Link, 60)
	}
}
