// Package netstats is the network overlay: a graph and figures of a session's link, and sliders that make it worse.
package netstats

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/play"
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

// Overlay follows one client. The zero value is ready.
type Overlay struct {
	session *rollback.Session
	samples []sample
	// addedMillis and addedPercent are the round trip and the loss that the sliders add.
	addedMillis, addedPercent int
}

// Node takes a reading if one is due, and returns the overlay. Its id is "stats".
func (o *Overlay) Node(client *play.Client) ui.Node {
	if session := client.Session(); session != o.session {
		o.session, o.samples = session, nil
	}
	if o.session == nil {
		return ui.Node{}
	}
	o.sample()
	newest := &o.samples[len(o.samples)-1]
	slider := func(id, label, unit, highest, step string, value *int) ui.Node {
		input := ui.Input(id, "range", label, strconv.Itoa(*value), func(text string) {
			*value, _ = strconv.Atoi(text) // A slider gives a whole number.
			client.SetConditions(netsim.Conditions{Latency: time.Duration(o.addedMillis) * time.Millisecond / 2, Loss: float64(o.addedPercent) / 100})
		})
		return ui.New("label", ui.Text("span", label), ui.Text("output", strconv.Itoa(*value)+unit), input.With("max", highest).With("step", step))
	}
	graph := ui.New("svg#stats-graph",
		ui.New("path#graph-rewinds").With("d", o.plot(graphTicks, func(s *sample) int { return s.deepest })),
		ui.New("path#graph-rtt").With("d", o.plot(graphMillis, func(s *sample) int { return int(s.RoundTrip.Milliseconds()) })),
	).With("viewBox", fmt.Sprint("0 0 ", graphWidth, graphHeight)).With("preserveAspectRatio", "none")
	return ui.New("aside#stats",
		graph.With("role", "img").With("aria-label", "Round trip and rewind depth over the last 30 seconds"),
		o.figures(client.Transport()),
		ui.If(newest.TooFar, ui.Text("p", "The server is too far away to play.")),
		ui.If(newest.SlowMachine, ui.Text("p", "This device is predicting less, to keep its frame rate.")),
		slider("#added-latency", "Add latency", " ms", "400", "10", &o.addedMillis),
		slider("#added-loss", "Add loss", "%", "30", "1", &o.addedPercent),
	).With("aria-label", "Network statistics")
}

func (o *Overlay) figures(link transport.Kind) ui.Node {
	now, before := &o.samples[len(o.samples)-1], &o.samples[max(len(o.samples)-1-rateSamples, 0)]
	rate := func(now64, before64 int64) float64 {
		return float64(now64-before64) / max(now.at.Sub(before.at), sampleInterval).Seconds()
	}
	list := ui.New("dl")
	for _, figure := range [][2]string{
		{"Link", cmp.Or(string(link), "lost")},
		{"Round trip", fmt.Sprintf("%d ± %d ms", now.RoundTrip.Milliseconds(), now.Jitter.Milliseconds())},
		{"Rewind depth", fmt.Sprintf("%d, p99 %d", now.deepest, now.DepthPercentile(99))},
		{"Rewinds", fmt.Sprintf("%.0f /s", rate(now.Rewinds, before.Rewinds))},
		{"Loss up, down", fmt.Sprintf("%.1f%%, %.1f%%", now.LossUp*100, now.LossDown*100)},
		{"Input delay", fmt.Sprintf("%d ticks", now.InputDelay+now.ForcedDelay)},
		{"Late inputs", fmt.Sprintf("%d of %d", now.LateInputs, now.Inputs)},
		{"Up, down", fmt.Sprintf("%.0f, %.0f B/s", rate(now.BytesSent, before.BytesSent), rate(now.BytesReceived, before.BytesReceived))},
		{"Desyncs healed", fmt.Sprint(now.Desyncs)},
	} {
		list.Children = append(list.Children, ui.Text("dt", figure[0]), ui.Text("dd", figure[1]))
	}
	return list
}

// sample takes a reading if one is due.
func (o *Overlay) sample() {
	next := sample{Stats: o.session.Stats(), at: time.Now()}
	if len(o.samples) > 0 {
		last := &o.samples[len(o.samples)-1]
		if next.at.Sub(last.at) < sampleInterval {
			return
		}
		for depth, count := range next.Depths {
			if count != last.Depths[depth] {
				next.deepest = depth
			}
		}
	}
	o.samples = append(o.samples[max(len(o.samples)-graphWidth, 0):], next)
}

func (o *Overlay) plot(top int, value func(*sample) int) string {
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
