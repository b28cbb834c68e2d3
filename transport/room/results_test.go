package room_test

import (
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// slowLobby has its results once ready is set.
type slowLobby struct {
	room.DefaultLobby
	ready *bool
}

func (l slowLobby) Seating() room.Seating {
	seating := l.DefaultLobby.Seating()
	seating.BeginResults = func(*core.Match) room.ResultsWork {
		return func() ([]byte, bool, error) { return []byte("done"), *l.ready, nil }
	}
	return seating
}

func TestResultsThatAreNeverDoneEndTheRoom(t *testing.T) {
	w := newWorld(t, withLobby(slowLobby{room.DefaultLobby{Rules: tally.Game.Rules}, new(false)}))
	ada := w.player("Ada")
	w.start(ada.Link, 60)
	w.run(10 * time.Second)
	for pieces := 0; !w.room.Closing(); pieces++ {
		if w.room.Update(w.now); pieces > 200_000 {
			t.Fatal("the players are still waiting")
		}
	}
	w.run(time.Second)
	if err := ada.Err(); err == nil || !strings.Contains(err.Error(), "fault") {
		t.Errorf("the player is told %v", err)
	}
}

func TestSlowResultsAreAwaitedAndOutliveACrash(t *testing.T) {
	for _, crashes := range []bool{false, true} {
		var ready bool
		w := newWorld(t, withLobby(slowLobby{room.DefaultLobby{Rules: tally.Game.Rules}, &ready}))
		ada := w.player("Ada")
		w.start(ada.Link, 60)
		w.run(30 * time.Second)
		if view := ada.View(); view.Phase != message.PhaseSaving || len(view.Results) != 0 || view.Notice != "" {
			t.Errorf("before the results are ready: %+v", view)
		}
		if pause := w.room.Update(w.now).Sub(w.now); pause > 5*time.Millisecond {
			t.Errorf("the room rests for %v between pieces of work", pause)
		}
		if crashes {
			w.crash()
			if err := w.restore(); err != nil {
				t.Fatal(err)
			}
		}
		ready = true
		w.verified(ada.Link)
		equal(t, "the results", string(w.result(ada.Link).Data), "done")
	}
}
