package room

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/room/message"
)

// Errors that Config.Report is given, besides the store's own and a *core.PanicError.
var (
	ErrStalled = errors.New("the store is not answering")
	ErrDesync  = errors.New("a member's state differed from the room's")
	ErrUpdated = errors.New("a match of another build could not go on under these rules, and was ended")
)

// match is a running match, or one whose last frames are still on offer.
type match struct {
	state   *core.Match
	journal *journal
	// writer is nil once the journal is closed.
	writer *replay.Writer
	feed   Feed
	// feedAsked is set once the lobby rules have been asked for a feed, which may be nil.
	feedAsked bool
	feedCount uint8
	nextFeed  time.Time
	// result is set at the end.
	result  *message.Result
	endedAt time.Time
	// earlier is the series before this match. It is what spectators are shown while they are behind the end.
	earlier          []message.Result
	spectatorsBehind bool
	// recoveredAt is zero for a match that began here.
	recoveredAt time.Time
	// pause is nil unless one is under way.
	pause *pause
	netcode
}

func (r *Room) startMatch(skip bool) *transport.Refusal {
	if r.draining {
		return refusal(transport.Unavailable, noticeDraining)
	}
	if reason := r.checkOwed(); reason != nil {
		return reason
	}
	if r.Resuming != nil {
		r.goOn()
		return nil
	}
	draft := r.draft()
	if len(draft.Players) == 0 {
		return refusal(message.Invalid, "A match needs a player, and a phone needs a screen that is in the room.")
	}
	if !r.matchRate.AllowN(r.now, 1) {
		return refusal(transport.Limited, "Matches are being started too quickly. Wait a moment.")
	}
	for _, b := range r.random(8) {
		draft.Seed = draft.Seed<<8 | uint64(b)
	}
	if r.inSeries() {
		draft.Earlier, draft.Skip = r.Results, skip
	}
	plan, err := r.config.Lobby.Plan(draft)
	if err != nil {
		return invalid(err)
	}
	plan.Spec.Speed, plan.Spec.Build = cmp.Or(plan.Spec.Speed, r.Speed), r.config.Build
	m, err := r.load(plan)
	if err != nil {
		return invalid(err)
	}
	if err := rollback.CheckSize(m.state); err != nil {
		r.config.Report(err)
		return refusal(transport.Limited, "%s", sentence(err))
	}

	seats := make([]message.PlayerID, m.state.Spec().Seats)
	copy(seats, plan.Seats)
	r.beginMatch(m, draft.Earlier, &matchRecord{
		Seats: seats, DropIn: plan.DropIn, Label: plan.Label, More: plan.More && len(draft.Earlier)+1 < maxSeries,
	})
	return nil
}

func (r *Room) draft() Draft {
	draft := Draft{Picks: r.Picks, Assets: r.Assets, Players: r.present(), Booked: r.leaderless()}
	draft.Identities = r.identitiesOf(draft.Players)
	if r.Booking != nil {
		draft.Seats = r.Booking.Seats
	}
	for i := range draft.Players {
		draft.Players[i].Ready = draft.Players[i].Ready || draft.Booked
	}
	return draft
}

func (r *Room) beginMatch(m *match, earlier []message.Result, running *matchRecord) {
	for i := range r.Players {
		r.Players[i].Seat, r.Players[i].Ready = slices.Index(running.Seats, r.Players[i].ID), false
	}
	r.Matches, r.PlayedIn = r.Matches+1, r.Epoch
	r.Phase, r.Results, r.voided = message.PhasePlaying, earlier, false
	r.Match, running.Replay = running, m.journal.id
	r.changed()
	if err := r.host(m, false); err != nil {
		r.fail(err)
	}
	r.noteSitters()
}

// load makes a plan's match and begins its journal.
func (r *Room) load(plan Plan) (m *match, err error) {
	m = &match{journal: &journal{id: r.newSecret(), data: slices.Clone(plan.Journal)}}
	if plan.Journal != nil {
		if err = m.resume(r.config); err == nil && (m.writer == nil || m.state.Over()) {
			err = errors.New("the match is already over")
		}
	} else {
		if plan.Spec.Names == nil {
			for _, id := range plan.Seats {
				plan.Spec.Names = append(plan.Spec.Names, "")
				if p := r.player(id); p != nil {
					plan.Spec.Names[len(plan.Spec.Names)-1] = p.Name
				}
			}
		}
		if m.state, err = r.config.Rules.Start(plan.Spec); err == nil {
			m.writer, err = replay.NewWriter(m.journal, m.state)
		}
	}
	if err == nil && len(plan.Seats) > m.state.Spec().Seats {
		err = fmt.Errorf("the match has only %d seats", m.state.Spec().Seats)
	}
	return m, err
}

// resume steps the journal's frames, and drops its torn end. The rest is this build's to play, so the journal names it.
func (m *match) resume(config Config) error {
	if parsed, err := replay.Parse(m.journal.data); err != nil || !parsed.Complete {
		if m.journal.data, err = replay.WithBuild(m.journal.data, config.Build); err != nil {
			return err
		}
	}
	resumed, err := replay.Resume(config.Rules, m.journal.data, m.journal, config.knownStates()...)
	if err != nil {
		return err
	}
	m.state, m.writer = resumed.Match, resumed.Writer
	m.journal.data = slices.Clip(m.journal.data[:resumed.WholeBytes])
	return nil
}

func (r *Room) recoverMatch(data []byte) error {
	defer r.contain()
	m := &match{journal: &journal{id: r.Match.Replay, data: data}, recoveredAt: r.now}
	if err := m.resume(r.config); err != nil {
		if r.endOtherBuildsMatch(data) {
			return nil
		}
		return err
	}
	if seats := m.state.Spec().Seats; seats != len(r.Match.Seats) {
		return fmt.Errorf("it has %d seats, not %d", seats, len(r.Match.Seats))
	}
	m.journal.sent, m.journal.rewrite = len(m.journal.data), m.writer != nil
	r.Phase, r.Match.Continued = message.PhasePlaying, r.Match.Continued || m.writer != nil
	m.journal.continued = r.Match.Continued
	if m.writer != nil && !m.state.Over() {
		r.expectTurnout()
	}
	if err := r.host(m, true); err != nil {
		return err
	}
	if m.state.Over() {
		r.endMatch("")
	} else if m.writer == nil {
		r.endMatch("The match was ended early.")
	}
	return nil
}

func (m *match) flushJournal() {
	if m.writer != nil {
		_ = m.writer.Flush() // A journal's Write cannot fail.
	}
}

// closeJournal keeps the frames so far, with no end mark: the state may be past trusting.
func (m *match) closeJournal() {
	m.flushJournal()
	m.writer, m.journal.complete = nil, true
}

func (m *match) finishJournal() {
	if m.writer != nil {
		_ = m.writer.Finish() // A journal's Write cannot fail.
	}
	m.writer, m.journal.complete = nil, true
}

func (r *Room) advanceMatch() {
	m, limits := r.match, r.config.Limits
	if err := m.advance(r.now); errors.Is(err, rollback.ErrStateTooLarge) {
		r.config.Report(fmt.Errorf("%w (replay %s)", err, m.journal.id))
		m.host = nil
		r.endMatch(sentence(err))
	} else if err != nil {
		r.fail(err)
		return
	}
	r.advancePause()
	played := time.Duration(m.state.Tick()) * time.Second / time.Duration(m.state.Spec().TicksPerSecond())
	switch {
	case m.result != nil:
		if m.spectatorsBehind && r.now.Sub(m.endedAt) >= r.config.Netcode.SpectatorDelay {
			m.spectatorsBehind, r.viewStale = false, true
		}
		if m.host == nil || r.now.Sub(m.endedAt) >= linger+r.config.Netcode.SpectatorDelay && !m.anyLoading() {
			r.match = nil
		}
	case m.state.Over():
		r.endMatch("")
	case played >= limits.MatchLength || m.state.Tick() >= replay.MaxTicks-core.MaxTickRate*10:
		r.endMatch("The match reached the server's limit on length.")
	case len(m.journal.data) >= limits.ReplayBytes:
		r.endMatch("The match reached the server's limit on the size of a replay.")
	case m.feed != nil && !r.now.Before(m.nextFeed):
		r.feedPads()
	}
}

func (r *Room) feedPads() {
	m := r.match
	// Half a tick of slack, so that the rate holds when feeds fall due between ticks.
	m.nextFeed = r.now.Add(time.Second/feedsPerSecond - time.Second/time.Duration(2*max(m.state.Spec().TicksPerSecond(), core.DefaultTickRate)))
	m.feedCount++
	for _, l := range r.links {
		if l.closed || !l.attached || l.member.Role != message.RolePad {
			continue
		}
		header := protocol.AppendCounted(r.scratch[:0], protocol.KindFeed, m.feedCount)
		r.scratch = m.feed.Append(header, l.seats[0])
		if size := len(r.scratch) - len(header); size > message.MaxFeed {
			panic(fmt.Sprintf("a pad's feed may have %d bytes, not %d", message.MaxFeed, size))
		}
		l.conn.SendDatagram(r.scratch)
	}
}

// endMatch fixes the result, which is shown once the store holds the replay and the result too.
func (r *Room) endMatch(cut string) {
	r.noteSitters()
	m, players := r.match, r.countInMatch((*member).connected)
	if !m.state.Over() {
		m.host = nil
	}
	m.finishJournal()
	m.endedAt, m.result = r.now, &message.Result{
		Label: r.Match.Label, Ticks: m.state.Tick(), Checksum: m.state.Checksum(),
		Players: r.Match.Seats, Cut: cut, More: r.Match.More,
	}
	m.earlier, m.spectatorsBehind = slices.Clone(r.Results), m.host != nil && r.config.Netcode.SpectatorDelay > 0
	r.Phase, r.viewStale = message.PhaseSaving, true
	r.pending = pending{result: m.result, replay: m.journal.id, since: r.now, players: players}
	m.journal.result, m.journal.match = m.result, r.Matches
	if r.seating.BeginResults != nil {
		r.pending.work = r.seating.BeginResults(m.state)
	} else {
		r.pending.work = func() ([]byte, bool, error) {
			data, err := r.config.Lobby.Results(m.state)
			return data, true, err
		}
	}
	r.workOnResults()
}

const (
	// resultsPace is the pause between two pieces of work on results.
	resultsPace = 2 * time.Millisecond
	// maxResultsPieces take some minutes. They are counted and not timed, so that a busy server blames no game.
	maxResultsPieces = 100_000
)

func (r *Room) workOnResults() {
	data, done, err := r.pending.work()
	switch r.pending.pieces++; {
	case err != nil:
		r.config.Report(fmt.Errorf("the results of replay %s: %w", r.pending.replay, err))
		r.pending.work = nil
	case done:
		r.pending.result.Data, r.pending.work = data, nil
	case r.pending.pieces >= maxResultsPieces:
		r.fail(fmt.Errorf("the work on the results is not done after %d pieces", maxResultsPieces))
	}
}

// pending is the last match's result on its way to being shown.
type pending struct {
	result  *message.Result
	replay  string
	since   time.Time
	version uint64
	// players counts the match's members who were there at its end.
	players int
	// work is set until the result has its data, and stored once the store has answered for the replay.
	work   ResultsWork
	stored bool
	pieces int
	// shownAt is zero until the result is on show.
	shownAt time.Time
}

// replayStored is called when the store has finished a replay under an id, or with none when it has failed to.
func (r *Room) replayStored(j *journal, id string) {
	if j.result == nil {
		return
	}
	if i := r.resultOf(j); i >= 0 && id != "" {
		// The result was shown while the store was failing, and now has its link.
		r.Results[i].Replay = id
		r.changed()
	}
	j.result.Replay = id
	if r.awaits(j) {
		if r.pending.stored = true; r.pending.work == nil {
			r.conclude()
		}
	}
}

// awaits reports whether the result on its way is waiting for a journal.
func (r *Room) awaits(j *journal) bool {
	return r.Phase == message.PhaseSaving && r.Match != nil && r.Match.Replay == j.id
}

// resultOf finds a journal's match among the results, or returns -1. They are those of the last matches, in order.
func (r *Room) resultOf(j *journal) int {
	last := r.Matches
	if r.Match != nil {
		last--
	}
	if j.match > last {
		return -1
	}
	return max(len(r.Results)-1-int(last-j.match), -1)
}

func (r *Room) conclude() {
	r.owe(r.pending.result)
	r.Results, r.Match = append(r.Results, *r.pending.result), nil
	r.version++
	r.pending.since, r.pending.version = r.now, r.version
}

func (r *Room) settleResult() {
	if r.Phase != message.PhaseSaving {
		return
	}
	if r.pending.work != nil {
		if r.workOnResults(); r.pending.work != nil {
			return
		}
	}
	if r.Match != nil && r.pending.stored {
		r.conclude()
	} else if r.Match != nil && r.now.Sub(r.pending.since) >= replayPatience {
		r.stall()
		r.conclude()
	}
	if r.Match == nil && r.recordHolds(r.pending.version, r.pending.since) {
		r.Phase, r.viewStale, r.pending.shownAt = message.PhaseResults, true, r.now
		r.issueReceipt(r.pending.receipt(), r.pending.version)
	}
}
