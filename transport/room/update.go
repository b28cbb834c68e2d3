package room

// This file is what a room does about the game being updated: around it, or under it.

import (
	"fmt"
	"time"

	"golang.org/x/time/rate"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

const (
	noticeDraining     = "The server is about to be updated. The room stays, and its next match can start after that."
	noticeCutByUpdate  = "The game was updated, and this match cannot go on under the new rules. Its replay is kept."
	noticeLostToUpdate = "The game was updated just as this match ended, so it has no result. Its replay is kept."

	// A connection is healed of so many desyncs, and of one more for each strayDesyncEvery that it lasts.
	strayDesyncs, strayDesyncEvery = 4, 2 * time.Minute
	// partingTime is for a match's last frames to reach its players, before a room that drains is idle.
	partingTime = 2 * time.Second
)

var errOtherBuild = refusal(message.Outdated, "This copy of the game has other rules than the room. It needs an update.")

// Drain makes the room start no more matches, and tell its members why. The one that is running goes on.
func (r *Room) Drain() { r.draining, r.viewStale = true, true }

// Idle reports whether the room could stop now at no cost to a match.
func (r *Room) Idle() bool {
	if r.Phase == message.PhasePlaying || r.Phase == message.PhaseSaving {
		return false
	}
	return r.match == nil || r.now.Sub(r.match.endedAt) >= partingTime+r.config.Netcode.SpectatorDelay
}

// Flush makes the next requests hold every frame of the running match.
func (r *Room) Flush() {
	if r.match != nil {
		r.match.flushJournal()
	}
}

// adoptBuild puts back to their defaults the picks of another build that this one's lobby rules refuse.
func (r *Room) adoptBuild() {
	if r.Build == r.config.Build {
		return
	}
	r.Build = r.config.Build
	if _, err := r.config.Lobby.CheckPicks(r.Picks, r.Assets); err != nil {
		r.Picks, _ = r.config.Lobby.CheckPicks(nil, nil) // A server does not start unless these are good.
		r.Assets = nil
	}
	var others [][]byte
	for i := range r.Players {
		p := &r.Players[i]
		if _, err := r.config.Lobby.CheckPlayer(p.Picks, others); err != nil {
			p.Picks, _ = r.config.Lobby.CheckPlayer(nil, others) // Then they have none.
		}
		others = append(others, p.Picks)
	}
}

// endOtherBuildsMatch gives a result, and a whole replay, to a recovered match that these rules do not rerun. It
// reports whether that is because another build played it.
func (r *Room) endOtherBuildsMatch(data []byte) bool {
	whole, parsed, err := replay.Conclude(data)
	if err != nil || parsed.Spec.Build == r.config.Build {
		return false
	}
	result := &message.Result{
		Label: r.Match.Label, Ticks: parsed.Ticks, Checksum: parsed.LastChecksum().Sum, Players: r.Match.Seats, Cut: noticeLostToUpdate,
	}
	if written, err := replay.Parse(data); err != nil || !written.Complete {
		result.Cut, r.Match.Continued = noticeCutByUpdate, true
	}
	r.journals = append(r.journals, &journal{
		id: r.Match.Replay, data: whole, rewrite: true, complete: true, continued: r.Match.Continued, result: result, match: r.Matches,
	})
	r.Phase, r.pending = message.PhaseSaving, pending{result: result, replay: r.Match.Replay, since: r.now}
	r.config.Report(fmt.Errorf("%w (replay %s)", ErrUpdated, r.Match.Replay))
	return true
}

// reportDesyncs tells the operator of each connection's first desync in a match, which the netcode has healed, and
// turns away one that healing does not cure.
func (r *Room) reportDesyncs() {
	m := r.match
	if m == nil || m.host == nil {
		return
	}
	for _, l := range m.peers {
		if l == nil {
			continue
		}
		fresh := m.host.Stats(l.peer).Desyncs - l.desyncs
		if fresh <= 0 {
			continue
		}
		if l.desyncs == 0 {
			r.config.Report(fmt.Errorf("%w: member %d, before tick %d of replay %s", ErrDesync, l.member.ID, m.state.Tick(), m.journal.id))
		}
		if l.desyncs += fresh; l.healings == nil {
			l.healings = rate.NewLimiter(rate.Every(strayDesyncEvery), strayDesyncs)
		}
		if !l.healings.AllowN(r.now, int(fresh)) {
			r.drop(l, r.incurable(l))
		}
	}
}

func (r *Room) incurable(l *link) *transport.Refusal {
	if l.build == "" || r.config.Build == "" {
		r.config.Report(fmt.Errorf("%w again and again, so member %d was turned away as another build", ErrDesync, l.member.ID))
		return errOtherBuild
	}
	r.config.Report(fmt.Errorf("%w again and again, so member %d was turned away, though its page is this server's own: "+
		"either the pages were built from other source than the server, or the rules are not deterministic", ErrDesync, l.member.ID))
	return refusal(message.Incompatible, "This device and the server keep disagreeing about the match. That is a fault in the game.")
}
