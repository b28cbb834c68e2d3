package direct_test

import (
	"bytes"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/direct/testdata/directtest"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
)

const (
	frame = time.Second / 60
	ms    = time.Millisecond
)

// table is a network and its players, in virtual time.
type table struct {
	*directtest.Network
	t       *testing.T
	rules   *core.Rules
	players []*player
	// adjust, if set, changes the config of each player.
	adjust func(*direct.Config)
}

type player struct {
	direct.Room
	*directtest.Device
	config direct.Config
	// frozen players are not updated.
	frozen  bool
	updated time.Time
}

func (p *player) path() transport.Kind { return p.Status().Path }

func (p *player) tick() core.Tick {
	if session := p.Client().Session(); session != nil {
		return session.Sealed().Tick()
	}
	return -1
}

func atTable(t *testing.T, test func(*table)) {
	synctest.Test(t, func(t *testing.T) {
		network := &directtest.Network{Between: netsim.Conditions{Latency: 20 * ms}, ToServer: netsim.Conditions{Latency: 30 * ms}}
		tb := &table{Network: network, t: t, rules: tally.Game.Rules}
		defer func() {
			for _, p := range tb.players {
				<-p.Close()
			}
		}()
		test(tb)
	})
}

// enter adds a player who agrees to show their address. The first makes the room.
func (tb *table) enter(name string, adjust ...func(*player)) *player {
	p := &player{Device: tb.NewDevice(), updated: time.Now()}
	p.config = direct.Config{Play: play.Config{Rules: tb.rules, Dial: p.Dial, DialInPlace: true, Name: name}, ShowAddress: true}
	if len(tb.players) > 0 {
		p.config.Play.Code = directtest.Code
	}
	if tb.adjust != nil {
		tb.adjust(&p.config)
	}
	for _, change := range adjust {
		change(p)
	}
	p.Room = p.Join(p.config)
	tb.players = append(tb.players, p)
	return p
}

func (tb *table) join(name string, adjust ...func(*player)) *player {
	tb.t.Helper()
	p := tb.enter(name, adjust...)
	tb.until(name+"'s welcome", 3*time.Second, func() bool { return p.Client().Status() == roomlink.Connected })
	return p
}

func declining(p *player) { p.config.ShowAddress = false }
func walled(p *player)    { p.Walled = true }
func watching(p *player)  { p.config.Play.Role = message.RoleSpectator }

// reload is a page's: it saves, closes, and comes back with its token.
func (p *player) reload(between func()) {
	p.config.Resume, p.config.Play.Token, p.config.Play.Code = p.Save(), p.Client().Token(), directtest.Code
	p.Close()
	between()
	p.Room = p.Join(p.config)
}

func (tb *table) step() {
	time.Sleep(frame)
	tb.Pump()
	for _, p := range tb.players {
		if !p.frozen {
			p.Update(time.Since(p.updated))
			p.updated = time.Now()
		}
	}
	tb.Pump()
}

func (tb *table) run(d time.Duration) {
	for range d / frame {
		tb.step()
	}
}

// until returns how long it waited.
func (tb *table) until(what string, limit time.Duration, done func() bool) time.Duration {
	tb.t.Helper()
	began := time.Now()
	for ; !done(); tb.step() {
		if time.Since(began) > limit {
			tb.t.Fatalf("waited %v for %s:\n%s", limit, what, tb)
		}
	}
	return time.Since(began)
}

func (tb *table) String() (text string) {
	for _, p := range tb.players {
		c := p.Client()
		text += fmt.Sprintf("%s: %v %v, %v phase %d of match %d at tick %d %q\n",
			p.config.Play.Name, c.Status(), c.Err(), p.Status(), c.View().Phase, c.View().Matches, p.tick(), c.View().Notice)
	}
	return text
}

func (tb *table) start(leader *player, ticks core.Tick) {
	tb.t.Helper()
	picks, _ := wire.Marshal(tally.Setup{Ticks: ticks})
	leader.Client().SetPicks(picks)
	leader.Client().Start()
	tb.until("the first tick", 5*time.Second, func() bool { return leader.tick() > 0 && leader.Client().View().Phase == message.PhasePlaying })
}

// sameReplay waits for the result, and returns its replay, which all hold, verifies, and ends as their sessions did.
func (tb *table) sameReplay(players ...*player) replay.Summary {
	tb.t.Helper()
	var first []byte
	var summary replay.Summary
	for _, p := range players {
		var file []byte
		tb.until(p.config.Play.Name+"'s replay", 2*time.Minute, func() bool {
			if result := p.Client().View().Result(); result != nil && p.Client().Session() != nil && p.Client().Session().Over() {
				file, _ = p.Replay(result.Replay)
			}
			return file != nil
		})
		if first == nil {
			var err error
			if summary, err = replay.Verify(tb.rules, file, replay.Limits{}); err != nil {
				tb.t.Fatal(err)
			}
			first = file
		}
		if sum := summary.Match.Checksum(); !bytes.Equal(file, first) || p.Client().Session().Sealed().Checksum() != sum || p.Client().View().Result().Checksum != sum {
			tb.t.Fatalf("%s has another replay, state or result than %s:\n%s", p.config.Play.Name, players[0].config.Play.Name, tb)
		}
	}
	return summary
}

func seatOf(summary replay.Summary, p *player) tally.Seat {
	return tally.Game.State(summary.Match).Seats[p.Client().Seats()[0]]
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func expectPassesThrough(t *testing.T, summary replay.Summary, state *core.Match) {
	t.Helper()
	rerun, err := replay.NewPlayer(tally.Game.Rules, summary.Replay)
	if err == nil {
		err = rerun.Seek(state.Tick())
	}
	if err != nil || rerun.Match().Checksum() != state.Checksum() {
		t.Errorf("the replay does not pass through a state that was sealed at tick %d: %v", state.Tick(), err)
	}
}
