package room_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/rollback/testdata/testgame"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// bulkWorld has a leader who has asked for a match with a large state.
func bulkWorld(t *testing.T, setup testgame.BulkSetup, assets ...[]byte) (*world, *play.Client) {
	w := newWorld(t, func(config *room.Config) { config.Rules, config.Netcode.Mode = testgame.Bulk.Rules, rollback.Lockstep })
	leader := w.join(play.Config{Session: rollback.SessionOptions{SkipPrevious: true}})
	picks, err := wire.Marshal(setup)
	if err != nil {
		t.Fatal(err)
	}
	leader.SetPicks(picks, assets...)
	leader.Start()
	return w, leader
}

func (w *world) watchOver(kbits int) *play.Client {
	client := w.dial(play.Config{Role: message.RoleSpectator, Session: rollback.SessionOptions{SkipPrevious: true}})
	client.SetConditions(netsim.Conditions{Latency: 50 * time.Millisecond, Kbits: kbits})
	return client
}

func joined(client *play.Client) func() bool {
	return func() bool { return client.Session() != nil && client.Session().Joined() }
}

func TestASlowLineJoinsWithProgressEvenAfterTheEnd(t *testing.T) {
	w, _ := bulkWorld(t, testgame.BulkSetup{Setup: testgame.Setup{Ticks: 1300}, Noise: 2 << 20})
	w.untilTick(1200)
	late := w.watchOver(1000)
	w.run(9 * time.Second)
	if share, loading := late.Loading(); !loading || share < 0.4 || share > 0.5 {
		t.Errorf("half way, the progress is %v and %t", share, loading)
	}
	w.until("the snapshot", 12*time.Second, joined(late))
	if _, loading := late.Loading(); loading {
		t.Error("it is still loading")
	}
	w.agrees(late)
}

func TestTooSlowALineIsToldOnceAndNotDialledAgain(t *testing.T) {
	w, leader := bulkWorld(t, testgame.BulkSetup{Noise: 1 << 20})
	w.untilTick(1200)
	late := w.watchOver(16)
	w.until("a refusal", 90*time.Second, func() bool { return late.Status() == roomlink.Closed })
	if err := late.Err(); causeOf(err) != transport.Limited || !strings.Contains(err.Error(), "at least 32 kbit/s") {
		t.Errorf("got %v", err)
	}
	equal(t, "the leader's status", leader.Status(), roomlink.Connected)
}

func TestAssetsCrossTheLineOnce(t *testing.T) {
	asset := make([]byte, 1<<20)
	w, _ := bulkWorld(t, testgame.BulkSetup{}, asset)
	w.untilTick(1)
	late := w.watchOver(1000)
	w.until("the match", 10*time.Second, joined(late))
	if _, ok := late.Session().Sealed().Spec().Assets.Get(core.AssetIDOf(asset)); !ok {
		t.Error("the match lacks the asset")
	}
}

func TestAStateOverTheLimitIsRefusedAtTheStartOrWhenItGrows(t *testing.T) {
	const want = "The match's state is too large"
	w, leader := bulkWorld(t, testgame.BulkSetup{Zeros: rollback.MaxStateBytes})
	w.settle()
	if denied := leader.TakeDenied(); causeOf(denied) != transport.Limited || !strings.HasPrefix(denied.Message, want) {
		t.Errorf("the start was denied with %v", denied)
	}
	equal(t, "the phase", leader.View().Phase, message.PhaseLobby)

	w, leader = bulkWorld(t, testgame.BulkSetup{GrowAt: 59, Growth: rollback.MaxStateBytes})
	result := w.result(leader.Link)
	if !strings.HasPrefix(result.Cut, want) || !strings.Contains(result.Cut, "64 MiB") || !errors.Is(errors.Join(w.reports...), rollback.ErrStateTooLarge) {
		t.Errorf("the match was cut with %q, and the operator told %v", result.Cut, w.reports)
	}
	if parsed, err := replay.Parse(w.disk.replays[result.Replay]); err != nil || parsed.Ticks != 60 || !parsed.Complete {
		t.Errorf("the replay is %+v, %v", parsed, err)
	}
}
