package rollback_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/internal/packet"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/rollback/pad"
	"github.com/retick/retick/rollback/testdata/scenario"
	"github.com/retick/retick/rollback/testdata/testgame"
)

var bursty = netsim.Conditions{Latency: 50 * ms, Jitter: 5 * ms, Loss: 0.05, Burst: 3}

func TestLagIsNearThatOfADirectLine(t *testing.T) {
	for link, limits := range map[netsim.Conditions][2]float64{ordinary: {0.75, 1.2}, poor: {1, 1.5}, bursty: {1.3, 1.9}} {
		for i, players := range []int{2, 8} {
			expectBetween(t, fmt.Sprintf("the lag of %d on %+v", players, link), must(scenario.Lag(players, 3, 20*time.Second, link)), 0.1, limits[i])
		}
	}
}

func TestPacketsFollowTheNews(t *testing.T) {
	keys := must(soak.NewTrace(scenario.Keyboard(3600), 8, game.InputLayout(1))).Input
	idle := func(core.Tick, int) core.PackedInput { return core.PackedInput{} }
	busy := func(tick core.Tick, _ int) core.PackedInput { return core.PackedInput{byte(tick)} }
	for _, c := range []struct {
		name    string
		players int
		link    netsim.Conditions
		input   func(core.Tick, int) core.PackedInput
		most    float64
	}{
		{"idle", 8, ordinary, idle, 10.5}, {"keys", 2, ordinary, keys, 22}, {"keys with loss", 2, poor, keys, 35},
		{"busy", 2, ordinary, busy, 60.5}, {"a busy crowd", 3, poor, busy, 60.5},
	} {
		up, down, err := scenario.Packets(c.players, c.link, time.Minute, c.input)
		check(err)
		expectBetween(t, c.name+": the packets a second", max(up, down), 9, c.most)
	}
}

func TestHeldInputsAreSealedAsGiven(t *testing.T) {
	fading := testgame.New(core.Info{Name: "fading"})
	fading.SetGuess(func(last testgame.Input) testgame.Input { last.Steer /= 2; return last })
	for _, rules := range []*core.Rules{game.Rules, fading.Rules} {
		options := rollback.HostOptions{Players: rollback.FirstSeats(2)}
		spec := must(game.Spec(7, 2, testgame.Setup{}))
		spec.Game = rules.Name
		tb := newTableOf(t, rules, spec, options).fill(ordinary)
		m, given := tb.members[0], map[core.Tick]testgame.Input{}
		var input testgame.Input
		m.hold(&input)
		next := m.Session.InputTick()
		m.each = func(*rollback.Output) {
			for ; next < m.Session.InputTick(); next++ {
				given[next] = input
			}
			input = testgame.Input{Steer: int8(next / 40 % 2 * 100), Throttle: uint8(next / 23)}
		}
		tb.run(20 * time.Second)
		for at := range tb.tick() {
			if want, ok := given[at]; ok && tb.sealedInput(at, 0) != want {
				t.Fatalf("%s: tick %d has %+v in place of %+v", rules.Name, at, tb.sealedInput(at, 0), want)
			}
		}
		expectBetween(t, "the late inputs", m.Session.Stats().LateInputs, 0, 0)
		tb.agree()
	}
}

func TestLateInputsAreThoseThatWereSealedWrong(t *testing.T) {
	tb := fullTable(t, 2, rollback.Rollback, ordinary)
	m := tb.members[0]
	var input testgame.Input
	m.hold(&input)
	tb.run(2 * time.Second)
	before, from := tb.Host().Stats(m.ID).LateInputs, m.Session.InputTick()
	m.Up.Cut(tb.Now() + 400*ms)
	input.Steer = 9
	tb.run(2 * time.Second)
	var wrong int64
	for at := from; tb.sealedInput(at, 0) != input; at++ {
		wrong++
	}
	expectBetween(t, "the ticks sealed wrong", wrong, 20, 32)
	expectBetween(t, "the late inputs", tb.Host().Stats(m.ID).LateInputs-before, wrong, wrong)
}

// forecastsTo runs a busy match, and counts the downlinks to a connection that have a forecast.
func forecastsTo(options rollback.HostOptions, join func(*rollback.Host, rollback.PeerID)) (forecasts int) {
	const listener = 2
	spec := must(game.Spec(1, 3, testgame.Setup{}))
	options.Players = rollback.FirstSeats(2)
	host := must(rollback.NewHost(must(game.Start(spec)), options))
	var sessions [3]*rollback.Session
	for id := range sessions {
		sessions[id] = must(rollback.NewSession(must(game.Start(spec)), rollback.SessionOptions{Delay: rollback.FixedDelay(5)}))
		if id != listener {
			check(host.Join(rollback.PeerID(id), rollback.SeatsOf(id)))
		}
	}
	join(host, listener)
	for step := range 600 {
		now := time.Duration(step) * tick
		for id, session := range sessions {
			session.SetInput(id, core.PackedInput{byte(step)})
			for _, sent := range must(session.Advance(now)).Packets {
				check(host.Receive(now, rollback.PeerID(id), sent.Data))
			}
		}
		for _, sent := range must(host.Advance(now + tick/8)) {
			var down packet.Downlink
			if sent.To == listener && packet.KindOf(sent.Data) == packet.KindTick && down.Parse(sent.Data) == nil && len(down.Forecast) > 0 {
				forecasts++
			}
			check(sessions[sent.To].Receive(now+tick/8, sent.Data))
		}
	}
	if sessions[listener].Sealed().Tick() < 300 {
		panic("the listener did not follow the match")
	}
	return forecasts
}

func TestForecastsGoOnlyToPlayersOfAHostThatNeverWaits(t *testing.T) {
	play := func(host *rollback.Host, id rollback.PeerID) { check(host.Join(id, rollback.SeatsOf(2))) }
	expectBetween(t, "a player's", forecastsTo(rollback.HostOptions{}, play), 300, 600)
	expectBetween(t, "those in lockstep", forecastsTo(rollback.HostOptions{Mode: rollback.Lockstep}, play), 0, 0)
	expectBetween(t, "those with MaxWait", forecastsTo(rollback.HostOptions{MaxWait: 100 * ms}, play), 0, 0)
	expectBetween(t, "a delayed spectator's", forecastsTo(rollback.HostOptions{SpectatorDelay: time.Second}, (*rollback.Host).Watch), 0, 0)
}

func TestPadsInputIsSeenBeforeItsSeal(t *testing.T) {
	tb := newTable(t, 2, rollback.HostOptions{Players: rollback.SeatsOf(0)})
	player := tb.join(ordinary, 0)
	player.FrameTime = ms
	sender := pad.NewSender(game.InputLayout(1).PressMask)
	must(tb.JoinPad(sender, 1, netsim.Conditions{})).FrameTime = ms
	tb.start()
	for press := range 20 {
		tb.run(203 * ms)
		input := game.Pack(testgame.Input{Throttle: uint8(press + 1)})
		sender.SetInput(input[:])
		rewinds := player.Session.Stats().Rewinds
		tb.run(ordinary.Latency + 3*ms)
		if player.Session.Stats().Rewinds == rewinds {
			t.Errorf("change %d waited at the host", press)
		}
	}
	tb.agree()
}

func TestFalseEarlyInputsCostNoMoreThanWrongGuesses(t *testing.T) {
	d := newTestDirect(3, rollback.Rollback)
	d.admit()
	d.run(60)
	honest, before := d.sessions[0], d.sessions[0].Stats()
	const ticks = 300
	for step := range ticks {
		// Eight packets a tick, with inputs ever further ahead.
		for ahead := range int32(8) {
			check(d.host.Receive(d.now, intruder, d.uplink(int32(step%25)*8+ahead, 0x06, byte(step)&15<<3|byte(ahead))))
		}
		d.tick()
	}
	after := honest.Stats()
	expectBetween(t, "the rewinds", after.Rewinds-before.Rewinds, 1, ticks)
	expectBetween(t, "the deepest", after.DepthPercentile(100), 1, 12)
	expectBetween(t, "the packets", d.host.Stats(0).PacketsSent, 1, int64(d.step)+4)
	d.expectUnharmed(t)
}

func TestForecastChangesThePredictionAndNothingSealed(t *testing.T) {
	d := newTestDirect(2, rollback.Rollback)
	d.run(120)
	session := d.sessions[0]
	forecast := func(sequence uint8, rows ...byte) error {
		down := packet.Downlink{Running: true, End: uint16(session.Sealed().Tick()), Sequence: sequence, Forecast: rows}
		if err := session.Receive(d.now, down.Append(nil)); err != nil {
			return err
		}
		_, err := session.Advance(d.now)
		return err
	}
	sealed, sent := session.Sealed().Checksum(), uint8(d.host.Stats(0).PacketsSent)
	guessed := session.Predicted().Checksum()
	check(forecast(sent+2, 0x1c, 0x1d, 0x19))
	told := session.Predicted().Checksum()
	check(forecast(sent+1, 0x0c, 0x01))
	if told == guessed || session.Predicted().Checksum() != told || session.Sealed().Checksum() != sealed {
		t.Error("a forecast was ignored, gave way to an older one, or changed the sealed state")
	}
	d.expectUnharmed(t)
	if err := forecast(sent+100, make([]byte, 25)...); !errors.Is(err, rollback.ErrMalformed) {
		t.Errorf("a forecast past the horizon: %v", err)
	}
}
