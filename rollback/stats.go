package rollback

import "time"

// Stats describes a session's connection, for a game's own display. Its counts only grow; take the difference of
// two readings for a rate.
type Stats struct {
	// RoundTrip is the smoothed time to the host and back, and Jitter its mean deviation.
	RoundTrip, Jitter time.Duration
	// LossUp and LossDown are the recent shares of datagrams lost on the way to the host and from it, from 0 to 1.
	LossUp, LossDown float64
	// TooFar is set while the round trip is over [MaxRoundTrip]. If that lasts, the session ends with [ErrTooFar].
	TooFar bool
	// InputDelay is the number of ticks between giving an input and seeing it. ForcedDelay comes on top of a fixed or
	// capped one that cannot be played with: the host is about a second away or more, or the machine has no time to predict.
	InputDelay, ForcedDelay int
	// SlowMachine is set while the session predicts less, or corrects less often, to keep the frame rate.
	SlowMachine bool
	// Margin is how long before its frame is sealed an input is meant to land.
	Margin time.Duration
	// Prediction is the number of ticks by which the predicted state is ahead of the sealed one.
	Prediction int

	// Inputs counts the ticks for which inputs were sent, and LateInputs those that came too late: the host
	// waited for them, or sealed a guess that was wrong.
	Inputs, LateInputs int64
	// StalledTicks counts the ticks for which the game stood still for want of frames.
	StalledTicks int64
	// Steps counts the ticks stepped, sealed and predicted.
	Steps int64
	// Rewinds counts the corrections of the predicted state. Depths counts them by the number of predicted ticks
	// that each threw away; its last entry takes all deeper ones.
	Rewinds int64
	Depths  [64]uint32
	// Snapshots counts those adopted; a session that has the state needs none. Desyncs counts the times that one healed a desync.
	Snapshots, Desyncs       int64
	BytesSent, BytesReceived int64
	PacketsSent              int64
}

// DepthPercentile returns the depth, in ticks, that the given percentage of rewinds did not exceed.
func (s *Stats) DepthPercentile(percent int) int {
	var seen int64
	for depth, count := range s.Depths {
		if seen += int64(count); seen*100 >= s.Rewinds*int64(percent) {
			return depth
		}
	}
	return len(s.Depths) - 1
}

// Stats returns the session's statistics.
func (s *Session) Stats() Stats {
	stats := s.stats
	stats.RoundTrip, stats.Jitter = s.watch.duration(s.link.roundTrip), s.watch.duration(s.link.jitter)
	stats.LossUp, stats.LossDown = s.link.up.share(), s.link.down.share()
	stats.LateInputs = s.link.lateInputs
	stats.StalledTicks = int64(s.pace.stalled / oneTick)
	stats.Prediction = int(s.Predicted().Tick() - s.sealed.Tick())
	if s.seats != 0 {
		chosen, forced := s.pace.delays()
		stats.InputDelay, stats.ForcedDelay, stats.Margin = int(chosen), int(forced), s.watch.duration(s.link.upMargin())
		stats.TooFar, stats.SlowMachine = s.tooFar(), s.predicts() && s.workload.limited()
	}
	return stats
}
