package e2e

import (
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/retick/retick/sim"
)

// key sends a real key event, for a key named as in KeyboardEvent.code.
func (p *page) key(code string, down bool) {
	p.t.Helper()
	kind := map[bool]input.DispatchKeyEventType{true: input.DispatchKeyEventTypeRawKeyDown, false: input.DispatchKeyEventTypeKeyUp}[down]
	call(p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code, Key: code})
}

func (p *page) press(code string) {
	p.t.Helper()
	p.key(code, true)
	p.key(code, false)
}

// underWay waits for a race's first tick. Keys that go down any sooner are forgotten as the page turns.
func (p *page) underWay() {
	p.t.Helper()
	p.until(`retick().page == "race" && retick().tick > 0`)
}

// pullAway leaves the throttle key down in each page, which takes a kart round the ring. They steer too, but only on
// the grid: at full lock a bump can turn a kart the wrong way for good.
func pullAway(pages ...*page) {
	for _, p := range pages {
		p.underWay()
		p.key("ArrowUp", true)
		p.key("ArrowLeft", true)
		p.until("(k => !k.bot && k.throttle > 0 && k.steer < 0)(retick().racers[0]) && (window.steeredAt = retick().tick)")
	}
	for _, p := range pages {
		p.until("retick().tick > steeredAt + %d", sim.TickRate)
		p.key("ArrowLeft", false)
	}
}

// lapThumbs puts one finger on the throttle and one a little to the left on the steering slider.
func (p *page) lapThumbs() {
	p.t.Helper()
	throttle, slider := p.locate("#touch-throttle", 0.5), p.locate("#touch-steer", 0.4)
	call(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchStart, TouchPoints: []*input.TouchPoint{
		{X: throttle.X, Y: throttle.Y, ID: new(1.0)}, {X: slider.X, Y: slider.Y, ID: new(2.0)},
	}})
}

func (p *page) liftFingers() {
	p.t.Helper()
	call(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchEnd, TouchPoints: []*input.TouchPoint{}})
}

// hurryUntil runs the clock of a page with quickClock at five times its pace, until a condition holds. That is for
// solo races alone, since a server keeps its own time.
func (p *page) hurryUntil(condition string) {
	p.t.Helper()
	eval[chromedp.Void](p, "setPace(5)")
	p.until("%s", condition)
	eval[chromedp.Void](p, "setPace(1)")
}

func (p *page) hurryToResults() {
	p.t.Helper()
	p.hurryUntil(`document.body.dataset.page == "results"`)
}
