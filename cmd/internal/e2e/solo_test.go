package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/deviceorientation"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
)

// phone draws and sounds for real.
var phone = device{width: 560, height: 300, phone: true, drawn: true, scripts: []string{audible, quickClock}}

// TestSoloRaceAndItsReplay is one journey, since each part needs the race of the first.
func TestSoloRaceAndItsReplay(t *testing.T) {
	t.Parallel()
	p := open(t, "the phone", serve(t), phone)
	p.pickRing()
	p.click("#race-solo")
	p.underWay()
	p.lapThumbs()
	p.hurryToResults()
	p.liftFingers()
	file := verify(t, p.download("#download"))
	p.computed(file, len(file.Checksums)-1)
	droveToTheFlag(t, file, 0)

	p.click("#upload")
	p.until(`document.querySelector("#share-link").checkVisibility()`)
	link := p.text("#share-link")
	native, err := replay.NewPlayer(sim.Game.Rules, file)
	must(t, err)
	standsAt := func(tick core.Tick) {
		t.Helper()
		must(t, native.Seek(tick))
		p.until(`retick().paused && retick().tick == %d && retick().checksum == "%016x"`, tick, native.Match().Checksum())
	}

	p.visit(link + "?tick=437&racer=1")
	p.shows("#verdict", "Verified")
	standsAt(437)
	p.click("#step-back")
	standsAt(436)
	p.press("Space") // It plays, though the click has left the focus on another button.
	p.until("retick().tick > 440")
	p.click("#play-backwards")
	p.until("retick().tick < 430")
	p.choose("#speed", "16")
	standsAt(0)
	// From here a kart that coasts stops short of the flag, however long the brake takes to come.
	const pullingAway = 6 * sim.TickRate
	p.choose("#scrub", fmt.Sprint(pullingAway))
	standsAt(pullingAway)

	p.click("#take-over")
	p.shows("#pause", "Your wheel")
	p.click("#resume")
	p.key("ArrowDown", true)
	p.until("retick().racers[0].brake > 0")
	p.key("ArrowDown", false)
	p.key("ArrowUp", true)
	p.hurryToResults()
	p.key("ArrowUp", false)
	branch := verify(t, p.download("#download"))
	shared := pullingAway/core.ChecksumInterval + 1
	if !slices.Equal(branch.Checksums[:shared], file.Checksums[:shared]) || branch.LastChecksum() == file.LastChecksum() {
		t.Errorf("the new replay should follow the old for %d checksums and then part:\n%x\n%x", shared, branch.Checksums, file.Checksums)
	}

	p.click("#leave-results")
	p.click("#show-history")
	p.shows("#best-laps", "Test Ring")
	p.until(`document.querySelector("#recent").children.length == 2`)
	p.click("#best-laps .ghost")
	p.underWay()
	p.hurryUntil("retick().ghostDistance > retick().racers[0].distance + 50")

	p.press("Escape")
	p.until("retick().paused")
	paused, since := eval[int](p, "retick().tick"), eval[float64](p, "performance.now()")
	p.until("performance.now() > %v", since+300)
	if now := eval[int](p, "retick().tick"); now != paused {
		t.Errorf("paused at tick %d, the race ran on to %d", paused, now)
	}
}

func TestALinkStartsASoloRaceThatTiltSteers(t *testing.T) {
	onTour(t)
	p := open(t, "the phone", serve(t)+"/?track=harbour&laps=2&seed=7", phone)
	tilt := func(gamma float64) {
		call(p, deviceorientation.SetDeviceOrientationOverride, deviceorientation.SetDeviceOrientationOverrideParams{Gamma: gamma})
	}
	p.shows("#touch-throttle", "Go")
	p.press("ArrowDown")
	p.until(`document.querySelector("#touch").hidden`)
	p.click("#race-menu")
	p.shows("#touch-throttle", "Go")
	p.click("#pause-settings")
	tilt(0)
	p.click(`[name="tilt"]`)
	p.click("#settings .dialog-head button")
	p.click("#resume")
	p.until(`retick().racing && document.querySelector("#touch").matches("[data-tilt]")`)
	tilt(40)
	p.until("retick().racers[0].steer == 127")
	tilt(-14)
	p.until("(steer => steer < -50 && steer > -70)(retick().racers[0].steer)")

	reached := eval[int](p, "retick().tick")
	p.loseContext()
	p.until("retick().paused && retick().tick > %d", reached-2*sim.TickRate)
	p.click("#resume")
	p.key("ArrowUp", true)
	p.until("retick().tick > %d && retick().racers[0].throttle == 255 && !retick().racers[0].bot", reached)
}
