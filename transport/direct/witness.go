package direct

import (
	"bytes"
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// witnessSeconds is how far back a witness goes. The copy's journal is up to a second behind the session.
const witnessSeconds = 3

// witness keeps the last of what this device's session has stepped. With it a takeover loses none of the frames that
// the player has seen sealed, and takes no longer late in a match than early.
type witness struct {
	// of is the session's sealed state, which tells one match from the next. It is never read.
	of *core.Match
	// states are about a second apart, at ticks that have checksums.
	states [witnessSeconds]*core.Match
	every  core.Tick
	// frames is a ring of those from first up to end.
	frames     []core.PackedFrame
	first, end core.Tick
}

func (w *witness) see(state *core.Match, frame *core.PackedFrame) {
	if state != w.of {
		const interval = core.ChecksumInterval
		every := (core.Tick(state.Spec().TicksPerSecond()) + interval - 1) / interval * interval
		*w = witness{of: state, every: every, frames: make([]core.PackedFrame, witnessSeconds*every)}
	}
	tick := state.Tick()
	if tick != w.end {
		w.first = tick
	}
	switch kept := &w.states[tick/w.every%witnessSeconds]; {
	case tick%w.every != 0:
	case *kept == nil:
		*kept = state.Clone()
	default:
		(*kept).CopyFrom(state)
	}
	w.frames[int(tick)%len(w.frames)].CopyFrom(frame)
	w.first, w.end = max(w.first, tick+1-core.Tick(len(w.frames))), tick+1
}

func (w *witness) known() []*core.Match {
	return slices.DeleteFunc(slices.Clone(w.states[:]), func(state *core.Match) bool { return state == nil })
}

// extend returns a journal with the frames that the session has beyond it, if it is of the same match.
func (w *witness) extend(rules *core.Rules, journal []byte) []byte {
	known := w.known()
	if parsed, err := replay.Parse(journal); err != nil || len(known) == 0 ||
		parsed.Spec.Seed != known[0].Spec().Seed || parsed.Ticks < w.first || parsed.Ticks >= w.end {
		return journal
	}
	var more bytes.Buffer
	resumed, err := replay.Resume(rules, journal, &more, known...)
	if err != nil || resumed.Writer == nil {
		return journal
	}
	for match := resumed.Match; err == nil && match.Tick() < w.end && !match.Over(); {
		frame := &w.frames[int(match.Tick())%len(w.frames)]
		if err = match.Step(frame); err == nil {
			err = resumed.Writer.Record(frame, match)
		}
	}
	if err != nil || resumed.Writer.Flush() != nil {
		return journal
	}
	return slices.Concat(journal[:resumed.WholeBytes], more.Bytes())
}
