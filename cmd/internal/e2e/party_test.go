package e2e

import (
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestAPartyOnTwoSofas(t *testing.T) {
	onTour(t)
	home := serve(t)
	first := sofa{page: open(t, "the first screen", home, device{})}
	link := first.createRoom("#create-screen")
	first.pickRing()
	// A bot drives for a phone that reloads or lags, and must not reach the flag meanwhile.
	first.choose(`[name="laps"]`, "20")
	second := sofa{page: open(t, "the second screen", link+"?screen", device{})}
	second.on("room")

	leader := scan(t, "the leader", first.padLink(), tiltLeftSide, notedVibration)
	leader.on("hello")
	leader.click(`#liveries [value="3"]`)
	leader.write("#name", oddName)
	leader.until(`document.body.matches(".tilting[data-page=lobby]")`)
	second.shows("#members", oddName)
	first.guests = []*guest{
		leader,
		scan(t, "the guest on the other side", first.padLink(), tiltRightSide),
		scan(t, "the guest with no sensor", first.padLink(), touchSideways, noWebTransport),
	}
	second.guests = []*guest{
		scan(t, "the guest with an iPhone", second.padLink(), tiltUpright, askingSafari),
		scan(t, "the guest with no storage", second.padLink(), touchUpright, blockedStorage),
	}
	guests := slices.Concat(first.guests, second.guests)
	for _, g := range guests[1:] {
		g.takeTheWheel()
		g.shows("#lobby-status", oddName)
		g.until(`document.querySelector("#picks-fields").disabled && !document.querySelector("#start-race")`)
	}
	guests[2].shows("#lobby .no-tilt", "no motion sensor")

	leader.shows("#picks", "Test Ring")
	leader.choose(`[name="bots"]`, "none")
	guests[4].until(`document.querySelector("[name=bots]").value == "none"`)
	leader.click("#start-lesson")
	for _, g := range guests[:4] {
		g.learn()
		g.shows("#learners", "✓")
	}
	second.shows("#members", "step 1 of 2")
	// The countdown must take this as straight ahead.
	leader.slant = 12
	leader.turn(0)
	guests[4].click("#skip-lesson")

	for _, sofa := range []sofa{first, second} {
		sofa.until("retick().racing && retick().racers.length == %d", len(sofa.guests))
		for view := range sofa.guests {
			sofa.answers(view)
		}
	}
	leader.shows("#readout", "/5")
	leader.until("shakes.length > 0")
	second.do(chromedp.Reload())
	second.until("retick().racing && retick().racers.length == 2")
	second.answers(1)
	returning := guests[1]
	returning.do(chromedp.Reload())
	returning.until(`document.body.matches(".tilting[data-page=drive]")`)
	first.answers(1)

	leader.fromMenu("#end-race")
	first.on("results")
	leader.click("#back-to-room")
	leader.on("lobby")
	leader.choose(`[name="laps"]`, "1")
	guests[4].until(`document.querySelector("[name=laps]").value == "1"`)
	leader.click("#start-race")
	first.until(`retick().page == "race" && retick().racing`)
	for _, g := range guests {
		g.control(-0.25, "#throttle")
	}
	leader.until(`document.querySelector("#call")?.textContent == "Race over" || document.body.dataset.page == "results"`)
	first.on("results")
	second.on("results")
	places := map[string]bool{}
	for _, g := range guests {
		g.control(0)
		g.shows("#standings", oddName)
		places[g.text("#results-place")] = true
	}
	if len(places) != len(guests) || !places["P1"] || !places["P5"] {
		t.Errorf("the phones show the places %v", places)
	}
	path := first.download("#download")
	file := verify(t, path)
	first.computed(file, len(file.Checksums)-1)
	second.computed(file, 1)
	droveToTheFlag(t, file, 0, 1, 2, 3, 4)

	leader.click("#rematch")
	for _, g := range guests {
		g.on("drive")
	}
	second.underWay()
	leader.fromMenu("#leave")
	returning.fromMenu("#end-race")
	returning.shows("#results-cut", "The leader ended")

	for _, p := range []*page{first.page, second.page} {
		p.close()
	}
	_, err := run(retickPath(), "gate", path, "--targets", "native,wasip1")
	must(t, err)
}

func TestAPhoneLeadsAWeekend(t *testing.T) {
	onTour(t)
	home := serve(t)
	screen := open(t, "the screen", home, device{})
	screen.createRoom("#create-screen")
	g := scan(t, "the guest", screen.padLink(), tiltLeftSide, audible)
	g.takeTheWheel()
	g.choose(`[name="track"]`, "esses")
	g.shows("#garage", "Your car")
	g.choose(`[name="bots"]`, "none")
	screen.until(`document.querySelector("[name=bots]:checked").value == "none"`)
	g.choose(`[name="laps"]`, "15")
	screen.until(`document.querySelector("[name=laps]").value == "15"`)
	g.choose(`[name="format"]`, "full")
	g.choose(`[name="vehicle"]`, "2")
	g.until(`!document.querySelector("#trim")`)
	g.poseIfAsked("garage")

	g.click("#start-race")
	g.shows("#readout", "Left")
	g.shows("#buttons", "Battery")
	g.poseIfAsked("circuit")
	g.click("#dash .open-settings")
	g.shows("#settings", "mirror")
	g.choose(`[name="mirror"]`, "1")
	g.click("#close-settings")
	screen.until(`retick().mirrors == "[1 0 0 0]"`)
	screen.until(`!document.querySelector("#race-invite img").checkVisibility()`)
	g.fromMenu("#end-race")
	g.shows("#results-label", "Practice")
	g.poseIfAsked("session")
	g.click("#skip-ahead")
	g.shows("#readout", "Lap")
	g.visit(home + "/pad")
	screen.shows("#race-invite", "Phones join")
}
