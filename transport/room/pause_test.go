package room_test

import (
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/pad"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

func withPauses(policy room.PausePolicy) func(*room.Config) {
	return withLobby(room.DefaultLobby{Rules: tally.Game.Rules, Pause: policy})
}

// standing checks that the room and some clients are at the tick of the pause in their views, and returns it.
func (w *world) standing(clients ...*play.Client) core.Tick {
	w.t.Helper()
	tick := w.room.Stats().Tick
	for _, c := range clients {
		if pause := c.View().Pause; pause == nil || pause.Tick != tick || !c.Paused() || c.Session().Predicted().Tick() != tick {
			w.t.Fatalf("the room is at tick %d, and member %d at %d with the pause %+v", tick, c.Me(), c.Session().Predicted().Tick(), pause)
		}
	}
	return tick
}

func near(t *testing.T, what string, got, want time.Duration) {
	t.Helper()
	if (got - want).Abs() > 10*frame {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestAPlayerPausesForAllAndResumesWithACountdown(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.player("Ada"), w.player("Bo"), w.player("Cy")
	watcher := w.join(play.Config{Role: message.RoleSpectator})
	bo.Pause()
	w.denied(bo.Link, message.WrongPhase)
	w.start(ada.Link, 300)
	watcher.Pause()
	w.denied(watcher.Link, message.Invalid)
	equal(t, "who may pause", [2]bool{bo.MayPause(), watcher.MayPause()}, [2]bool{true, false})

	bo.Pause()
	cy.Pause()
	w.run(10 * time.Second)
	at := w.standing(ada, bo, cy, watcher)
	near(t, "the time left", cy.PauseLeft(), 50*time.Second)
	equal(t, "who may resume", [3]bool{ada.MayResume(), bo.MayResume(), cy.MayResume()}, [3]bool{true, true, false})
	cy.Resume()
	w.denied(cy.Link, message.NotLeader)

	bo.Resume()
	w.run(2 * time.Second)
	equal(t, "the tick in the countdown", w.standing(ada, bo, cy, watcher), at)
	near(t, "the countdown", cy.PauseLeft(), time.Second)
	w.run(time.Second + 12*frame)
	if me, _ := cy.View().Member(cy.Me()); cy.Paused() || cy.View().Pause != nil || me.Pauses != 3 {
		t.Errorf("after the countdown, the pause is %+v and %d are left", cy.View().Pause, me.Pauses)
	}
	for _, seat := range w.verified(ada.Link).Seats[:3] {
		equal(t, "the ticks present", seat.Present, 300)
	}
	w.agrees(cy)
}

func TestThePolicySaysWhoPausesHowOftenAndHowLong(t *testing.T) {
	w := newWorld(t, withPauses(room.PausePolicy{Who: room.LeaderPauses, Times: 1, Length: 5 * time.Second, Countdown: time.Second}))
	ada, bo := w.player("Ada"), w.player("Bo")
	for range 2 {
		w.start(ada.Link, 200)
		bo.Pause()
		w.denied(bo.Link, message.NotLeader)
		from := w.now
		ada.Pause()
		w.run(time.Second)
		w.untilTick(w.standing(ada, bo) + 1)
		near(t, "the pause with its countdown", w.now.Sub(from), 6*time.Second)
		ada.Pause()
		w.denied(ada.Link, transport.Limited)
		w.verified(ada.Link)
	}

	w = newWorld(t, withPauses(room.PausePolicy{Who: room.NobodyPauses}))
	ada = w.player("Ada")
	w.start(ada.Link, 200)
	ada.Pause()
	w.denied(ada.Link, message.Invalid)

	for _, bad := range []room.DefaultLobby{{Pause: room.PausePolicy{Countdown: time.Hour}}, {Pause: room.PausePolicy{Times: -1}}, {Speeds: []int{5}}} {
		bad.Rules = tally.Game.Rules
		if _, err := play.NewHost(room.Config{Rules: bad.Rules, Lobby: bad}); err == nil {
			t.Errorf("%+v and %v were taken", bad.Pause, bad.Speeds)
		}
	}
}

func TestAPauseOutlastsARejoinAndACrash(t *testing.T) {
	w := newWorld(t, withPauses(room.PausePolicy{Times: 1}))
	ada, bo := w.player("Ada"), w.player("Bo")
	w.start(ada.Link, 400)
	w.untilTick(100)
	bo.Pause()
	w.run(time.Second)
	at := w.standing(ada, bo)
	bo.Close()
	bo = w.join(play.Config{Token: bo.Token()})
	w.run(time.Second)
	w.standing(ada, bo)

	w.crash()
	w.run(2 * time.Second)
	equal(t, "the recovery", w.restore(), nil)
	w.run(40 * time.Second)
	equal(t, "the tick after the crash", w.standing(ada, bo), at)
	bo.Resume()
	w.untilTick(at + 30)
	bo.Pause()
	w.denied(bo.Link, transport.Limited)
	for _, seat := range w.verified(ada.Link).Seats[:2] {
		equal(t, "the ticks present", seat.Present, 400)
	}
	w.agrees(bo)
}

func TestAPhonePausesAndItsTapsMeanwhileAreDropped(t *testing.T) {
	w := newWorld(t)
	screen := w.screen()
	phone := w.pad(pad.Config{})
	w.start(phone.Link, 200)
	phone.Pause()
	w.run(time.Second)
	w.standing(screen)
	for _, down := range []bool{true, false} {
		input := tally.Game.Pack(tally.Input{Tap: down})
		phone.SetInput(input[:])
		w.settle()
	}
	phone.Resume()
	seat := w.verified(phone.Link).Seats[0]
	equal(t, "the taps and the ticks away", [2]int32{seat.Taps, seat.Away}, [2]int32{})
}

func TestAPausedMatchCanBeStopped(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	w.start(ada.Link, 200)
	ada.Pause()
	w.run(time.Second)
	at := w.standing(ada)
	ada.Stop()
	if result := w.result(ada.Link); result.Ticks != at || ada.Paused() || ada.View().Pause != nil {
		t.Errorf("paused at tick %d, the result is %+v", at, result)
	}
	w.start(ada.Link, 200)
	equal(t, "the ticks of the next", w.result(ada.Link).Ticks, 200)
}

func TestTheLeaderPicksASpeedThatTheReplayKeeps(t *testing.T) {
	w := newWorld(t, withLobby(room.DefaultLobby{Rules: tally.Game.Rules, Speeds: []int{50, 100, 200}}))
	ada, bo := w.player("Ada"), w.player("Bo")
	bo.SetSpeed(200)
	w.denied(bo.Link, message.NotLeader)
	ada.SetSpeed(150)
	w.denied(ada.Link, message.Invalid)
	ada.SetSpeed(200)
	w.start(ada.Link, 1200)
	ada.SetSpeed(50)
	w.denied(ada.Link, message.WrongPhase)
	w.untilTick(240)
	w.crash()
	equal(t, "the recovery", w.restore(), nil)
	w.untilTick(300)
	from := w.now
	w.untilTick(900)
	near(t, "600 ticks", w.now.Sub(from), 5*time.Second)
	w.agrees(bo)
	parsed, err := replay.Parse(w.disk.replays[w.result(bo.Link).Replay])
	if err != nil || parsed.Spec.Speed != 200 || bo.View().Speed != 200 {
		t.Errorf("the view has the speed %d, and the replay %+v, %v", bo.View().Speed, parsed, err)
	}
}
