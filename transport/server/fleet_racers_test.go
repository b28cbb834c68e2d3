package server_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// trailRate is low so that a thousand runs are cheap. Nothing that they test counts in ticks.
const (
	trailRate = 10
	stepTime  = time.Second / trailRate
)

// trailGame leaves a mark of every frame in its state, and its result is all of them. So a player's own state
// says whether a result is of the race that they drove, whatever the room believes.
var trailGame = core.Must(core.NewGame(core.Info{Name: "trail", Revision: 1, MaxSeats: 4, TickRate: trailRate},
	func(setup *trailSetup, _ core.Opening) trailState { return trailState{TicksLeft: setup.Ticks} },
	func(state *trailState, _ *trailSetup, frame *core.Frame[trailInput]) {
		for seat, input := range frame.Inputs {
			state.Sum = (state.Sum^uint32(input.Steer)^uint32(frame.Marks.Of(seat))<<8)*16777619 + 1
			if frame.Marks.Of(seat) == core.Away {
				state.Away++
			}
		}
		state.Trail = append(state.Trail, byte(state.Sum>>8), byte(state.Sum>>16))
		state.TicksLeft--
	},
	func(state *trailState) bool { return state.TicksLeft <= 0 },
))

type trailSetup struct {
	Ticks int32 `msgpack:"ticks"`
}

func trailPicks(length time.Duration) []byte {
	picks, _ := wire.Marshal(&trailSetup{Ticks: int32(length / stepTime)})
	return picks
}

type trailInput struct{ Steer uint8 }

type trailState struct {
	TicksLeft, Away int32
	Sum             uint32
	Trail           []byte
}

// race is one way that a match went, as far as somebody saw it.
type race struct {
	seed  uint64
	trail []byte
}

func raceOf(match *core.Match) race { return race{match.Spec().Seed, trailGame.State(match).Trail} }

func raceIn(result *message.Result) race {
	return race{binary.BigEndian.Uint64(result.Data), result.Data[8:]}
}

func (r race) leadsTo(end race) bool {
	return r.seed == end.seed && bytes.HasPrefix(end.trail, r.trail)
}

func (r race) String() string {
	return fmt.Sprintf("race %04x at tick %d", uint16(r.seed), len(r.trail)/2)
}

type trailLobby struct {
	room.DefaultLobby
	judge *judge
}

func (l trailLobby) withDefaults() trailLobby {
	l.Rules = trailGame.Rules
	return l
}

func (l trailLobby) Plan(draft room.Draft) (room.Plan, error) {
	l.judge.starts.Store(draft.Seed, time.Now())
	return l.DefaultLobby.Plan(draft)
}

func (trailLobby) Results(match *core.Match) ([]byte, error) {
	return append(binary.BigEndian.AppendUint64(nil, match.Spec().Seed), raceOf(match).trail...), nil
}

// judge holds the fleet to its rule, from what the players see and from nothing else.
type judge struct {
	racers []*racer
	// starts has when each match began, by its seed.
	starts sync.Map
	// ends are the races whose results were shown, and links the results that had one.
	ends  []race
	links map[string]message.Result
	// safe are the results that were shown with a link and no warning.
	safe map[string]race
	// missed are races whose players came back after the room had moved on, and were told of no loss.
	missed []race
	// storeLostData excuses a room that is no longer there, which a player is told in so many words.
	storeLostData bool
	wrongs        []string
	tally         outcomes
}

// outcomes show what a run has exercised.
type outcomes struct{ results, unsaved, links, rewinds, lostRaces, lostRooms int }

func (j *judge) startOf(r race) time.Time {
	start, _ := j.starts.Load(r.seed)
	return start.(time.Time)
}

// racer is a player, and what it has been through.
type racer struct {
	*play.Client
	fleet  *fleet
	name   string
	random *rand.Rand
	// balancer picks the node that a dial goes to first.
	balancer atomic.Pointer[[]*node]
	dials    atomic.Uint32
	at       atomic.Pointer[node]
	// cutFrom counts the cuts between it and each node.
	cutFrom map[*node]*atomic.Int32

	// driven is its last race. finished is set once it has been shown how that ended, and left once the room is past it.
	driven         race
	finished, left bool
	// told is set by a notice of a loss, and rejoined if that said that the match goes on. Driving on clears both.
	told, rejoined bool
	// heard is its last view, at heardAt.
	heard   *message.View
	heardAt time.Time
	logged  sight
}

type sight struct {
	status roomlink.Status
	match  uint32
	phase  message.Phase
	notice string
}

// join adds a player, whose first dial goes to a node. With no code it makes a room for matches of a length.
func (f *fleet) join(first *node, code string, length time.Duration) *racer {
	p := &racer{
		fleet: f, name: fmt.Sprint("player", len(f.racers)), random: rand.New(rand.NewPCG(uint64(len(f.racers)), 0)),
		cutFrom: map[*node]*atomic.Int32{}, heard: &message.View{},
	}
	for _, n := range f.nodes {
		p.cutFrom[n] = &atomic.Int32{}
	}
	p.dialOnly(first)
	p.open(code, "", length)
	f.racers = append(f.racers, p)
	f.until(p.name+" to join", time.Minute, func() bool { return p.Status() == roomlink.Connected })
	p.dialOnly(f.nodes...)
	return p
}

func (p *racer) dialOnly(nodes ...*node) { p.balancer.Store(&nodes) }

func (p *racer) reaches(n *node) bool { return p.cutFrom[n].Load() == 0 }

func (p *racer) open(code, token string, length time.Duration) {
	p.Client = play.Join(play.Config{
		Rules: trailGame.Rules, Code: code, Token: token, Name: p.name, Picks: trailPicks(length),
		Dial: func(ctx context.Context, code string) (transport.Conn, error) {
			nodes := *p.balancer.Load()
			return p.fleet.dial(ctx, p, nodes[int(p.dials.Add(1))%len(nodes)], code)
		},
	})
}

// reload is a new page with the old one's token.
func (p *racer) reload() {
	p.Close()
	p.open(p.Code(), p.Token(), 0)
}

func (p *racer) goOffline() (heal func()) {
	var counts []*atomic.Int32
	for _, count := range p.cutFrom {
		counts = append(counts, count)
	}
	return during(counts...)
}

func (p *racer) tamper(data []byte) []byte {
	if p.fleet.noReceipts && protocol.Kind(data[0]) == protocol.KindHello {
		decoded, _ := message.Decode(data)
		hello := decoded.(*message.Hello)
		hello.Token, _ = message.SplitToken(hello.Token)
		return message.Encode(hello)
	}
	return data
}

func (f *fleet) step() {
	time.Sleep(stepTime)
	f.watchLines()
	if f.onStep != nil {
		f.onStep()
	}
	for _, p := range f.racers {
		p.SetInput(0, trailGame.Pack(trailInput{uint8(p.random.Uint32())}))
		p.Update(stepTime)
		p.observe()
	}
}

func (f *fleet) pass(span time.Duration) {
	for end := time.Now().Add(span); time.Now().Before(end); {
		f.step()
	}
}

func (f *fleet) within(limit time.Duration, done func() bool) bool {
	for end := time.Now().Add(limit); !done(); f.step() {
		if time.Now().After(end) {
			return false
		}
	}
	return true
}

func (f *fleet) until(what string, limit time.Duration, done func() bool) {
	if f.t.Helper(); !f.within(limit, done) {
		f.t.Fatalf("waited %v for %s", limit, what)
	}
}

func (p *racer) wrong(format string, args ...any) {
	text := p.name + " " + fmt.Sprintf(format, args...)
	p.fleet.logf("WRONG: %s", text)
	p.fleet.wrongs = append(p.fleet.wrongs, text)
}

func (p *racer) observe() {
	view := p.View()
	if now := (sight{p.Status(), view.Matches, view.Phase, view.Notice}); now != p.logged {
		p.logged = now
		p.fleet.logf("%s after %v: %v, match %d, phase %d. %s", p.name, p.driven, now.status, now.match, now.phase, now.notice)
	}
	if p.Err() != nil && p.heard.Code != "" {
		p.observeClosed()
	}
	// A page shows the last notice while it reconnects, too.
	if strings.Contains(view.Notice, "interrupted") {
		p.told, p.rejoined = true, p.rejoined || view.Phase == message.PhasePlaying && strings.Contains(view.Notice, "goes on")
	}
	if p.Status() != roomlink.Connected {
		return
	}
	if view != p.heard {
		if result := view.Result(); result != nil {
			p.observeResult(result, view.Notice)
		} else if view.Phase == message.PhaseLobby {
			// The leader may have left the results before this player's next frame.
			for _, result := range view.Results {
				p.fleet.ends = append(p.fleet.ends, raceIn(&result))
			}
			p.moveOn()
		}
	}
	p.heard, p.heardAt = view, time.Now()
	if len(p.Seats()) > 0 && view.Phase != message.PhaseResults {
		p.observeFrames(raceOf(p.Session().Sealed()))
	}
}

func (p *racer) observeClosed() {
	refusal, refused := errors.AsType[*transport.Refusal](p.Err())
	// A room forgets a player after two minutes, and ends with its last.
	excused := p.fleet.storeLostData || p.heard.Notice != "" || time.Since(p.heardAt) > 2*time.Minute
	if !excused || refused && refusal.Cause != transport.NoRoom {
		p.wrong("lost a room that was saved: %v", p.Err())
	}
	p.fleet.tally.lostRooms++
	p.heard, p.told = &message.View{}, true
}

func (p *racer) observeFrames(now race) {
	switch {
	case len(now.trail) == 0 || now.leadsTo(p.driven):
		return
	case now.seed != p.driven.seed:
		p.moveOn()
	case p.finished:
		p.wrong("saw %v end, and is driving it again", p.driven)
	case p.driven.leadsTo(now):
	case p.told:
		p.fleet.tally.rewinds++
	default:
		p.wrong("was put from %v into another, %v, with no notice", p.driven, now)
	}
	p.driven = race{now.seed, slices.Clone(now.trail)}
	p.finished, p.left, p.told, p.rejoined = false, false, false, false
}

// moveOn is called when the room is seen to be past the player's race.
func (p *racer) moveOn() {
	switch {
	case p.finished || p.left || len(p.driven.trail) == 0:
	case p.told:
		p.fleet.tally.lostRaces++
	default:
		p.fleet.missed = append(p.fleet.missed, p.driven)
	}
	p.left = true
}

func (p *racer) observeResult(result *message.Result, notice string) {
	j, end := &p.fleet.judge, raceIn(result)
	switch {
	case len(p.driven.trail) == 0:
	case p.driven.leadsTo(end), end.seed == p.driven.seed && p.rejoined && !p.finished:
		p.driven, p.finished = end, true
	case j.startOf(end).After(j.startOf(p.driven)):
		p.moveOn() // It is the result of a later match, which went by without them.
	default:
		p.wrong("drove %v, and was shown the result of another, %v", p.driven, end)
	}
	if result.Replay == "" && notice == "" {
		p.wrong("was shown %v with no link, and no notice", end)
	}
	if !slices.ContainsFunc(j.ends, end.leadsTo) {
		j.ends = append(j.ends, end)
		j.tally.results++
		if result.Replay == "" {
			j.tally.unsaved++
		}
	}
	if shown, known := j.links[result.Replay]; known && shown.Checksum != result.Checksum {
		p.wrong("was given a link that another result has")
	} else if result.Replay != "" {
		if j.links == nil {
			j.links, j.safe = map[string]message.Result{}, map[string]race{}
		}
		if j.links[result.Replay] = *result; notice == "" {
			j.safe[result.Replay] = end
		}
	}
}

// verdict returns what went wrong. The faults must all have been healed.
func (f *fleet) verdict() []string {
	for _, r := range f.missed {
		if !slices.ContainsFunc(f.ends, r.leadsTo) {
			f.wrongs = append(f.wrongs, fmt.Sprintf("%v was lost with no notice", r))
		}
	}
	for _, end := range f.safe {
		reported := func() bool {
			return slices.ContainsFunc(f.backend.results(), func(r room.Finished) bool {
				if len(r.Results) < 8 {
					return false
				}
				// The end of a copy that the room was taken back from yields to the end that the other's players were shown.
				got := raceIn(&message.Result{Data: r.Results})
				yields := got.seed == end.seed && slices.ContainsFunc(f.ends, got.leadsTo) && strings.Contains(f.logged(), "has it again")
				return bytes.Equal(got.trail, end.trail) || yields
			})
		}
		if !f.storeLostData && !f.within(7*time.Minute, reported) {
			f.wrongs = append(f.wrongs, fmt.Sprintf("%v never reached the backend", end))
		}
	}
	f.tally.links = len(f.links)
	for id, result := range f.links {
		for _, n := range f.nodes {
			var err error
			if !f.within(30*time.Second, func() bool { err = n.checkLink(id, result); return err == nil }) {
				return append(f.wrongs, fmt.Sprintf("the link of %v, on %s: %v", raceIn(&result), n.url, err))
			}
		}
	}
	return f.wrongs
}

func (n *node) checkLink(id string, result message.Result) error {
	response, err := n.get(n.fleet.t.Context(), "/replays/"+id+replay.Extension, true)
	if err != nil {
		return err
	}
	if response.Code != http.StatusOK {
		return fmt.Errorf("status %d", response.Code)
	}
	summary, err := replay.Verify(trailGame.Rules, response.Body.Bytes(), replay.Limits{})
	if err == nil && (summary.Match.Checksum() != result.Checksum || summary.Ticks != result.Ticks) {
		err = fmt.Errorf("it gives %v", raceOf(summary.Match))
	}
	return err
}
