package examples

import (
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/retick/retick/client/online"
	"github.com/retick/retick/core"
	"github.com/retick/retick/examples/crates/rules"
)

// Two pages play, and a third takes a seat from a snapshot of the world. Each page checks the server's checksums, and
// the server logs any that differs. A native spectator sees what their keys do.
func TestCratesInThreePages(t *testing.T) {
	// Three worlds in real time need the whole machine, and the optimising compiler too.
	if !*idle {
		t.Skip("it needs -idle")
	}
	const inMatch = `document.querySelector("#loading").hidden && document.querySelector("#status").hidden`
	browser, home := startBrowser(t, chromedp.Flag("js-flags", false)), serve(t, "./crates")
	first := openTab(t, browser, home, fewFrames)
	first.shows("#status-text", "1 of 4 players")
	link := first.eval(`document.querySelector("#status-link").value`)
	second := openTab(t, browser, link, fewFrames)
	first.shows("#status-text", "2 of 4 players")
	first.press("Start now")
	first.until(inMatch)
	second.until(inMatch)

	spectator := online.Open(rules.Game.Rules, online.Options{Link: link + "?watch", Show: func(online.Status) {}})
	defer spectator.Close()
	until := func(what string, holds func(*rules.State, core.Tick) bool) core.Tick {
		t.Helper()
		for began := time.Now(); time.Since(began) < patience; time.Sleep(50 * time.Millisecond) {
			spectator.Update(core.PackedInput{})
			if match := spectator.Match(); match != nil && holds(rules.Game.State(match), match.Tick()) {
				t.Logf("tick %d: %s", match.Tick(), what)
				return match.Tick()
			}
		}
		t.Fatalf("waiting for %s, the spectator says %+v", what, spectator.Status())
		return 0
	}
	first.hold("Space")
	second.hold("Space")
	until("two magnets", func(s *rules.State, _ core.Tick) bool {
		return len(s.Cranes) == 2 && s.Cranes[0].Grabbing && s.Cranes[1].Grabbing
	})

	third := openTab(t, browser, link, fewFrames)
	third.until(inMatch)
	third.hold("Space")
	third.hold("ArrowDown")
	grabbed := until("the late player to pick up cargo", func(s *rules.State, _ core.Tick) bool { return s.Cranes[2] != nil && len(s.Cranes[2].Load) > 0 })
	until("two more checksums", func(_ *rules.State, tick core.Tick) bool { return tick > grabbed+2*core.ChecksumInterval })
	for name, page := range map[string]tab{"crates-first": first, "crates-second": second, "crates-late": third} {
		page.until(inMatch)
		if *shots != "" {
			page.do(chromedp.EmulateViewport(960, 540), chromedp.Sleep(time.Second))
			page.shoot(name)
		}
	}
}
