package server_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/server"
)

// wantSetAside checks that the game's author has a room's record, and its frames up to near the fault.
func (r *rig) wantSetAside(code string, ticks core.Tick) {
	r.t.Helper()
	files, _ := filepath.Glob(filepath.Join(r.dir, "aside", "*"))
	ours, _ := filepath.Glob(filepath.Join(r.dir, "aside", "*-"+code+"-*"))
	for _, path := range ours {
		data, err := os.ReadFile(path)
		must(r.t, err)
		if journal, err := replay.Parse(data); err == nil && journal.Ticks >= ticks && len(files) == 2 && len(ours) == 2 {
			return
		}
	}
	r.t.Errorf("set aside: %v", files)
}

func TestAStepThatNeverReturnsEndsItsRoomAlone(t *testing.T) {
	inVirtualTime(t, nil, func(t *testing.T, v *virtualRig) {
		start := time.Now()
		doomed, other := v.play(v.dial(), script{Ticks: endless, Step: hang, At: 300}), v.play(v.dial(), script{Ticks: endless})
		v.wantFault(doomed)
		if waited := time.Since(start); waited < 15*time.Second || waited > 16*time.Second {
			t.Errorf("the room ended after %v", waited)
		}
		v.wantLogged(`msg="a room was set aside" room=` + doomed.Code() + ` error="the game's code has not returned after 10s"`)
		v.wantLogged("faulty_test.go")
		v.wantSetAside(doomed.Code(), 240)
		for _, line := range []string{"retick_rooms 1", "retick_players 1", "retick_matches 1", "retick_stuck_calls 1", "retick_rooms_set_aside_total 1"} {
			if !v.hasMetric(line) {
				t.Errorf("no metric %s", line)
			}
		}
		v.get("/readyz").want(t, http.StatusOK)

		// A step that was only very slow finds its room gone.
		v.unhang()
		v.finish(v.rig, other)
		_, err := v.dial()(t.Context(), doomed.Code())
		wantRefusal(t, err, message.Failed, "fault")
		other.Leave()
		v.pass(6 * time.Minute)
		if left, _ := os.ReadDir(filepath.Join(v.dir, "rooms")); len(left) > 0 || !v.hasMetric("retick_stuck_calls 0") {
			t.Errorf("rooms left: %v", left)
		}
		v.wantSetAside(doomed.Code(), 240)
		_, err = v.dial()(t.Context(), doomed.Code())
		wantRefusal(t, err, transport.NoRoom, doomed.Code())
	})
}

func TestASlowStepIsNoFault(t *testing.T) {
	slow := newFaultyGame(func(fault) { time.Sleep(9 * time.Second) })
	inVirtualTime(t, slow.configure, func(t *testing.T, v *virtualRig) {
		client := v.play(v.dial(), script{Ticks: endless, Step: hang, At: 10, Results: hang})
		v.untilTick(client, 20)
		v.finish(v.rig, client)
	})
}

func TestAServerWithSeveralStuckRoomsFailsItsHealthChecks(t *testing.T) {
	inVirtualTime(t, nil, func(t *testing.T, v *virtualRig) {
		other := v.play(v.dial(), script{Ticks: endless})
		for _, s := range []script{{Ticks: 9, Step: hang}, {Ticks: 9, Results: hang}, {Ticks: 9, Step: hang, At: 8}} {
			v.get("/readyz").want(t, http.StatusOK)
			v.wantFault(v.play(v.dial(), s))
		}
		<-v.Stuck()
		v.get("/readyz").want(t, http.StatusServiceUnavailable, "needs a restart")
		v.get("/healthz").want(t, http.StatusServiceUnavailable, "needs a restart")
		v.wantLogged("the server needs a restart")
		v.finish(v.rig, other)
	})
}

func TestWithNoWorkersAnUploadThatNeverEndsCostsOneGoroutine(t *testing.T) {
	inVirtualTime(t, nil, func(t *testing.T, v *virtualRig) {
		bad := script{Ticks: 400, Step: hang, At: 300}.recorded(t)
		answered := make(chan answer)
		go func() { answered <- v.upload(bad) }()
		time.Sleep(time.Millisecond)
		v.upload(script{Ticks: 5}.recorded(t)).want(t, http.StatusCreated)
		(<-answered).want(t, http.StatusRequestEntityTooLarge, "longer to verify than the server's limit of 10s")
		v.wantLogged(`level=ERROR msg="an upload was given up"`)
		for range 3 {
			v.upload(bad).want(t, http.StatusUnprocessableEntity, "fault")
		}
		v.get("/readyz").want(t, http.StatusOK)

		v.unhang()
		time.Sleep(25 * time.Hour)
		v.upload(bad).want(t, http.StatusCreated)
	})
}

func TestReplaysMayNotBeKeptForUnderAnHour(t *testing.T) {
	t.Parallel()
	newRig(t, func(c *server.Config) {
		brief := *c
		brief.KeepReplays = 6 * time.Minute
		if _, err := server.New(nil, brief); err == nil {
			t.Error("six minutes were taken")
		}
	})
}
