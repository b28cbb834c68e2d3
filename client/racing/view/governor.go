package view

import (
	"image"
	"slices"
	"time"
)

// scales are the resolutions of the 3D picture, as shares of the screen's. Those above one smooth its edges.
// Every level above nativeLevel is polished, so the polish goes before any of the screen's own pixels do.
var scales = [...]float32{0.35, 0.5, 0.7, 1, 1, 1.5, 2}

const (
	nativeLevel = 3
	// maxSmoothedPixels bounds the picture when it is larger than the screen.
	maxSmoothedPixels = 8_500_000
	// slowFrame is a frame that has clearly missed 60 a second.
	slowFrame = 20 * time.Millisecond
	// A longer gap between frames is a pause or a hidden tab, and says nothing of the device.
	longestFrame = time.Second
	// After a step up fails, the wait before the next try doubles between these.
	leastPatience, mostPatience = time.Second, 32 * time.Second
)

// governor chooses a resolution from the time between frames.
type governor struct {
	level  int
	frames [12]time.Duration
	seen   int

	// limit is the longest frame that counts as keeping up. It rises when fewer pixels prove to be no help,
	// as on a display or a battery saver that runs at 30 frames a second.
	limit time.Duration
	// fellFrom and fellAt are the level and the frame time at which the descent under way began.
	fellFrom int
	fellAt   time.Duration

	smooth, patience time.Duration
	trying           bool
}

func newGovernor() governor {
	return governor{level: nativeLevel, limit: slowFrame, patience: leastPatience}
}

func (g *governor) scale() float32 { return scales[g.level] }

func (g *governor) polished() bool { return g.level > nativeLevel }

// observe takes the time since the last frame, on a screen of some size.
func (g *governor) observe(frame time.Duration, screen image.Point) {
	top := len(scales) - 1
	for top > nativeLevel+1 && float32(screen.X*screen.Y)*scales[top]*scales[top] > maxSmoothedPixels {
		top--
	}
	g.level = min(g.level, top)
	if frame > longestFrame {
		return
	}
	g.frames[g.seen] = frame
	if g.seen++; g.seen < len(g.frames) {
		return
	}
	g.seen = 0
	slices.Sort(g.frames[:])
	// A frame or two may be late for reasons of their own.
	typical := g.frames[len(g.frames)*3/4]

	if typical > g.limit {
		g.fall(typical)
		return
	}
	if g.trying {
		g.patience = leastPatience
	}
	g.fellAt, g.trying = 0, false
	g.limit = max(min(g.limit, typical*3/2), slowFrame)
	if g.smooth += typical * time.Duration(len(g.frames)); g.smooth >= g.patience && g.level < top {
		g.level, g.smooth, g.trying = g.level+1, 0, true
	}
}

func (g *governor) fall(typical time.Duration) {
	if g.trying {
		g.patience = min(2*g.patience, mostPatience)
	}
	if g.fellAt == 0 {
		g.fellFrom, g.fellAt = g.level, typical
	}
	g.smooth, g.trying = 0, false
	switch {
	case g.level > 0:
		g.level--
	case typical > g.fellAt*17/20:
		g.level, g.limit, g.fellAt = min(g.fellFrom, nativeLevel), max(typical, g.fellAt)*6/5, 0
	default:
		g.limit, g.fellAt = typical*6/5, 0
	}
}
