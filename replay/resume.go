package replay

import (
	"io"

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
func Resume(rules *core.Rules, journal []byte, dst io.Writer) (Resumed, error) {
	replay, err := parse(journal, true)
	if err != nil {
		return Resumed{}, err
	}
	summary, err := rerun(rules, replay, Limits{})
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
