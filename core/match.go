package core

import (
	"fmt"
	"iter"
	"unsafe"

	"github.com/retick/retick/core/internal/schema"
)

// Match is one state of one run of a game's rules. [Rules.Start] makes one and [Game.State] reads it. It is not
// safe for concurrent use, but its clones are independent of it.
type Match struct {
	rules *Rules
	spec  *Spec
	revisionSchema
	machine machine
	memory  unsafe.Pointer
	store   schema.Store

	tick   Tick
	over   bool
	events []Event
	// guessPanic is what became of the guess hook, for Step to report.
	guessPanic error
}

// Rules returns the game that the match is of.
func (m *Match) Rules() *Rules { return m.rules }

// Spec returns what the match was started from.
func (m *Match) Spec() Spec { return *m.spec }

// Data returns the pointer that the step function gets: the loaded data, or else the setup.
func (m *Match) Data() any { return m.machine.data() }

// InputLayout describes the match's packed inputs.
func (m *Match) InputLayout() *InputLayout { return m.input }

// Tick returns the number of frames stepped, which is the tick of the next frame.
func (m *Match) Tick() Tick { return m.tick }

// Over reports whether the rules have ended the match.
func (m *Match) Over() bool { return m.over }

// Events returns what the last step emitted. It is valid until the next one.
func (m *Match) Events() []Event { return m.events }

// NewFrame returns a frame of the right size in which every seat is empty.
func (m *Match) NewFrame() PackedFrame {
	return PackedFrame{Inputs: make([]byte, m.spec.Seats*m.input.Size)}
}

// SetInput marks a seat present in a frame, with an input.
func (m *Match) SetInput(frame *PackedFrame, seat int, input PackedInput) {
	frame.Marks.Set(seat, Present)
	copy(frame.Inputs[seat*m.input.Size:], input[:m.input.Size])
}

// Step runs the rules over one frame. A panic in them comes back as a [*PanicError].
func (m *Match) Step(frame *PackedFrame) (err error) {
	if m.guessPanic != nil {
		return m.guessPanic
	}
	defer catchPanic(m.tick, &err)
	m.events, m.over = m.machine.step(m.tick, frame)
	m.tick++
	return nil
}

// Guesses reports whether [Match.Guess] ever changes an input.
func (m *Match) Guesses() bool { return m.rules.guess != nil }

// Guess turns one seat's last packed input, in place, into the guess for its next. A panic in the game's hook comes
// back from the next [Match.Step].
func (m *Match) Guess(packed []byte) {
	if m.rules.guess != nil {
		defer catchPanic(m.tick, &m.guessPanic)
		m.rules.guess(packed)
	}
}

// CopyFrom saves or loads: it makes m equal to another state of the same match. Once warm it allocates nothing.
func (m *Match) CopyFrom(from *Match) {
	if from.state != m.state {
		panic("core: CopyFrom between different games or revisions")
	}
	if from == m {
		return
	}
	m.state.Copy(m.memory, from.memory, &m.store)
	m.tick, m.over, m.events = from.tick, from.over, nil
}

// Clone returns an independent copy.
func (m *Match) Clone() *Match {
	blank := m.machine.blank()
	clone := &Match{rules: m.rules, spec: m.spec, revisionSchema: m.revisionSchema, machine: blank, memory: blank.memory()}
	clone.CopyFrom(m)
	return clone
}

// Checksum is the hash of a match's state after Tick frames.
type Checksum struct {
	Tick Tick
	Sum  uint64
}

// AtChecksum reports whether this is a state whose checksum is recorded: every 60th, and the last.
func (m *Match) AtChecksum() bool { return m.tick%ChecksumInterval == 0 || m.over }

// Checksum returns the xxhash64 of the snapshot.
func (m *Match) Checksum() uint64 { return m.state.Checksum(m.memory, &m.store) }

// AppendSnapshot appends the state as bytes that are the same on every build: the fields in order, little-endian,
// with no padding, and a uint32 length before each slice and string.
func (m *Match) AppendSnapshot(dst []byte) []byte { return m.state.Append(dst, m.memory) }

// Restore adopts a snapshot taken at a tick. A malformed one is an error, and leaves the match as it was.
func (m *Match) Restore(snapshot []byte, tick Tick) (err error) {
	if err := m.state.Restore(m.memory, snapshot, &m.store); err != nil {
		return fmt.Errorf("bad snapshot: %w", err)
	}
	defer catchPanic(tick, &err)
	m.tick, m.events = tick, nil
	m.over = m.machine.over()
	return nil
}

// MaxDiffs is the most fields that [Match.Diff] reports.
const MaxDiffs = 256

// FieldDiff is a field in which two states differ, with its value in each.
type FieldDiff struct {
	// Path is such as Karts[3].Drift.Charge, or len(Bullets).
	Path string `json:"path" msgpack:"path"`
	A    string `json:"a"    msgpack:"a"`
	B    string `json:"b"    msgpack:"b"`
}

// Diff lists, in order, the first fields in which m (A) and another state of the same game and revision (B) differ.
func (m *Match) Diff(other *Match) []FieldDiff {
	if other.state != m.state {
		panic("core: Diff between different games or revisions")
	}
	var diffs []FieldDiff
	m.state.Diff(m.memory, other.memory, func(path, a, b string) bool {
		diffs = append(diffs, FieldDiff{Path: path, A: a, B: b})
		return len(diffs) < MaxDiffs
	})
	return diffs
}

// Fields yields the path of every number, bool and string in the state, with its value as a Go literal.
func (m *Match) Fields() iter.Seq2[string, string] {
	return func(yield func(path, value string) bool) { m.state.Fields(m.memory, yield) }
}
