package room

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"golang.org/x/time/rate"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/internal/rival"
	"github.com/retick/retick/transport/room/message"
)

const reasonFault = "The game hit a fault, and this room has ended."

// Config is what a room is given. Code, Rules and Random are required.
type Config struct {
	// Code names the room. Restore takes it from the record.
	Code  string
	Rules *core.Rules
	// Build, if set, names these rules in each replay, and turns away a page that names others.
	Build string
	// Lobby is a DefaultLobby if nil.
	Lobby Lobby
	// Random gives tokens, replay ids and seeds. Outside tests it must be crypto/rand.Reader.
	Random io.Reader
	Limits Limits
	// Netcode is passed to the host of each match. The room sets its Players, Absent, Epoch and OnSeal.
	Netcode rollback.HostOptions
	// Report, if set, is told what an operator should know: a failing store, a
	// panic, a desync. The errors hold no tokens.
	Report func(error)
	// Reports and Saves say that the store can carry out a [ReportMatch] for each match, and a [SaveMatch].
	Reports, Saves bool
	// Admits says that connections come with their identities, so that a seat in a saved match needs its own.
	Admits bool
	// OnDevice and Takeover are set by package direct. The first says that a player hosts the room, so that its notices
	// speak of no server. The second tells Restore that one such device takes the room over from another.
	OnDevice bool
	Takeover *rival.Takeover
}

// Room is one room. It is not safe for concurrent use.
type Room struct {
	config  Config
	seating Seating
	record
	storage
	receipts
	ending
	reporting
	saves
	takeover

	now, nextBeat, openedAt time.Time
	// attended is when a screen or a player's own device was last connected.
	attended           time.Time
	deserted, draining bool

	links      []*link
	match      *match
	pending    pending
	matchRate  *rate.Limiter
	viewStale  bool
	pingCount  uint8
	pingSentAt time.Time
	scratch    []byte
}

// Stats are a room's figures for an operator.
type Stats struct {
	Connections, Members, Players int
	Playing                       bool
	// Tick is the number of frames sealed in the running match.
	Tick core.Tick
}

// New returns an empty room. Its first member will lead it.
func New(config Config, now time.Time) (*Room, error) {
	r, err := blankRoom(config, now)
	if err != nil {
		return nil, err
	}
	r.Code = config.Code
	if r.Picks, err = r.config.Lobby.CheckPicks(nil, nil); err != nil {
		return nil, fmt.Errorf("the game's default picks: %w", err)
	}
	return r, nil
}

func blankRoom(config Config, now time.Time) (*Room, error) {
	if config.Rules == nil || config.Random == nil {
		return nil, errors.New("a room needs Rules and Random")
	}
	if config.Lobby == nil {
		config.Lobby = DefaultLobby{Rules: config.Rules}
	}
	if config.Report == nil {
		config.Report = func(error) {}
	}
	config.Limits = config.Limits.WithDefaults()
	seating, err := config.Lobby.Seating().withDefaults()
	if err != nil {
		return nil, err
	}
	return &Room{
		config: config, seating: seating, record: record{Format: recordFormat, Game: config.Rules.Name, Build: config.Build},
		now: now, openedAt: now, attended: now, matchRate: rate.NewLimiter(rate.Every(matchEvery), matchBurst),
	}, nil
}

// Update reads what the connections have received, seals the frames that are
// due and sends what follows. Call it again at the time that it returns, when a
// connection has something new, and after Done. A match also runs on the returned
// time alone, but inputs are then passed on half a tick later.
func (r *Room) Update(now time.Time) (next time.Time) {
	since := r.now
	if now.After(since) {
		r.now = now
	}
	if !r.closing {
		r.run(since)
	}
	r.store()
	if r.closing {
		r.part()
		return r.now.Add(beat)
	}
	if r.pending.work != nil {
		return r.now.Add(resultsPace)
	}
	if m := r.match; m != nil && m.host != nil && r.savers == nil {
		if due := m.origin.Add(m.host.Wake()); due.Before(r.nextBeat) {
			return due
		}
	}
	return r.nextBeat
}

func (r *Room) run(since time.Time) {
	defer r.contain()
	r.holdForPlayers(since)
	r.poll(since)
	if r.viewStale {
		r.noteSitters()
	}
	if r.savers == nil {
		r.endAsAsked()
	}
	if r.match != nil && r.savers == nil {
		r.advanceMatch()
	}
	onBeat := !r.closing && !r.now.Before(r.nextBeat)
	if onBeat {
		r.nextBeat = r.now.Add(beat)
		r.reportDesyncs()
		r.expireLosses()
		r.watchJournals()
		r.expire()
	}
	if r.closing {
		return
	}
	r.settleResult()
	if r.closeAsAsked(); r.closing {
		return
	}
	r.welcomeWaiting()
	if onBeat || r.viewStale {
		r.chooseLeader()
		r.startIfReady()
		r.startIfExpected()
	}
	if r.closing {
		return
	}
	offerMatch := r.match != nil && r.match.host != nil && (r.viewStale || r.match.padsHeld)
	r.publish()
	if offerMatch {
		r.attachLinks()
	}
	if onBeat {
		r.ping()
	}
}

// contain keeps a panic in the game's lobby rules, or in the room, from reaching other rooms.
func (r *Room) contain() {
	if value := recover(); value != nil {
		r.fail(&core.PanicError{Tick: r.Stats().Tick, Value: fmt.Sprint(value), Stack: debug.Stack()})
	}
}

func (r *Room) fail(err error) {
	if r.Match != nil {
		err = fmt.Errorf("%w (replay %s)", err, r.Match.Replay)
	}
	r.config.Report(err)
	r.oweUnplayed(EndedByFault, reasonFault)
	r.close(&transport.Refusal{Cause: message.Failed, Message: reasonFault})
}

// Stats returns the room's figures.
func (r *Room) Stats() Stats {
	stats := Stats{Connections: len(r.links), Members: len(r.Members), Players: len(r.Players)}
	if r.match != nil && r.Phase == message.PhasePlaying {
		stats.Playing, stats.Tick = true, r.match.state.Tick()
	}
	return stats
}

// changed notes a change that members should see and a restart should keep.
func (r *Room) changed() {
	r.viewStale = true
	r.version++
}

func (r *Room) random(size int) []byte {
	drawn := make([]byte, size)
	if _, err := io.ReadFull(r.config.Random, drawn); err != nil {
		panic(fmt.Errorf("drawing random bytes: %w", err))
	}
	return drawn
}

// publish sends the view if it has changed.
func (r *Room) publish() {
	if !r.viewStale {
		return
	}
	r.expireLosses()
	r.viewStale = false
	view := r.view()
	shared := message.Encode(view)
	var assets, delayed []byte
	if m := r.match; m != nil && m.spectatorsBehind {
		behind := r.view()
		behind.Phase, behind.Label, behind.Results, behind.Receipts = message.PhasePlaying, m.result.Label, m.earlier, nil
		delayed = message.Encode(behind)
	}
	for _, l := range r.links {
		if !l.welcomed || l.closed {
			continue
		}
		if l.assetsStale && l.member.Role != message.RolePad {
			if assets == nil {
				assets = message.Encode(&protocol.Assets{Assets: r.Assets})
			}
			l.send(assets)
		}
		l.assetsStale = false
		switch {
		case delayed != nil && l.watching:
			l.send(delayed)
		case l.loss.notice != "":
			l.send(message.Encode(r.viewAfterLoss(l, *view)))
		default:
			l.send(shared)
		}
	}
}

func (r *Room) view() *message.View {
	view := &message.View{
		Code: r.Code, Matches: r.Matches, Phase: r.Phase, Leader: r.Leader, Picks: r.Picks, MaxPlayers: r.seating.Max,
		Speeds: r.seating.Speeds, Speed: r.Speed,
		Players: r.Players, Results: r.Results, Deserted: r.deserted, Notice: r.reworded(r.notice()), Receipts: r.receiptTexts(),
		Booked: r.leaderless(), Resuming: r.Resuming != nil, CanSave: r.config.Saves && r.Phase == message.PhasePlaying && !r.leaderless(),
	}
	if r.Match != nil {
		view.Label = r.Match.Label
	} else if r.Phase == message.PhaseSaving {
		view.Results = r.Results[:len(r.Results)-1]
	}
	for _, m := range r.Members {
		view.Members = append(view.Members, message.Member{ID: m.ID, Role: m.Role, Name: m.Name, Screen: m.Screen, Connected: m.connected()})
	}
	r.describePauses(view)
	return view
}
