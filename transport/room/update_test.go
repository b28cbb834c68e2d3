package room_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

func ofBuild(build string) func(*room.Config) {
	return func(config *room.Config) { config.Build = build }
}

func TestAnotherBuildIsTurnedAway(t *testing.T) {
	w := newWorld(t, ofBuild("a"))
	leader := w.join(play.Config{Build: "a"})
	w.refused(w.dial(play.Config{Build: "b"}).Link, message.Outdated)
	desktop := w.join(play.Config{Rules: tally.Changed.Rules})
	stalePage := w.join(play.Config{Rules: tally.Changed.Rules, Build: "a"})
	w.start(leader.Link, 3600)

	tally.Game.State(leader.Session().Sealed()).Seats[7].Taps++
	w.run(15 * time.Second)
	w.refused(desktop.Link, message.Outdated)
	w.refused(stalePage.Link, message.Incompatible)
	equal(t, "the stray desyncs", leader.Session().Stats().Desyncs, 1)
	equal(t, "the status after one", leader.Status(), roomlink.Connected)
}

// deploy stops the server, and brings its room back under another build. Its player's page reloads into that.
func deploy(w *world, player *play.Client, build string, rules *core.Rules) *play.Client {
	w.room.Suspend(w.now)
	w.serveDisk()
	w.crash()
	w.config.Build, w.config.Rules = build, rules
	if err := w.restore(); err != nil {
		w.t.Fatal(err)
	}
	w.until("the old page to be turned away", 10*time.Second, func() bool { return player.Status() == roomlink.Closed })
	reloaded := w.join(play.Config{Build: build, Token: player.Token()})
	equal(w.t, "the member after the reload", reloaded.Me(), player.Me())
	return reloaded
}

func TestAMatchGoesOnUnderABuildThatRerunsIt(t *testing.T) {
	w := newWorld(t, ofBuild("a"))
	player := w.join(play.Config{Build: "a"})
	w.start(player.Link, 400)
	w.untilTick(150)
	player = deploy(w, player, "b", tally.Game.Rules)
	equal(t, "the ticks left", w.verified(player.Link).TicksLeft, 0)
	parsed, _ := replay.Parse(w.disk.replays[w.result(player.Link).Replay])
	equal(t, "the replay's build", parsed.Spec.Build, "b")
}

func TestAMatchThatCannotGoOnEndsWithANoticeAndItsReplay(t *testing.T) {
	w := newWorld(t, ofBuild("a"))
	player := w.join(play.Config{Build: "a"})
	w.start(player.Link, 400)
	w.untilTick(150)
	player = deploy(w, player, "b", tally.Changed.Rules)
	result := w.result(player.Link)
	summary, err := replay.Verify(tally.Game.Rules, w.disk.replays[result.Replay], replay.Limits{})
	if err != nil || summary.Ticks != 120 || summary.Spec.Build != "a" || !strings.Contains(result.Cut, "The game was updated") {
		t.Fatalf("%+v: %v", result, err)
	}
	equal(t, "the notice", player.View().Notice, "")
	equal(t, "the operator was told", slices.ContainsFunc(w.reports, func(err error) bool { return errors.Is(err, room.ErrUpdated) }), true)
	w.start(player.Link, 100)
	w.settle()
	equal(t, "the next match's ticks left", w.verified(player.Link).TicksLeft, 0)
}

func TestADrainingRoomEndsItsMatchAndStartsNoOther(t *testing.T) {
	w := newWorld(t)
	player := w.player("Ada")
	w.start(player.Link, 200)
	w.room.Drain()
	equal(t, "idle in a match", w.room.Idle(), false)
	equal(t, "the ticks left", w.verified(player.Link).TicksLeft, 0)
	w.until("the room to be idle", 3*time.Second, w.room.Idle)
	player.Start()
	w.denied(player.Link, transport.Unavailable)
	if notice := player.View().Notice; !strings.Contains(notice, "about to be updated") {
		t.Errorf("the notice is %q", notice)
	}
}

func TestASoloMatchGoesOnFromItsTickUnderNewRules(t *testing.T) {
	solo, err := play.Solo(play.SoloConfig{Rules: tally.Game.Rules, Build: "a"})
	if err != nil {
		t.Fatal(err)
	}
	for solo.Session().Sealed().Tick() < 100 {
		solo.SetInput(0, push(2))
		solo.Update(frame)
	}
	was, saved := solo.Session().Sealed(), solo.Save()
	for _, rerun := range []bool{true, false} {
		resumed, err := play.Solo(play.SoloConfig{Rules: tally.Changed.Rules, Build: "b", Resume: saved, Rerun: rerun})
		if err != nil {
			t.Fatal(err)
		}
		if !rerun {
			file, _ := resumed.Replay()
			if _, err := replay.Verify(tally.Game.Rules, file, replay.Limits{}); err != nil {
				t.Errorf("the replay of the match that was ended: %v", err)
			}
			continue
		}
		is := resumed.Session().Sealed()
		if ahead := is.Tick() - was.Tick(); ahead < 0 || ahead > 1 {
			t.Fatalf("it was at tick %d, and is at %d", was.Tick(), is.Tick())
		}
		equal(t, "pushed", tally.Game.State(is).Seats[0].Pushed, tally.Game.State(was).Seats[0].Pushed+int32(was.Tick())+3*int32(is.Tick()-was.Tick()))
	}
}
