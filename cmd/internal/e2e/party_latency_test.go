package e2e

import (
	"flag"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
)

var touches = flag.Int("touches", 0, "time so many `touches`, from a phone's page to its screen's kart")

// TestTouchToKart only reports, since its figures depend on the machine. Both pages read the same clock.
func TestTouchToKart(t *testing.T) {
	if *touches == 0 {
		t.Skip("give -touches a number to time them")
	}
	home := serve(t)
	screen := open(t, "the screen", home, device{})
	screen.createRoom("#create-screen")
	screen.choose(`[name="laps"]`, "9")
	g := scan(t, "the guest", screen.padLink(), touchSideways, audible)
	g.takeTheWheel()
	g.click("#start-race")
	screen.until("retick().racing")
	// Drawing in software would hold up the page for many ticks.
	eval[chromedp.Void](screen, `window.requestAnimationFrame = () => {};
		setInterval(() => window.seen ??= retick().racers[0].brake > 0 ? Date.now() : null, 4)`)
	eval[chromedp.Void](g.page, `addEventListener("pointerdown", (event) => Object.assign(window, {touched: Date.now(), waited: performance.now() - event.timeStamp}), true)`)

	var millis, waits []float64
	for range *touches {
		g.control(0)
		screen.until(`retick().racers[0].brake == 0 && !(window.seen = null)`)
		g.control(0, "#brake")
		screen.until("seen")
		millis = append(millis, eval[float64](screen, "seen")-eval[float64](g.page, "touched"))
		waits = append(waits, eval[float64](g.page, "waited"))
	}
	slices.Sort(millis)
	slices.Sort(waits)
	t.Logf("the browser took a median of %.0f ms to hand the page a touch", waits[len(waits)/2])
	t.Logf("from there to the kart: least %.0f ms, median %.0f, nine in ten within %.0f, worst %.0f; the screen's round trip is %d",
		millis[0], millis[len(millis)/2], millis[len(millis)*9/10], millis[len(millis)-1], eval[int](screen, "retick().roundTripMillis"))
}
