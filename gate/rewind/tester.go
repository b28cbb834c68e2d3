package rewind

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/retick/retick/core"
)

// lag is how many ticks later each tick is stepped for the third time. It is
// about the depth of a rollback on a poor connection, and it defeats a cache
// that remembers the last tick.
const lag = 7

// openingBytes bounds what is kept of a match's first steps, to play them again once it has ended.
const openingBytes = 16 << 20

// A Tester runs the sync test on frames that the caller supplies.
type Tester struct {
	live, again, late *core.Match
	constants         []*watch
	recent            [lag + 1]step
	checked           core.Tick // the late match has repeated the steps before this
	snapshot          []byte

	first       []byte // the state at tick 0
	opening     []step
	openingSize int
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
	return &Tester{live: live, again: live.Clone(), late: late, constants: newWatch(live.Data()), first: live.AppendSnapshot(nil)}, nil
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
	t.keep(s)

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
	if t.live.Tick() == 0 {
		return ErrNoTicks
	}
	if err := t.repeatUpTo(t.live.Tick()); err != nil {
		return err
	}
	return t.playAgain()
}

func (t *Tester) keep(s *step) {
	if t.openingSize >= openingBytes {
		return
	}
	kept := step{after: slices.Clone(s.after), events: slices.Clone(s.events)}
	kept.frame.CopyFrom(&s.frame)
	t.opening = append(t.opening, kept)
	t.openingSize += int(unsafe.Sizeof(kept)) + len(kept.after) + len(kept.frame.Inputs)
}

// playAgain finds what one match leaves behind for the next, as on a server: above all a package's table that the
// state was given without a copy, and that a step wrote to long afterwards.
func (t *Tester) playAgain() error {
	next, err := t.live.Rules().Start(t.live.Spec())
	if err != nil {
		return err
	}
	err = t.compare(next, t.first)
	for i := 0; i < len(t.opening) && err == nil; i++ {
		err = t.repeat(next, &t.opening[i])
	}
	if fault, ok := errors.AsType[*Fault](err); ok {
		fault.Cause = NextMatchDiffers
	}
	return err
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
	if err := t.compare(match, s.after); err != nil {
		return err
	}
	if !slices.Equal(match.Events(), s.events) {
		events := core.FieldDiff{Path: "events", A: fmt.Sprintf("%+v", s.events), B: fmt.Sprintf("%+v", match.Events())}
		return &Fault{match.Tick(), EventsDiffer, []core.FieldDiff{events}}
	}
	return nil
}

// compare holds a match to the snapshot of its first time at that tick.
func (t *Tester) compare(match *core.Match, snapshot []byte) error {
	if t.snapshot = match.AppendSnapshot(t.snapshot[:0]); bytes.Equal(t.snapshot, snapshot) {
		return nil
	}
	first := match.Clone()
	if err := first.Restore(snapshot, match.Tick()); err != nil {
		return err
	}
	if !bytes.Equal(first.AppendSnapshot(nil), snapshot) {
		// Restoring calls over, and no other part of the rules.
		return &Fault{Tick: match.Tick(), Cause: OverWrites}
	}
	return &Fault{match.Tick(), StateDiffers, first.Diff(match)}
}

func (t *Tester) checkConstants(mapsToo bool) error {
	for _, w := range t.constants {
		if field, changed := w.change(mapsToo); changed {
			return &Fault{t.live.Tick(), DataIsWritten, []core.FieldDiff{field}}
		}
	}
	return nil
}
