package pages

import (
	"fmt"
	"strings"
	"time"

	"github.com/retick/retick/client/internal/dom"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
)

// The graph's size is that of its viewBox, with a sample for each unit of width.
const (
	graphWidth     = 120
	graphHeight    = 36
	sampleInterval = 250 * time.Millisecond
	// rateSamples is how many samples back a rate is measured from.
	rateSamples = 4
	// The graph's scales start here, and grow to fit.
	graphMillis, graphTicks = 100, 12
)

type sample struct {
	rollback.Stats
	at time.Time
	// deepest is the deepest rewind since the sample before.
	deepest int
}

type statsOverlay struct {
	session *rollback.Session
	samples []sample
}

func (a *app) bindStats() {
	dom.ID("stats").On("input", func(dom.Event) { a.addConditions() })
}

func (a *app) resetStats() {
	dom.ID("added-latency").SetValue("0")
	dom.ID("added-loss").SetValue("0")
	a.addConditions()
}

func (a *app) addConditions() {
	millis, percent := dom.ID("added-latency").Number(), dom.ID("added-loss").Number()
	dom.ID("added-latency-text").SetText(fmt.Sprintf("%.0f ms", millis))
	dom.ID("added-loss-text").SetText(fmt.Sprintf("%.0f%%", percent))
	if a.visit != nil {
		a.visit.Client.SetConditions(netsim.Conditions{Latency: time.Duration(millis) * time.Millisecond / 2, Loss: percent / 100})
	}
}

func (a *app) showStats() {
	dom.ID("stats").Show(a.settings.Stats)
	o, session := &a.stats, a.visit.Client.Session()
	if session != o.session || !a.settings.Stats {
		*o = statsOverlay{session: session}
	}
	if session == nil || !a.settings.Stats || !o.sample() {
		return
	}
	now, before := &o.samples[len(o.samples)-1], &o.samples[max(len(o.samples)-1-rateSamples, 0)]
	rate := func(now64, before64 int64) float64 {
		return float64(now64-before64) / max(now.at.Sub(before.at), sampleInterval).Seconds()
	}
	list := dom.ID("stats-figures")
	list.Clear()
	for _, figure := range [][2]string{
		{"Link", string(a.visit.Client.Transport())},
		{"Round trip", fmt.Sprintf("%d ± %d ms", now.RoundTrip.Milliseconds(), now.Jitter.Milliseconds())},
		{"Rewind depth", fmt.Sprintf("%d, p99 %d", now.deepest, now.DepthPercentile(99))},
		{"Rewinds", fmt.Sprintf("%.0f /s", rate(now.Rewinds, before.Rewinds))},
		{"Loss up, down", fmt.Sprintf("%.1f%%, %.1f%%", now.LossUp*100, now.LossDown*100)},
		{"Input delay", fmt.Sprintf("%d ticks", now.InputDelay)},
		{"Late inputs", fmt.Sprintf("%d of %d", now.LateInputs, now.Inputs)},
		{"Up, down", fmt.Sprintf("%.0f, %.0f B/s", rate(now.BytesSent, before.BytesSent), rate(now.BytesReceived, before.BytesReceived))},
		{"Desyncs healed", fmt.Sprint(now.Desyncs)},
	} {
		list.Add("dt", figure[0])
		list.Add("dd", figure[1])
	}
	dom.ID("graph-rtt").SetAttribute("d", o.plot(graphMillis, func(s *sample) int { return int(s.RoundTrip.Milliseconds()) }))
	dom.ID("graph-rewinds").SetAttribute("d", o.plot(graphTicks, func(s *sample) int { return s.deepest }))
}

// sample takes a reading if one is due.
func (o *statsOverlay) sample() bool {
	next := sample{Stats: o.session.Stats(), at: time.Now()}
	if len(o.samples) > 0 {
		last := &o.samples[len(o.samples)-1]
		if next.at.Sub(last.at) < sampleInterval {
			return false
		}
		for depth, count := range next.Depths {
			if count != last.Depths[depth] {
				next.deepest = depth
			}
		}
	}
	o.samples = append(o.samples[max(len(o.samples)-graphWidth, 0):], next)
	return true
}

func (o *statsOverlay) plot(top int, value func(*sample) int) string {
	for i := range o.samples {
		top = max(top, value(&o.samples[i]))
	}
	var path strings.Builder
	path.WriteString("M")
	for i := range o.samples {
		height := float64(value(&o.samples[i])) / float64(top) * (graphHeight - 2)
		fmt.Fprintf(&path, " %d %.1f", graphWidth+1-len(o.samples)+i, graphHeight-1-height)
	}
	return path.String()
}
