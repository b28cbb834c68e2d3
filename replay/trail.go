package replay

import (
	"slices"

	"github.com/retick/retick/core"
)

// maxTrail snapshots let a player walk back through 4,845 ticks by stepping each no more than four times.
const maxTrail = 16

// trail holds snapshots of what the last seeks passed, ever closer together towards where they stopped. Between
// keyframes that are far apart, it is what makes the next step back short.
type trail struct {
	// marks are in order of tick. Those past its length keep their memory for the next.
	marks []keyframe
	// goal is the tick that the marks were last laid out for.
	goal core.Tick
}

type keyframe struct {
	tick     core.Tick
	snapshot []byte
}

// before returns the last mark that is after one tick and not after another.
func (t *trail) before(floor, tick core.Tick) (keyframe, bool) {
	for _, mark := range slices.Backward(t.marks) {
		if mark.tick > floor && mark.tick <= tick {
			return mark, true
		}
	}
	return keyframe{}, false
}

// aim frees the marks that are of no use on the way back from a goal, which is reached from a tick at or
// after a keyframe's.
func (t *trail) aim(floor, from, goal core.Tick) {
	for len(t.marks) > 0 && t.marks[len(t.marks)-1].tick > from {
		t.marks = t.marks[:len(t.marks)-1]
	}
	if last := len(t.marks) - 1; last >= 0 && t.marks[last].tick <= floor {
		t.marks = t.marks[:0]
	} else if last >= 0 && goal > t.goal {
		// They were spaced for an earlier goal, and would leave none for this stretch.
		t.marks[0], t.marks[last] = t.marks[last], t.marks[0]
		t.marks = t.marks[:1]
	}
	t.goal = goal
}

// add keeps the match's state, unless the trail would then pass a budget of bytes.
func (t *trail) add(match *core.Match, budget int) {
	t.marks = slices.Grow(t.marks, 1)[:len(t.marks)+1]
	mark := &t.marks[len(t.marks)-1]
	mark.tick, mark.snapshot = match.Tick(), match.AppendSnapshot(mark.snapshot[:0])
	t.fit(budget)
}

// fit lets go of the newest memory until the rest is within a budget of bytes.
func (t *trail) fit(budget int) {
	all := t.marks[:cap(t.marks)]
	for i, mark := range all {
		if budget -= cap(mark.snapshot); budget < 0 {
			clear(all[i:])
			t.marks = t.marks[:min(len(t.marks), i)]
			return
		}
	}
}

// stride returns how far to go before the next mark, so that a stretch can be walked back with so many more marks in
// the fewest passes. With m marks besides the one at its start, p passes cover C(m+1+p, p) ticks, and the next mark
// goes where p-1 passes reach: this is binomial checkpointing.
func stride(stretch core.Tick, marks int) core.Tick {
	covered := int64(1)
	for passes := int64(1); ; passes++ {
		next := covered * (int64(marks) + 1 + passes) / passes
		if next >= int64(stretch) {
			return core.Tick(covered)
		}
		covered = next
	}
}
