package theatre

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// markPlaces is how many places a scrub bar is taken to have. Each holds one mark of a kind for a subject.
const markPlaces = 1000

// Highlights names the kind of moment that an event is, such as "goal", or returns "" if it is not worth a mark.
type Highlights func(core.Event) string

// Mark is a moment worth seeing.
type Mark struct {
	// Kind is what the game's [Highlights] called it, and Subject is its event's.
	Kind    string
	Tick    core.Tick
	Subject int
}

// verifier plays the replay once, ahead of the viewer, and leaves the keyframes that make seeking quick.
type verifier struct {
	ahead *replay.Player
	// end is the replay's length, or where it turned out to be unplayable.
	end        core.Tick
	highlights Highlights
	marks      []Mark
	// marked holds each mark with its place for a tick.
	marked map[Mark]bool
	fault  error
}

// verifyFor looks at the clock less often as the steps prove quick.
func (v *verifier) verifyFor(allowed time.Duration) {
	for start, ticks := time.Now(), 1; !v.Checked() && time.Since(start) < allowed; ticks = min(2*ticks, core.ChecksumInterval) {
		v.step(ticks)
	}
}

func (v *verifier) step(ticks int) {
	match := v.ahead.Match()
	for ; ticks > 0 && match.Tick() < v.end; ticks-- {
		from := match.Tick()
		err := v.ahead.Step()
		v.fault = cmp.Or(v.fault, err)
		if err != nil && !isMismatch(err) {
			v.end = from
			return
		}
		for _, event := range match.Events() {
			v.mark(event)
		}
	}
}

func (v *verifier) mark(event core.Event) {
	if v.highlights == nil {
		return
	}
	m := Mark{v.highlights(event), event.Tick, int(event.Subject)}
	place := m
	place.Tick /= v.end/markPlaces + 1
	if m.Kind != "" && !v.marked[place] {
		v.marked[place], v.marks = true, append(v.marks, m)
	}
}

func isMismatch(err error) bool {
	_, ok := errors.AsType[*replay.MismatchError](err)
	return ok
}

// Length returns the number of ticks that can be played.
func (v *verifier) Length() core.Tick { return v.end }

// Marks returns the marks found so far, in order.
func (v *verifier) Marks() []Mark { return v.marks }

// Furthest returns the last state that has been rerun: that of the end, once the replay is Checked.
func (v *verifier) Furthest() *core.Match { return v.ahead.Match() }

// Checked reports whether the whole replay has been rerun.
func (v *verifier) Checked() bool { return v.ahead.Match().Tick() >= v.end }

// Fault returns what [replay.Verify] would, as soon as it is known.
func (v *verifier) Fault() error {
	if v.fault == nil && v.Checked() {
		return v.ahead.Replay().CheckComplete()
	}
	return v.fault
}

// Verdict says in a sentence how far a replay without a Fault has been verified.
func (v *verifier) Verdict() string {
	checksums := v.ahead.Replay().Checksums
	if !v.Checked() {
		return fmt.Sprintf("Verifying: %d of %d checksums match so far", v.ahead.Match().Tick()/core.ChecksumInterval+1, len(checksums))
	}
	return fmt.Sprintf("Verified: all %d checksums match, ending on %016x", len(checksums), checksums[len(checksums)-1].Sum)
}
