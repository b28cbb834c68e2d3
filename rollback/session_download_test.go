package rollback_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/internal/packet"
	"github.com/retick/retick/rollback/internal/piece"
)

// answer is what a host sends for a hello that needs a snapshot.
type answer struct {
	opening packet.Snapshot
	state   []byte
	extra   [][]byte
	sync    packet.Sync
}

func sampleAnswer() (answer, core.Spec) {
	d := newTestDirect(2, rollback.Rollback)
	d.run(130)
	messages := d.admitWithSnapshot()
	var a answer
	check(errors.Join(a.opening.Parse(messages[0]), a.sync.Parse(messages[2])))
	pieces := piece.Reader{Size: a.opening.Size}
	check(pieces.Add(messages[1]))
	a.state = pieces.Bytes
	return a, d.host.Match().Spec()
}

func (a *answer) messages() [][]byte {
	return slices.Concat([][]byte{a.opening.Append(nil), piece.New(a.state)}, a.extra, [][]byte{a.sync.Append(nil)})
}

func receiveAll(session *rollback.Session, messages [][]byte) (err error) {
	for _, data := range messages {
		err = session.Receive(0, data)
	}
	return err
}

func TestBadSnapshotIsAnError(t *testing.T) {
	good, spec := sampleAnswer()
	resize := func(a *answer, state []byte) {
		a.state, a.opening.Size, a.opening.Checksum = state, len(state), xxhash.Sum64(state)
	}
	for name, spoil := range map[string]func(*answer){
		"flipped bit":          func(a *answer) { a.state[9] ^= 1 },
		"short piece":          func(a *answer) { a.state = a.state[1:] },
		"long piece":           func(a *answer) { a.state = append(a.state, 0) },
		"short state":          func(a *answer) { resize(a, a.state[1:]) },
		"long state":           func(a *answer) { resize(a, append(a.state, 0)) },
		"over the limit":       func(a *answer) { a.opening.Size = rollback.MaxStateBytes + 1 },
		"a piece that bursts":  func(a *answer) { a.state = make([]byte, 32<<10) },
		"a piece too many":     func(a *answer) { a.extra = [][]byte{piece.New(a.state)} },
		"snapshot of no base":  func(a *answer) { a.opening.Base = nil },
		"snapshot of a tick":   func(a *answer) { a.opening.Tick++ },
		"backlog past it":      func(a *answer) { a.extra = [][]byte{(&packet.Backlog{Count: 1, Frames: []byte{0}}).Append(nil)} },
		"backlog cut short":    func(a *answer) { a.extra = [][]byte{(&packet.Backlog{Count: 1, Frames: []byte{6}}).Append(nil)} },
		"frames that it lacks": func(a *answer) { a.sync.Start = packet.FromFrames },
		"state that it lacks":  func(a *answer) { a.sync.Start = packet.FromState },
		"seats":                func(a *answer) { a.sync.Seats = 4 },
		"negative tick":        func(a *answer) { a.sync.Tick = -1 },
		"end":                  func(a *answer) { a.sync.End = 1<<31 - 1 },
		"missing frames":       func(a *answer) { a.sync.End += 100 },
		"no base":              func(a *answer) { a.sync.Base = nil },
		"endless frames": func(a *answer) {
			a.sync.End, a.sync.Frames = a.sync.End+1<<16, append(make([]byte, 1<<16), a.sync.Frames...)
		},
	} {
		bad := good
		bad.state = bytes.Clone(good.state)
		spoil(&bad)
		session := greetingSession(spec)
		if err := receiveAll(session, bad.messages()); !errors.Is(err, rollback.ErrMalformed) {
			t.Errorf("%s: got %v", name, err)
		}
		if _, err := session.Advance(tick); err == nil {
			t.Errorf("%s: the session went on", name)
		}
	}
	for i, whole := range good.messages() {
		for length := range whole {
			messages := good.messages()
			if messages[i] = whole[:length]; receiveAll(greetingSession(spec), messages) == nil {
				t.Errorf("message %d was taken, cut to %d bytes of %d", i, length, len(whole))
			}
		}
	}
	check(receiveAll(greetingSession(spec), good.messages()))
}

// FuzzDownload has a host say anything around a snapshot. The session may fail, but must not panic or hang.
func FuzzDownload(f *testing.F) {
	good, spec := sampleAnswer()
	f.Add(script(append(good.messages(), (&packet.Pause{Tick: good.sync.End}).Append(nil))...))
	good.extra = [][]byte{(&packet.Backlog{Count: 2, Frames: []byte{0, 0}}).Append(nil)}
	good.sync.Tick, good.sync.End = good.sync.Tick+2, good.sync.End+2
	f.Add(script(append(good.messages(), (&packet.Pause{Tick: good.sync.End, Resuming: true, WaitMillis: 900}).Append(nil))...))
	f.Add(script(binary.LittleEndian.AppendUint32((&packet.Snapshot{}).Append(nil)[:14], rollback.MaxStateBytes)))
	f.Fuzz(func(t *testing.T, steps []byte) {
		session, now := greetingSession(spec), tick
		playScript(steps, func(control byte, data []byte) bool {
			_ = session.Receive(now, data) // Advance repeats an error
			now += tick * 8 >> (control & 3)
			_, err := session.Advance(now)
			share, _ := session.Loading()
			expectBetween(t, "the progress", share, 0, 1)
			return err == nil
		})
	})
}
