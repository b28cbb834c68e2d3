package rollback

import (
	"fmt"
	"time"
)

// minRate holds a download to [MinSnapshotKbits]: each byte puts a deadline off, to no more than a grace ahead.
//
// The session keeps one so that the player is told: a refusal would wait behind the pieces, and might never come. The
// host keeps one with a longer grace, for a session that does not.
type minRate struct {
	deadline, grace span
}

func newMinRate(watch *stopwatch, grace time.Duration) minRate {
	return minRate{deadline: watch.now + watch.span(grace), grace: watch.span(grace)}
}

func (r *minRate) count(watch *stopwatch, bytes int) {
	const byteTime = 8 * time.Millisecond / MinSnapshotKbits
	r.deadline = min(r.deadline+watch.span(time.Duration(bytes)*byteTime), watch.now+r.grace)
}

func (r *minRate) renew(watch *stopwatch) { r.deadline = watch.now + r.grace }

func (r *minRate) missed(watch *stopwatch) bool { return watch.now > r.deadline }

var (
	errSlowLine   = fmt.Errorf("%w: the match's state is arriving at less than %d kbit/s", ErrTooSlow, MinSnapshotKbits)
	errSlowDevice = fmt.Errorf("%w: this device steps the match no faster than it is played", ErrTooSlow)
)
