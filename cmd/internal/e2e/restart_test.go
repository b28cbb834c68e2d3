package e2e

import (
	"context"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/retick/retick/sim"
)

// inProfile starts a browser of its own on a profile, and returns its first tab. quit ends the whole browser.
func inProfile(t *testing.T, profile, url string) (p *page, quit func()) {
	ctx, quit, err := launch(profile)
	must(t, err)
	quit = sync.OnceFunc(quit)
	t.Cleanup(quit)
	tab, cancel := chromedp.NewContext(ctx)
	return attach(t, "the page", tab, cancel, url, device{scripts: []string{quickClock}}), quit
}

func TestWhatIsStoredOutlivesTheBrowser(t *testing.T) {
	onTour(t)
	home, profile := serve(t), t.TempDir()
	p, quit := inProfile(t, profile, home)
	p.write("#name", oddName)
	p.click("#show-settings")
	p.choose(`[name="theme"]`, "dark")
	p.click("#settings .dialog-head button")
	p.pickRing()
	p.click("#race-solo")
	p.underWay()
	p.key("ArrowUp", true)
	p.hurryToResults()
	p.key("ArrowUp", false)
	heading, lap := p.text("#results-heading"), p.text("#standings .own .best")
	p.reload()
	p.shows("#results-heading", heading)
	p.back()
	p.click("#show-championship")
	p.choose(`#season-form [name="minutes"]`, "1")
	p.click("#season-begin")
	p.click("#season-drive")
	p.finishSession(sim.Qualifying1)
	p.shows("#results-status", "Saved.")
	quit()

	p, _ = inProfile(t, profile, home)
	p.until(`document.querySelector("#name").value == %q && document.documentElement.dataset.theme == "dark"`, oddName)
	p.shows("#tracks :has(:checked)", "Test Ring")
	p.click("#show-history")
	p.shows("#best-laps", lap)
	p.click("#recent .watch")
	p.shows("#verdict", "Verified")
	p.back()
	p.on("history")
	p.back()
	p.click("#show-championship")
	p.shows("#season-about", "verified from 1 replay")
	p.shows("#season-standings", oddName)
}

func TestAClosedTabsSeatWaitsForTheNextTab(t *testing.T) {
	onTour(t)
	s := serveAlone(t)
	first := open(t, "the first tab", s.url, device{})
	first.write("#name", "Cy")
	first.choose(`[name="laps"]`, "20")
	link := first.createRoom("#create-room")
	beside := func(name string) *page {
		browser := chromedp.WithExistingBrowserContext(chromedp.FromContext(first.ctx).BrowserContextID)
		ctx, cancel := chromedp.NewContext(context.WithoutCancel(first.ctx), browser)
		return attach(t, name, ctx, cancel, link, device{})
	}
	second := beside("the second tab")
	first.shows("#members", "Cy 2")
	first.setHidden(false)
	first.click("#start-race")
	second.until("retick().racers.length == 1")
	second.close()
	third := beside("the third tab")
	third.until("retick().racers[0].racer == 1")

	third.expectErrors("net::ERR_", "WebTransport", "WebSocket")
	first.expectErrors("net::ERR_", "WebTransport", "WebSocket")
	third.back()
	third.shows("#problem", "Leave?")
	third.click("#problem-action")
	third.until(`location.pathname == "/"`)
	s.kill()
	third.click("#create-room")
	third.shows("#problem-text", "The server cannot be reached: check your connection, or try again later.")
}
