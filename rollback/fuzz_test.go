package rollback_test

import (
	"encoding/binary"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/internal/packet"
	"github.com/retick/retick/rollback/testdata/testgame"
)

// A script is a run of steps: a byte of ticks to wait and flags, two bytes of length, and a packet.
func script(packets ...[]byte) (steps []byte) {
	for _, data := range packets {
		steps = append(append(steps, 1, byte(len(data)), byte(len(data)>>8)), data...)
	}
	return steps
}

func playScript(steps []byte, play func(control byte, data []byte) bool) {
	const mostSteps = 64
	for n := 0; len(steps) >= 3 && n < mostSteps; n++ {
		end := min(3+int(binary.LittleEndian.Uint16(steps[1:])), len(steps))
		if !play(steps[0], steps[3:end]) {
			return
		}
		steps = steps[end:]
	}
}

// FuzzHost has two connections say anything, while an honest player must not notice.
func FuzzHost(f *testing.F) {
	sample := newTestDirect(3, rollback.Rollback)
	f.Add(script(sample.uplink(5, 0x3e, 0xff, 0x01, 0x02, 0, 0), sample.uplink(9, 0, 0), []byte{byte(packet.KindCommand), 2, 'x'}))
	f.Add(script(helloFor(game.Rules, sample.host.Match().Spec()), (&packet.Resync{Tick: 60}).Append(nil), []byte{0x3a, 9, 0, 1}))
	f.Add([]byte{0x81, 9, 0, byte(packet.KindPad), 1, 0, 1, 2, 3, 1, 0x11, 0})
	f.Fuzz(func(t *testing.T, steps []byte) {
		const padID = intruder + 1
		d := newTestDirect(3, rollback.Rollback)
		d.admit()
		d.host.Disconnect(1)
		d.sessions, d.down = d.sessions[:1], d.down[:1]
		check(d.host.JoinPad(padID, 1))
		playScript(steps, func(control byte, data []byte) bool {
			if string(data[min(2, len(data)):]) != testgame.PanicCommand {
				_ = d.host.Receive(d.now, intruder+rollback.PeerID(control>>7), data) // even a refused sender goes on
			}
			d.run(int(control & 15))
			return true
		})
		d.expectUnharmed(t)
	})
}

// FuzzSession has a host say anything. The session may fail, but must not panic, hang or predict past its window.
func FuzzSession(f *testing.F) {
	var spec core.Spec
	for _, mode := range []rollback.Mode{rollback.Rollback, rollback.Lockstep} {
		d := newTestDirect(2, mode)
		spec = d.host.Match().Spec()
		sync, end := d.admit(), uint16(d.host.Match().Tick())
		f.Add(script(sync,
			(&packet.Downlink{Running: true, End: end + 2, HasInputAck: true, HasEcho: true, Echo: packet.Echo{Probe: 1}, Frames: []byte{0, 0}}).Append(nil),
			(&packet.Downlink{End: end + 3, Frames: []byte{1, 6, 1, 2, 3, 4, 5, 6, 7, 8, 1, 0, 1, 0, 'x'}}).Append(nil),
			(&packet.Downlink{Running: true, End: end + 3, Sequence: 1, Forecast: []byte{0x0c, 0x01, 0, 0x0a, 0x01}}).Append(nil),
			(&packet.CommandAck{Seat: 1, Sealed: 1}).Append(nil), sync))
	}
	f.Fuzz(func(t *testing.T, steps []byte) {
		session := greetingSession(spec)
		var now time.Duration
		playScript(steps, func(control byte, data []byte) bool {
			if session.Receive(now, data) != nil {
				return false
			}
			if control&0x80 != 0 {
				session.Reconnect()
			}
			_ = session.SendCommand(1, data[:min(len(data), 3)]) // it may not have the seat
			now += time.Duration(control&0x7f) * tick
			output, err := session.Advance(now)
			if err != nil {
				return false
			}
			for _, packet := range output.Packets {
				if !packet.Reliable && len(packet.Data) > rollback.MaxDatagram {
					t.Errorf("a datagram has %d bytes", len(packet.Data))
				}
			}
			expectBetween(t, "the prediction", session.Stats().Prediction, 0, 60)
			expectBetween(t, "the fraction", session.Fraction(), 0, 1)
			return true
		})
	})
}
