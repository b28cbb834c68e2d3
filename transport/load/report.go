package load

import (
	"sync/atomic"
	"time"

	"github.com/retick/retick/transport"
)

// Live is a run's state, for another goroutine to watch.
type Live struct {
	// Playing is the number of rooms in which everyone is connected and frames are being sealed.
	Playing atomic.Int64
	// Results counts the matches whose result has been shown.
	Results atomic.Int64

	lateness, roundTrips histogram
}

// Report is what a run found.
type Report struct {
	// OK means no desync and no failure.
	OK        bool           `json:"ok"`
	Rooms     int            `json:"rooms"`
	Players   int            `json:"players"`
	Transport transport.Kind `json:"transport"`

	Matches         int `json:"matches"`
	ReplaysVerified int `json:"replays_verified"`
	Reconnects      int `json:"reconnects"`
	Desyncs         int `json:"desyncs"`
	LostSeats       int `json:"lost_seats"`
	// Failures has a line for each lost seat, match, result or replay.
	Failures []string `json:"failures"`

	// SealLateness is how far behind their steady beat frames reached the clients.
	// It holds the network's jitter and the clients' own delays as well as the server's.
	SealLateness Percentiles `json:"seal_lateness_ms"`
	// RoundTrip is as the netcode sees it.
	RoundTrip Percentiles `json:"round_trip_ms"`
	// LongestGap is the longest that a match stood still, in milliseconds.
	LongestGap float64 `json:"longest_gap_ms"`
	// BytesUp and BytesDown are payload a second for each player.
	BytesUp   float64 `json:"up_bytes_per_s"`
	BytesDown float64 `json:"down_bytes_per_s"`

	playerSeconds float64
}

// Percentiles are in milliseconds.
type Percentiles struct {
	P50 float64 `json:"p50"`
	P99 float64 `json:"p99"`
}

func (r *Report) add(t *table) {
	r.Matches += len(t.results)
	r.Reconnects += t.reconnects
	r.Desyncs += t.desyncs
	r.LostSeats += t.lostSeats
	r.Failures = append(r.Failures, t.failures...)
	r.LongestGap = max(r.LongestGap, milliseconds(t.longestGap))
	r.BytesUp += float64(t.bytesUp)
	r.BytesDown += float64(t.bytesDown)
	r.playerSeconds += t.playTime.Seconds() * float64(len(t.players))
}

func (r *Report) measure(live *Live) {
	if r.Matches == 0 && len(r.Failures) == 0 {
		r.Failures = append(r.Failures, "the run was too short for any match to start")
	}
	r.OK = r.Desyncs == 0 && len(r.Failures) == 0
	r.SealLateness, r.RoundTrip = live.lateness.percentiles(), live.roundTrips.percentiles()
	if r.playerSeconds > 0 {
		r.BytesUp /= r.playerSeconds
		r.BytesDown /= r.playerSeconds
	}
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

const bucketWidth = 100 * time.Microsecond

// histogram counts times up to two seconds. Its last bucket takes all longer ones.
type histogram [2 * time.Second / bucketWidth]atomic.Int64

func (h *histogram) add(d time.Duration, count int64) {
	h[min(max(int(d/bucketWidth), 0), len(h)-1)].Add(count)
}

func (h *histogram) percentiles() Percentiles {
	var total int64
	for i := range h {
		total += h[i].Load()
	}
	at := func(percent int64) float64 {
		i := 0
		for seen := int64(0); seen*100 < total*percent; i++ {
			seen += h[i].Load()
		}
		return milliseconds(time.Duration(i) * bucketWidth)
	}
	return Percentiles{P50: at(50), P99: at(99)}
}
