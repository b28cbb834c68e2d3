package rewind

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/retick/retick/core"
)

// lag is how many ticks later each tick is stepped for the third time. It is
// about the depth of a rollback on a poor connection, and it defeats a cache
// that remembers the last tick.
const lag = 7

// A Tester runs the sync test on frames that the caller supplies.
type Tester struct {
	live, again, late *core.Match
	constants         []*watch
	recent            [lag + 1]step
	checked           core.Tick // the late match has repeated the steps before this
	snapshot          []byte
}

type step struct {
	frame         core.PackedFrame
	before, after []byte
	events        []core.Event
}

// NewTester starts a match under test.
func NewTester(rules *core.Rules, spec core.Spec) (*Tester, error) {
	live, err := rules.Start(spec)
	if err != nil {
		return nil, err
	}
	late, err := rules.Start(spec)
	if err != nil {
		return nil, err
	}
	if fields := live.Diff(late); len(fields) > 0 {
		return nil, &Fault{Cause: StartDiffers, Fields: fields}
	}
	return &Tester{live: live, again: live.Clone(), late: late, constants: newWatch(live.Data())}, nil
}

// Match returns the match under test, to read.
func (t *Tester) Match() *core.Match { return t.live }

// Step advances the match by one frame. Its error is a [*Fault] or a panic in the rules.
func (t *Tester) Step(frame *core.PackedFrame) error {
	s := &t.recent[int(t.live.Tick())%len(t.recent)]
	s.frame.CopyFrom(frame)
	s.before = t.live.AppendSnapshot(s.before[:0])
	t.again.CopyFrom(t.live)
	if err := t.live.Step(frame); err != nil {
		return err
	}
	s.after = t.live.AppendSnapshot(s.after[:0])
	s.events = append(s.events[:0], t.live.Events()...)

	if err := t.checkConstants(t.live.AtChecksum()); err != nil {
		return err
	}
	if err := t.repeat(t.again, s); err != nil {
		return err
	}
	return t.repeatUpTo(t.live.Tick() - lag)
}

// Finish makes the checks that are still due after the last frame.
func (t *Tester) Finish() error {
	if err := t.checkConstants(true); err != nil {
		return err
	}
	return t.repeatUpTo(t.live.Tick())
}

func (t *Tester) repeatUpTo(tick core.Tick) error {
	for ; t.checked < tick; t.checked++ {
		s := &t.recent[int(t.checked)%len(t.recent)]
		if err := t.late.Restore(s.before, t.checked); err != nil {
			return err
		}
		if err := t.repeat(t.late, s); err != nil {
			return err
		}
	}
	return nil
}

// repeat steps a rewound match and compares it with the first time.
func (t *Tester) repeat(match *core.Match, s *step) error {
	if err := match.Step(&s.frame); err != nil {
		return fmt.Errorf("after a rewind, %w", err)
	}
	t.snapshot = match.AppendSnapshot(t.snapshot[:0])
	if !bytes.Equal(t.snapshot, s.after) {
		first := match.Clone()
		if err := first.Restore(s.after, match.Tick()); err != nil {
			return err
		}
		return &Fault{match.Tick(), StateDiffers, first.Diff(match)}
	}
	if !slices.Equal(match.Events(), s.events) {
		events := core.FieldDiff{Path: "events", A: fmt.Sprintf("%+v", s.events), B: fmt.Sprintf("%+v", match.Events())}
		return &Fault{match.Tick(), EventsDiffer, []core.FieldDiff{events}}
	}
	return nil
}

func (t *Tester) checkConstants(mapsToo bool) error {
	for _, w := range t.constants {
		if field, changed := w.change(mapsToo); changed {
			return &Fault{t.live.Tick(), DataIsWritten, []core.FieldDiff{field}}
		}
	}
	return nil
}
