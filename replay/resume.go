package replay

import (
	"bytes"
	"io"
	"slices"

	"github.com/retick/retick/core"
)

// Resumed is a match brought back from the replay that was being written when its host stopped.
type Resumed struct {
	// Summary has the match after the last whole chunk, and whether the journal was already complete.
	Summary
	// WholeBytes is the length of the journal without its torn end. Cut the journal to it before Writer appends.
	WholeBytes int
	// Writer records the rest. It is nil if the journal is complete.
	Writer *Writer
}

// Resume reruns and checks a journal, and readies a Writer that appends to it through dst. It drops a torn end: a
// last section that is unfinished or fails its check. Damage with anything whole after it is an error.
//
// The rerun starts from a copy of the latest known state that the journal has the checksum of, if there is one. The
// frames before that are not checked.
func Resume(rules *core.Rules, journal []byte, dst io.Writer, known ...*core.Match) (Resumed, error) {
	replay, err := parse(journal, true)
	if err != nil {
		return Resumed{}, err
	}
	var summary Summary
	if start := replay.latestOf(known); start != nil {
		summary, err = runOut(&Player{replay: replay, frames: replay.Frames(), match: start.Clone()}, Limits{})
	} else {
		summary, err = rerun(rules, replay, Limits{})
	}
	if err != nil {
		return Resumed{}, err
	}
	resumed := Resumed{Summary: summary, WholeBytes: replay.wholeBytes}
	if !replay.Complete {
		resumed.Writer = newWriter(dst, &replay.Header, summary.Match)
		resumed.Writer.block.first, resumed.Writer.size = replay.Ticks, replay.wholeBytes
	}
	return resumed, nil
}

// latestOf returns the last of some states that the replay passes through, or nil.
func (r *Replay) latestOf(states []*core.Match) (latest *core.Match) {
	for _, state := range states {
		a, b := state.Spec(), &r.Spec
		sameMatch := a.Game == b.Game && a.Revision == b.Revision && a.Seed == b.Seed && a.Seats == b.Seats &&
			a.TicksPerSecond() == b.TicksPerSecond() && bytes.Equal(a.Setup, b.Setup) && slices.EqualFunc(a.Assets, b.Assets, bytes.Equal) &&
			slices.Equal(state.InputLayout().Fields, r.Input)
		sum, ok := r.ChecksumAt(state.Tick())
		if sameMatch && ok && (latest == nil || state.Tick() > latest.Tick()) && sum == state.Checksum() {
			latest = state
		}
	}
	return latest
}
