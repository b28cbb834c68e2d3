package theatre

import (
	"cmp"
	"fmt"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
)

// markPlaces is how many places a scrub bar is taken to have. Each holds one mark of a kind for a racer.
const markPlaces = 1000

// MarkKind is a kind of moment worth seeing.
type MarkKind string

// The kinds of mark.
const (
	Overtake MarkKind = "overtake"
	Hit      MarkKind = "hit"
	PitStop  MarkKind = "stop"
)

// Mark is a moment worth seeing.
type Mark struct {
	Kind  MarkKind
	Tick  core.Tick
	Racer int
}

// scout plays the replay once, ahead of the viewer, and leaves the keyframes that make seeking quick.
type scout struct {
	ahead *replay.Player
	// end is the replay's length, or where it turned out to be unplayable.
	end   core.Tick
	marks []Mark
	// marked holds each mark with its place for a tick.
	marked map[Mark]bool
	fault  error
}

func (s *scout) explore(allowed time.Duration) {
	for start := time.Now(); !s.Explored() && time.Since(start) < allowed; {
		s.step(core.ChecksumInterval)
	}
}

func (s *scout) step(ticks int) {
	match := s.ahead.Match()
	for ; ticks > 0 && match.Tick() < s.end; ticks-- {
		from := match.Tick()
		err := s.ahead.Step()
		s.fault = cmp.Or(s.fault, err)
		if err != nil && !isMismatch(err) {
			s.end = from
			return
		}
		for _, event := range match.Events() {
			if kind := markFor(event.Kind); kind != "" {
				s.mark(Mark{kind, event.Tick, int(event.Subject)})
			}
		}
	}
}

func (s *scout) mark(m Mark) {
	place := m
	place.Tick /= s.end/markPlaces + 1
	if !s.marked[place] {
		s.marked[place], s.marks = true, append(s.marks, m)
	}
}

func markFor(kind core.EventKind) MarkKind {
	switch kind {
	case sim.EventOvertake:
		return Overtake
	case sim.EventSpin, sim.EventRetire, sim.EventTyreStack:
		return Hit
	case sim.EventPitStop:
		return PitStop
	default:
		return ""
	}
}

// Length returns the number of ticks that can be played.
func (s *scout) Length() core.Tick { return s.end }

// Marks returns the marks found so far, in order.
func (s *scout) Marks() []Mark { return s.marks }

// Explored reports whether the whole replay has been rerun.
func (s *scout) Explored() bool { return s.ahead.Match().Tick() >= s.end }

// Fault returns what [replay.Verify] would, as soon as it is known.
func (s *scout) Fault() error {
	if s.fault == nil && s.Explored() {
		return s.ahead.Replay().CheckComplete()
	}
	return s.fault
}

// Verdict says in a sentence how far a replay without a Fault has been verified.
func (s *scout) Verdict() string {
	checksums := s.ahead.Replay().Checksums
	if !s.Explored() {
		return fmt.Sprintf("Verifying: %d of %d checksums match so far", s.ahead.Match().Tick()/core.ChecksumInterval+1, len(checksums))
	}
	return fmt.Sprintf("Verified: all %d checksums match, ending on %016x", len(checksums), checksums[len(checksums)-1].Sum)
}
