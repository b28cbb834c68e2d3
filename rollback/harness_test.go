package rollback_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/rollback/testdata/testgame"
)

const (
	ms   = time.Millisecond
	tick = time.Second / 60
)

var (
	game = testgame.Game
	// ordinary has a round trip of 100 ms, and poor loses and shakes it too.
	ordinary = netsim.Conditions{Latency: 50 * ms}
	poor     = netsim.Conditions{Latency: 50 * ms, Jitter: 20 * ms, Loss: 0.05}
)

func bothModes(t *testing.T, test func(t *testing.T, mode rollback.Mode)) {
	for _, mode := range []rollback.Mode{rollback.Rollback, rollback.Lockstep} {
		t.Run(mode.String(), func(t *testing.T) { test(t, mode) })
	}
}

// table is a host and its sessions on a simulated network, with a record of all that they did.
type table struct {
	*netsim.Network
	t       *testing.T
	rules   *core.Rules
	spec    core.Spec
	options rollback.HostOptions
	trace   *soak.Trace

	frames    []core.PackedFrame
	checksums map[core.Tick]uint64
	journal   bytes.Buffer
	writer    *replay.Writer
	members   []*member
}

// member is a session at a table.
type member struct {
	*netsim.Client
	// input gives a seat's controls. It starts as a generated trace.
	input func(tick core.Tick, seat int) core.PackedInput
	// each, if set, sees every output.
	each func(*rollback.Output)

	events    []rollback.Event
	desyncs   []rollback.Desync
	checksum  core.Checksum
	lostSeats rollback.Seats
	newEpochs int
}

func newTable(t *testing.T, seats int, options rollback.HostOptions) *table {
	return newTableOf(t, game.Rules, must(game.Spec(7, seats, testgame.Setup{})), options)
}

func newTableOf(t *testing.T, rules *core.Rules, spec core.Spec, options rollback.HostOptions) *table {
	match := must(rules.Start(spec))
	tb := &table{t: t, rules: rules, spec: spec, options: options, checksums: map[core.Tick]uint64{}}
	tb.trace = soak.GenerateTrace(match.InputLayout(), spec.Seats, 3600, 1)
	tb.writer = must(replay.NewWriter(&tb.journal, match))
	tb.options.OnSeal = func(frame *core.PackedFrame, match *core.Match) {
		var kept core.PackedFrame
		kept.CopyFrom(frame)
		tb.frames = append(tb.frames[:match.Tick()-1], kept)
		if match.AtChecksum() {
			tb.checksums[match.Tick()] = match.Checksum()
		}
		tb.check(tb.writer.Record(frame, match))
	}
	tb.Network = netsim.New(must(rollback.NewHost(match, tb.options)), 1)
	return tb
}

// fullTable has a player in every seat, and has sealed its first frame.
func fullTable(t *testing.T, seats int, mode rollback.Mode, conditions netsim.Conditions) *table {
	return newTable(t, seats, rollback.HostOptions{Mode: mode, Players: rollback.FirstSeats(seats)}).fill(conditions)
}

func (tb *table) fill(conditions netsim.Conditions) *table {
	for seat := range tb.options.Players.All() {
		tb.join(conditions, seat)
	}
	tb.start()
	return tb
}

func (tb *table) check(err error) {
	tb.t.Helper()
	if err != nil {
		tb.t.Fatal(err)
	}
}

func (tb *table) newSession() *rollback.Session {
	return must(rollback.NewSession(must(tb.rules.Start(tb.spec)), rollback.SessionOptions{}))
}

func (tb *table) join(conditions netsim.Conditions, seats ...int) *member {
	return tb.seat(must(tb.Join(tb.newSession(), rollback.SeatsOf(seats...), conditions)))
}

func (tb *table) watch(conditions netsim.Conditions) *member {
	return tb.seat(tb.Watch(tb.newSession(), conditions))
}

func (tb *table) seat(client *netsim.Client) *member {
	m := &member{Client: client, input: tb.trace.Input}
	client.BeforeFrame = func() {
		for seat := range m.Session.Seats().All() {
			m.Session.SetInput(seat, m.input(m.Session.InputTick(), seat))
		}
	}
	client.AfterFrame = func(output *rollback.Output) {
		m.events = append(m.events, output.Events...)
		m.desyncs = append(m.desyncs, output.Desyncs...)
		m.lostSeats |= output.LostSeats
		if output.NewEpoch {
			m.newEpochs++
		}
		for _, checksum := range output.Checksums {
			m.checksum = checksum
		}
		if m.each != nil {
			m.each(output)
		}
	}
	tb.members = append(tb.members, m)
	return m
}

func (tb *table) rejoin(m *member, seats ...int) {
	tb.Reconnect(m.Client)
	tb.check(tb.Host().Join(m.ID, rollback.SeatsOf(seats...)))
}

func (tb *table) tick() core.Tick { return tb.Host().Match().Tick() }

func (tb *table) run(d time.Duration) {
	tb.t.Helper()
	tb.check(tb.Run(d))
}

// until returns how long it took for something to become true.
func (tb *table) until(limit time.Duration, done func() bool) time.Duration {
	tb.t.Helper()
	from := tb.Now()
	tb.check(tb.RunUntil(done, limit))
	return tb.Now() - from
}

func (tb *table) start() {
	tb.t.Helper()
	from := tb.tick()
	tb.until(time.Minute, func() bool { return tb.tick() > from })
}

func (tb *table) untilPresent(limit time.Duration, seat int) time.Duration {
	tb.t.Helper()
	return tb.until(limit, func() bool { return tb.Host().Marks().Of(seat) == core.Present })
}

// agree fails unless the members, or everyone, go on to compute a checksum of the host's, with no desync before.
func (tb *table) agree(members ...*member) {
	tb.t.Helper()
	if members == nil {
		members = tb.members
	}
	from := tb.tick()
	for _, m := range members {
		tb.until(time.Minute, func() bool { return m.checksum.Tick > from })
		if want := tb.checksums[m.checksum.Tick]; m.checksum.Sum != want || len(m.desyncs) > 0 {
			tb.t.Fatalf("connection %d has %+v and the desyncs %v; the host has %#x", m.ID, m.checksum, m.desyncs, want)
		}
	}
}

// verifyReplay ends the recording and reruns it.
func (tb *table) verifyReplay() *replay.Replay {
	tb.t.Helper()
	tb.check(tb.writer.Finish())
	summary, err := replay.Verify(tb.rules, tb.journal.Bytes(), replay.Limits{})
	tb.check(err)
	return summary.Replay
}

func (tb *table) expectNoStalls(members ...*member) {
	tb.t.Helper()
	for _, m := range members {
		if stalled := m.Session.Stats().StalledTicks; stalled != 0 {
			tb.t.Errorf("connection %d stalled for %d ticks", m.ID, stalled)
		}
	}
}

// marksOf lists the marks that a seat has had, without repeats.
func (tb *table) marksOf(seat int) (marks []core.Mark) {
	for _, frame := range tb.frames {
		if mark := frame.Marks.Of(seat); len(marks) == 0 || marks[len(marks)-1] != mark {
			marks = append(marks, mark)
		}
	}
	return marks
}

func (tb *table) sealedInput(tick core.Tick, seat int) testgame.Input {
	return game.Unpack(tb.frames[tick].Inputs[4*seat:][:4])
}

func (tb *table) state() *testgame.State { return game.State(tb.Host().Match()) }

// hold makes a member's controls follow a variable.
func (m *member) hold(input *testgame.Input) {
	m.input = func(core.Tick, int) core.PackedInput { return game.Pack(*input) }
}

func expectBetween[T ~int | ~int32 | ~int64 | ~uint32 | ~float64](t *testing.T, what string, got, low, high T) {
	t.Helper()
	if got < low || got > high {
		t.Errorf("%s is %v, and should be from %v to %v", what, got, low, high)
	}
}
