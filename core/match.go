package core

import (
	"fmt"
	"iter"

	"github.com/retick/retick/core/internal/schema"
)

// Match is one state of one run of a game's rules. [Rules.Start] makes one and [Game.State] reads it. It is not
// safe for concurrent use, but its clones are independent of it.
type Match struct {
	rules *Rules
	spec  *Spec
	revisionSchema
	machine machine
	value   schema.Value

	tick   Tick
	over   bool
	events []Event
	// guessPanic is what became of the guess hook, for Step to report.
	guessPanic error
	// unsaved says, for Step to report, why the state could not be copied or saved.
	unsaved error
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

// Step runs the rules over one frame. A panic in them comes back as a [*PanicError]. It also fails once the state
// has been found to hold what cannot be saved, such as a type that [Holds] does not list.
func (m *Match) Step(frame *PackedFrame) (err error) {
	if m.guessPanic != nil {
		return m.guessPanic
	}
	if m.unsaved != nil {
		return fmt.Errorf("the state at tick %d cannot be saved: %w", m.tick, m.unsaved)
	}
	// This is catchPanic without its two calls, which cost as much as a small game's step.
	stepped := false
	defer func() {
		if !stepped {
			err = panicError(m.tick, recover())
		}
	}()
	m.events, m.over = m.machine.step(m.tick, frame)
	m.tick, stepped = m.tick+1, true
	return nil
}

// Guesses reports whether [Match.Guess] ever changes an input.
func (m *Match) Guesses() bool { return m.rules.guess != nil || len(m.input.Deltas) > 0 }

// Guess turns one seat's last packed input, in place, into the guess for its next. A guess invents no press and no
// movement: press bits stay as they are and delta fields are zero, whatever the game's hook says. A panic in that comes
// back from the next [Match.Step].
func (m *Match) Guess(packed []byte) {
	if m.Guesses() {
		m.guess(packed)
	}
}

func (m *Match) guess(packed []byte) {
	if m.rules.guess != nil {
		defer catchPanic(m.tick, &m.guessPanic)
		var last PackedInput
		copy(last[:], packed)
		m.rules.guess(packed)
		for i, presses := range m.input.PressMask {
			packed[i] = packed[i]&^presses | last[i]&presses
		}
	}
	for _, field := range m.input.Deltas {
		field.Put(packed, 0)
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
	if m.unsaved = m.value.CopyFrom(&from.value); from.unsaved != nil {
		m.unsaved = from.unsaved
	}
	m.tick, m.over, m.events = from.tick, from.over, nil
}

// Clone returns an independent copy.
func (m *Match) Clone() *Match {
	blank := m.machine.blank()
	clone := &Match{rules: m.rules, spec: m.spec, revisionSchema: m.revisionSchema, machine: blank, value: m.value.Blank(blank.memory())}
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
func (m *Match) Checksum() uint64 {
	sum, err := m.value.Checksum()
	if err != nil {
		m.unsaved = err
	}
	return sum
}

// AppendSnapshot appends the state as bytes that are the same on every build, whatever the addresses and the order of
// maps. For a state with no map, pointer or interface they are the fields in order, little-endian, with no padding,
// and a uint32 length before each slice and string.
func (m *Match) AppendSnapshot(dst []byte) []byte {
	dst, err := m.value.Append(dst)
	if err != nil {
		m.unsaved = err
	}
	return dst
}

// Restore adopts a snapshot taken at a tick. A malformed one is an error, and leaves the match as it was.
func (m *Match) Restore(snapshot []byte, tick Tick) (err error) {
	if err := m.value.Restore(snapshot); err != nil {
		return fmt.Errorf("bad snapshot: %w", err)
	}
	defer catchPanic(tick, &err)
	m.tick, m.events, m.unsaved = tick, nil, nil
	m.over = m.machine.over()
	return nil
}

// MaxDiffs is the most fields that [Match.Diff] reports.
const MaxDiffs = 256

// FieldDiff is a field in which two states differ, with its value in each.
type FieldDiff struct {
	// Path is such as Karts[3].Drift.Charge, or len(Bullets). A field that only one state has, such as an entry of a
	// map, is "absent" in the other.
	Path string `json:"path" msgpack:"path"`
	A    string `json:"a"    msgpack:"a"`
	B    string `json:"b"    msgpack:"b"`
}

// Diff lists, in order, the first fields in which m (A) and another state of the same game and revision (B) differ.
// In a state with maps, pointers or interfaces, those nearest its root come first.
func (m *Match) Diff(other *Match) []FieldDiff {
	if other.state != m.state {
		panic("core: Diff between different games or revisions")
	}
	var diffs []FieldDiff
	m.value.Diff(&other.value, func(path, a, b string) bool {
		diffs = append(diffs, FieldDiff{Path: path, A: a, B: b})
		return len(diffs) < MaxDiffs
	})
	return diffs
}

// Fields yields the path of every number, bool and string in the state, with its value as a Go literal. What a
// pointer or a map leads to comes under the shortest path to it, and other references to it have a value such as
// &Units[2].
func (m *Match) Fields() iter.Seq2[string, string] { return m.value.Fields }
