package rollback_test

import (
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/testdata/testgame"
)

// lane is one direction of a perfect connection with a fixed latency. It costs one copy of each packet.
type lane [laneTicks]struct {
	bytes []byte
	ends  []int
}

// laneTicks is 50 ms, for a round trip of 100.
const laneTicks = 3

func (l *lane) send(step int, data []byte) {
	slot := &l[step%laneTicks]
	slot.bytes = append(slot.bytes, data...)
	slot.ends = append(slot.ends, len(slot.bytes))
}

func (l *lane) deliver(step int, receive func([]byte) error) {
	slot, start := &l[step%laneTicks], 0
	for _, end := range slot.ends {
		if err := receive(slot.bytes[start:end]); err != nil {
			panic(err)
		}
		start = end
	}
	slot.bytes, slot.ends = slot.bytes[:0], slot.ends[:0]
}

// direct wires a host to one session a seat with as little as can be, for benchmarks and for tests that put packets
// of their own in. Peer n has seat n.
type direct struct {
	host     *rollback.Host
	sessions []*rollback.Session
	up, down []lane
	// inputs holds a trace, ready to use.
	inputs [][]core.PackedInput
	step   int
	now    time.Duration
}

func newDirect(rules *core.Rules, spec core.Spec, mode rollback.Mode, delay rollback.Delay, trace *soak.Trace, ticks int) *direct {
	d := &direct{up: make([]lane, spec.Seats), down: make([]lane, spec.Seats), inputs: make([][]core.PackedInput, spec.Seats)}
	d.host = must(rollback.NewHost(must(rules.Start(spec)), rollback.HostOptions{Mode: mode, Players: rollback.FirstSeats(spec.Seats)}))
	for seat := range spec.Seats {
		d.sessions = append(d.sessions, must(rollback.NewSession(must(rules.Start(spec)), rollback.SessionOptions{Delay: delay, SkipPrevious: true})))
		check(d.host.Join(rollback.PeerID(seat), rollback.SeatsOf(seat)))
		for at := range core.Tick(ticks) {
			d.inputs[seat] = append(d.inputs[seat], trace.Input(at, seat))
		}
	}
	for d.host.Match().Tick() < 10 {
		d.tick()
	}
	return d
}

func newTestDirect(seats int, mode rollback.Mode) *direct {
	spec := must(game.Spec(1, seats, testgame.Setup{}))
	return newDirect(game.Rules, spec, mode, rollback.AutoDelay, soak.GenerateTrace(game.InputLayout(1), seats, 600, 1), 600)
}

// tick runs the host and every session for one tick.
func (d *direct) tick() {
	d.step++
	d.now = time.Duration(d.step) * time.Second / 60
	at := d.step % len(d.inputs[0])
	for seat, session := range d.sessions {
		d.up[seat].deliver(d.step, func(data []byte) error { return d.host.Receive(d.now, rollback.PeerID(seat), data) })
		d.down[seat].deliver(d.step, func(data []byte) error { return session.Receive(d.now, data) })
		session.SetInput(seat, d.inputs[seat][at])
		for _, packet := range must(session.Advance(d.now)).Packets {
			d.up[seat].send(d.step, packet.Data)
		}
	}
	for _, packet := range must(d.host.Advance(d.now)) {
		if int(packet.To) < len(d.down) {
			d.down[packet.To].send(d.step, packet.Data)
		}
	}
}

func (d *direct) run(ticks int) {
	for range ticks {
		d.tick()
	}
}

func TestNoAllocationInATick(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		d := newTestDirect(8, mode)
		d.run(3000)
		if allocations := testing.AllocsPerRun(1, func() { d.run(3000) }); allocations != 0 {
			t.Errorf("%v allocations in 3,000 ticks", allocations)
		}
	})
}
