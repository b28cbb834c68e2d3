package rollback

import (
	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

const (
	// readySamples of the round trip are enough to start on, and settledSamples of the clock to probe less often.
	readySamples   = 8
	settledSamples = 12
	// probeBeats is the time between probes after that.
	probeBeats = 6
	// maxQuickProbes is how many may be unanswered before they slow down to that.
	maxQuickProbes = 64
	// maxTrendBeats is how far past its last sample the drift is trusted.
	maxTrendBeats = 150
	// maxBoost bounds the margin that late inputs add, in beats.
	maxBoost = 3
)

// link is what a session has measured of its connection and of the host's clock.
//
// It probes with the datagrams that it sends anyway, and the host says when on its own clock each probe arrived.
// That does not depend on how the session has slewed since, so there is no feedback loop to oscillate.
type link struct {
	beat span
	// cadence is about the longest recent time between two calls of Advance.
	cadence span

	probes    [256]sentProbe
	nextProbe uint8
	probedAt  span
	probeGap  span
	sent      uint8

	samples           int
	roundTrip, jitter span
	up, down          lossMeter
	// counted is set once the counts of an echo are known, to take the next one's from.
	counted    bool
	lastProbe  uint8
	received   uint8
	late       uint8
	lateInputs int64
	// hold is how long the host lets inputs that it would guess be kept back.
	hold span
	// boost is margin added for late inputs that jitter and loss did not explain, such as those of bursts.
	boost span
	// upSlack and downSlack are the time to allow for jitter and loss in each direction.
	upSlack, downSlack span
	// leastLead is the Lead of the session that this one keeps level with.
	leastLead span

	// offset turns own time into the host's tick at which a datagram sent then would arrive, as of sampledAt.
	// trend is its change in a tick, which is the drift of the two clocks.
	offset, trend, sampledAt span
	clockSamples             int
	// outlier is the error of the last sample, if that was too large to be jitter.
	outlier span
}

type sentProbe struct {
	at   span
	sent uint8
	open bool
}

// lossMeter smooths the share of datagrams that go missing, from two counts that wrap.
type lossMeter struct {
	sent, arrived uint8
	// total and lost decay together. Reordering makes lost go down as well as up.
	total, lost int64
}

const lossScale = 1 << 10

func (m *lossMeter) update(sent, arrived uint8, counted bool) {
	if counted {
		const memory = 48 // samples
		count := int64(sent - m.sent)
		m.total += count*lossScale - m.total/memory
		m.lost += (count-int64(arrived-m.arrived))*lossScale - m.lost/memory
	}
	m.sent, m.arrived = sent, arrived
}

func (m *lossMeter) perMille() int64 { return min(max(m.lost, 0)*1000/max(m.total, 1), 1000) }

func (m *lossMeter) share() float64 { return float64(m.perMille()) / 1000 }

// lossy reports whether enough is lost to pay for repeats.
func (m *lossMeter) lossy() bool { return m.lost*200 > m.total }

// cover returns the time that repeats need to make up for the loss: a beat from 1%, and one more for each 10%
// beyond 6%.
func (m *lossMeter) cover(beat span) span {
	loss := span(min(m.perMille(), 400))
	return beat*min(loss, 10)/10 + beat*max(loss-60, 0)/100
}

func (l *link) noteCadence(elapsed span) {
	if elapsed > l.cadence {
		l.cadence += min(elapsed-l.cadence, max(l.cadence, l.beat)) / 4 // one hitch counts for little
	} else {
		l.cadence -= (l.cadence - elapsed) / 64
	}
}

// upMargin is how long before the seal an input's tick should come due, less the time to the host.
func (l *link) upMargin() span { return max(l.cadence+l.upSlack, l.leastLead-l.roundTrip/2) }

// fullLead is how far the inputs run ahead of the frames that are sure to have come.
func (l *link) fullLead() span { return l.roundTrip + l.upMargin() + l.downSlack }

func (l *link) reconnect() {
	l.counted, l.samples, l.lastProbe = false, 0, l.nextProbe
	l.late, l.boost, l.hold = 0, 0, 0
}

// forgetClock drops what is known of the host's clock, and the probes that would tell of the old one.
func (l *link) forgetClock() {
	l.clockSamples, l.trend, l.outlier, l.counted = 0, 0, 0, false
	clear(l.probes[:])
}

// settled reports whether the first measurements, which are taken with every datagram, are in.
func (l *link) settled(needsClock bool) bool {
	return l.samples >= readySamples && (!needsClock || l.clockSamples >= settledSamples)
}

// probe decides whether the datagram that is being sent asks for an echo.
func (l *link) probe(now span, settled bool) (id uint8, ok bool) {
	// However far the host is, a number must not come round again before its echo.
	settled = settled || l.nextProbe-l.lastProbe >= maxQuickProbes
	if since := now - l.probedAt; since < l.probeGap || settled && since < probeBeats*l.beat-l.beat/2 {
		return 0, false
	}
	l.nextProbe++
	l.probedAt, l.probes[l.nextProbe] = now, sentProbe{at: now, sent: l.sent, open: true}
	return l.nextProbe, true
}

func (l *link) receiveEcho(at span, echo *packet.Echo, end core.Tick, running bool) {
	probe := &l.probes[echo.Probe]
	if !probe.open {
		return
	}
	probe.open = false
	l.sampleRoundTrip(min(max(at-probe.at-span(echo.Held)*wireUnit, 0), at-probe.at+oneTick))
	if running {
		l.sampleClock(probe.at, spanOf(end)+span(echo.Arrival)*wireUnit-probe.at)
	}
	if !l.counted || int8(echo.Probe-l.lastProbe) > 0 {
		l.up.update(probe.sent, echo.Received, l.counted)
		l.down.update(echo.Sent, l.received, l.counted)
		late := echo.Late - l.late
		l.lateInputs += int64(late)
		l.boost = min(l.boost-l.boost/256+span(min(late, 2))*l.beat/4, maxBoost*l.beat)
		l.counted, l.lastProbe, l.late = true, echo.Probe, echo.Late
	}
	spread := l.leastSlack() + l.jitter*5/4
	l.upSlack = spread + l.up.cover(l.beat) + l.boost
	l.downSlack = spread + l.down.cover(l.beat)
}

// leastSlack is allowed even on a link that has shown no jitter.
func (l *link) leastSlack() span { return l.beat * 3 / 8 }

func (l *link) sampleRoundTrip(sample span) {
	if l.samples++; l.samples == 1 {
		l.roundTrip, l.jitter = sample, 0
		return
	}
	l.samples = min(l.samples, 1<<20)
	// One datagram held up by a frozen process should not count for much, but a lasting change must get through.
	deviation := (sample - l.roundTrip).within(4*l.jitter + 4*l.beat)
	l.roundTrip += deviation / span(min(l.samples, 16))
	l.jitter += (deviation.abs() - l.jitter) / span(min(l.samples-1, 32))
}

// offsetAt carries the offset on to another time, since samples come unevenly and a round trip late.
func (l *link) offsetAt(at span) span {
	const precision = 1 << 10
	return l.offset + l.trend*((at-l.sampledAt).within(maxTrendBeats*l.beat)/(oneTick/precision))/precision
}

func (l *link) sampleClock(at, sample span) {
	expected := l.offsetAt(at)
	miss := sample - expected
	if l.clockSamples > 0 && miss.abs() > 3*l.beat+4*l.jitter {
		if l.outlier == 0 || (l.outlier < 0) != (miss < 0) {
			l.outlier = miss
			return
		}
		l.clockSamples, l.trend = 0, 0 // twice in a row: the clock or the route has changed
	}
	l.outlier, l.sampledAt = 0, at
	if l.clockSamples = min(l.clockSamples+1, settledSamples+1); l.clockSamples == 1 {
		l.offset = sample
		return
	}
	l.offset = expected + miss/span(l.clockSamples)
	if l.clockSamples > settledSamples {
		l.trend += miss / (400 * probeBeats)
	}
}
