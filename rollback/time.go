package rollback

import (
	"math/bits"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

// span is a time in billionths of a tick. A duration converts to it exactly at any tick rate, and integers make a
// simulated run the same on every machine.
type span int64

const (
	oneTick  span = 1e9
	wireUnit      = oneTick / packet.TimeUnits
	// longAgo is before any limit, yet safe to subtract from.
	longAgo span = -1 << 61
)

func spanOf(ticks core.Tick) span { return span(ticks) * oneTick }

func (s span) floor() core.Tick {
	if s < 0 {
		s -= oneTick - 1
	}
	return core.Tick(s / oneTick)
}

func (s span) ceil() core.Tick { return -(-s).floor() }

func (s span) abs() span { return max(s, -s) }

// within limits s to the range from -limit to limit.
func (s span) within(limit span) span { return min(max(s, -limit), limit) }

// stopwatch keeps one side's own time, which stands still while its process is frozen.
type stopwatch struct {
	rate span
	// beat is the time between datagrams.
	beat     span
	maxPause time.Duration

	// now is the own time, and elapsed how much the last advance added to it.
	now, elapsed span
	last         time.Duration
	started      bool
	// froze is set if the last advance left some time out.
	froze bool
}

func newStopwatch(tickRate int) stopwatch {
	w := stopwatch{rate: span(tickRate), maxPause: max(maxPause, 2*time.Second/time.Duration(tickRate))}
	w.beat = min(oneTick, w.span(maxBeat))
	return w
}

func (w *stopwatch) span(d time.Duration) span { return span(d) * w.rate }

func (w *stopwatch) ticks(d time.Duration) core.Tick { return w.span(d).ceil() }

func (w *stopwatch) duration(s span) time.Duration { return time.Duration((s + w.rate - 1) / w.rate) }

// advance moves to the caller's time.
func (w *stopwatch) advance(now time.Duration) {
	if !w.started {
		w.started, w.last = true, now
	}
	gap := max(now-w.last, 0)
	w.last += gap
	w.elapsed = w.span(min(gap, w.maxPause))
	w.now += w.elapsed
	w.froze = gap > w.maxPause
}

// at converts the time of an arrival, which may lie on either side of the last advance.
func (w *stopwatch) at(arrival time.Duration) span {
	if !w.started {
		return 0
	}
	return w.now + w.span(min(max(arrival-w.last, -w.maxPause), w.maxPause))
}

// ringSize returns the smallest power of two above a number of ticks.
func ringSize(ticks core.Tick) int { return 1 << bits.Len32(uint32(ticks)) }
