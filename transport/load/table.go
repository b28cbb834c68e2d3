package load

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
)

const (
	frameTime = time.Second / 60
	// askEvery is how often a leader repeats a request, which a crash may have swallowed. A room allows a start this often.
	askEvery = 2 * time.Second
)

// table is one room's players, on one goroutine.
type table struct {
	*run
	number  int
	players []*player

	// results are those that were shown, by the match's number.
	results map[uint32]message.Result
	// underWay is the last match in which frames were sealed, and tick how far it had come.
	underWay uint32
	tick     core.Tick
	// progressed is when the last frame or result came.
	progressed, asked time.Time
	playing           bool

	playTime, longestGap           time.Duration
	bytesUp, bytesDown             int64
	reconnects, desyncs, lostSeats int
	failures                       []string
}

func newTable(r *run, number int) *table {
	t := &table{run: r, number: number, results: map[uint32]message.Result{}, progressed: time.Now()}
	t.players = []*player{newPlayer(t, "")}
	return t
}

func (t *table) failf(format string, args ...any) {
	name := t.players[0].Code()
	if name == "" {
		name = fmt.Sprint(t.number + 1)
	}
	t.failures = append(t.failures, "room "+name+": "+fmt.Sprintf(format, args...))
}

func (t *table) loseSeat(why string) {
	t.lostSeats++
	t.failf("a player lost their seat: %s", why)
}

func (t *table) play(ctx context.Context) {
	ticker := time.NewTicker(frameTime)
	defer ticker.Stop()
	start := time.Now()
	for last, done := start, false; !done && len(t.failures) == 0; {
		<-ticker.C
		now := time.Now()
		for _, p := range t.players {
			p.update(now, now.Sub(last))
			t.noteResult(p, now)
		}
		t.noteProgress(now)
		done = t.lead(now, ctx.Err() != nil)
		last = now
	}
	t.playTime = time.Since(start)
	t.setPlaying(false)
	for _, p := range t.players {
		p.Leave()
	}
}

// noteResult holds the server to every result that it has shown.
func (t *table) noteResult(p *player, now time.Time) {
	view := p.View()
	shown, known := t.results[view.Matches]
	if view.Phase != message.PhaseResults || view.Result() == nil {
		return
	}
	result := *view.Result()
	switch {
	case !known:
		t.results[view.Matches], t.progressed = result, now
		t.Live.Results.Add(1)
	case shown.Replay != "" && shown.Replay != result.Replay || shown.Ticks != result.Ticks || shown.Checksum != result.Checksum:
		t.failf("the result of match %d changed after it was shown", view.Matches)
	default:
		t.results[view.Matches] = result // Its link may have come late.
	}
	if session := p.Session(); session != nil && session.Over() && session.Sealed().Tick() == result.Ticks && session.Sealed().Checksum() != result.Checksum {
		t.desyncs++
		t.failf("a player's last checksum of match %d is not the server's", view.Matches)
	}
}

// noteProgress holds the server to finishing every match that it has begun to seal.
func (t *table) noteProgress(now time.Time) {
	first := t.players[0]
	view := first.View()
	if _, finished := t.results[t.underWay]; !finished && t.underWay > 0 && (view.Matches != t.underWay || view.Phase == message.PhaseLobby) {
		t.failf("match %d was lost at tick %d", t.underWay, t.tick)
	}
	if view.Phase == message.PhasePlaying && first.tick > 0 && (first.tick != t.tick || view.Matches != t.underWay) {
		// A snapshot alone is no sign that the match is moving again.
		if view.Matches == t.underWay && !first.Output().Jumped {
			t.longestGap = max(t.longestGap, now.Sub(t.progressed))
		}
		if !first.Output().Jumped || view.Matches != t.underWay {
			t.progressed = now
		}
		t.underWay, t.tick = view.Matches, first.tick
	}
	t.setPlaying(view.Phase == message.PhasePlaying && view.Matches == t.underWay && t.together() && now.Sub(t.progressed) < time.Second/4)
	if now.Sub(t.progressed) > patience {
		t.failf("nothing has happened for %v; the first player is %v", patience, first.Status())
	}
}

func (t *table) setPlaying(playing bool) {
	if playing && !t.playing {
		t.Live.Playing.Add(1)
	} else if !playing && t.playing {
		t.Live.Playing.Add(-1)
	}
	t.playing = playing
}

// together says that every player is connected, and sees the same match in the same phase.
func (t *table) together() bool {
	want := t.players[0].View()
	return len(t.players) == t.Players && !slices.ContainsFunc(t.players, func(p *player) bool {
		view := p.View()
		return p.Status() != roomlink.Connected || len(view.Players) < t.Players || view.Matches != want.Matches || view.Phase != want.Phase
	})
}

// lead fills the room and keeps a match running. When the run is over it ends the match, and reports when all have its result.
func (t *table) lead(now time.Time, over bool) (done bool) {
	if first := t.players[0]; first.Status() == roomlink.Connected {
		for len(t.players) < t.Players {
			t.players = append(t.players, newPlayer(t, first.Code()))
		}
	}
	leader := slices.IndexFunc(t.players, func(p *player) bool { return p.Leads() })
	if leader < 0 || !t.together() {
		return false
	}
	p := t.players[leader]
	if denied := p.TakeDenied(); denied != nil && denied.Cause == message.Invalid {
		t.failf("the room would not do it: %v", denied)
	}
	between := p.View().Phase.BetweenMatches()
	switch {
	case between && over:
		return true
	case now.Sub(t.asked) < askEvery:
	case between:
		p.Start()
		t.asked = now
	case over && t.playing:
		p.Stop()
		t.asked = now
	}
	return false
}
