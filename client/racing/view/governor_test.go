package view

import (
	"image"
	"testing"
	"time"
)

// device is how long frames take: a fixed cost, and a cost at full resolution, rounded up to the display's refresh.
type device struct{ refresh, fixed, fill time.Duration }

// run plays for two minutes, and returns the scale at which most of the second was spent.
func (d device) run(g *governor, screen image.Point) float32 {
	var spent [len(scales)]time.Duration
	usual := 0
	for now := time.Duration(0); now < 2*time.Minute; {
		work := d.fixed + time.Duration(float32(d.fill)*g.scale()*g.scale())
		frame := (work/d.refresh + 1) * d.refresh
		if now += frame; now > time.Minute {
			if spent[g.level] += frame; spent[g.level] > spent[usual] {
				usual = g.level
			}
		}
		g.observe(frame, screen)
	}
	return scales[usual]
}

func TestResolutionSuitsTheDevice(t *testing.T) {
	const ms, sixty = time.Millisecond, time.Second / 60
	laptop := image.Pt(1920, 1080)
	for name, c := range map[string]struct {
		device device
		screen image.Point
		want   float32
	}{
		"fast":                 {device{sixty, 3 * ms, ms}, laptop, 2},
		"fast with 4K":         {device{sixty, 3 * ms, ms}, image.Pt(3840, 2160), 1},
		"slow to fill":         {device{sixty, 3 * ms, 40 * ms}, laptop, 0.5},
		"held to 30 a second":  {device{2 * sixty, 3 * ms, 20 * ms}, laptop, 1},
		"slow whatever it has": {device{sixty, 41 * ms, 5 * ms}, laptop, 1},
	} {
		g := newGovernor()
		if got := c.device.run(&g, c.screen); got != c.want {
			t.Errorf("%s: scale %v, want %v", name, got, c.want)
		}
	}
}

func TestResolutionRecovers(t *testing.T) {
	g, screen := newGovernor(), image.Pt(1280, 720)
	busy := device{time.Second / 60, 3 * time.Millisecond, 200 * time.Millisecond}.run(&g, screen)
	idle := device{time.Second / 60, 3 * time.Millisecond, time.Millisecond}.run(&g, screen)
	if busy > 0.5 || idle != 2 {
		t.Errorf("scale %v when busy, and %v afterwards", busy, idle)
	}
}

func TestPolishGoesBeforeTheScreensOwnPixels(t *testing.T) {
	g, screen := newGovernor(), image.Pt(1280, 720)
	device{time.Second / 60, 3 * time.Millisecond, time.Millisecond}.run(&g, screen)
	if !g.polished() {
		t.Fatal("a fast device has no polish")
	}
	for g.polished() {
		g.observe(2*slowFrame, screen)
	}
	if g.scale() != 1 {
		t.Errorf("the polish went at a scale of %v", g.scale())
	}
}
