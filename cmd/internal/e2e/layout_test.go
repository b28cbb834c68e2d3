package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/retick/retick/gate/chromium"
)

var shots = flag.String("shots", "", "photograph every page into this `folder`")

// windows are the sizes at which no text may be cut. The first two are a phone's.
var windows = []device{
	{width: 360, height: 640, phone: true}, {width: 667, height: 320, phone: true},
	{width: 900, height: 520}, {width: 1024, height: 768}, {width: 1920, height: 1080},
}

// The widest name that a room takes, and a long one with spaces.
var wideName, longName = strings.Repeat("W", 20), "Wilhelmina de Moraes"

// seenInstead says what lies at an element's top and bottom, unless that is the element.
const seenInstead = `e => (box => [box.top + 3, box.bottom - 3].map(y => [y, document.elementFromPoint(box.x + box.width / 2, y)])
	.filter(([, top]) => !e.contains(top)).map(([y, top]) => "at y=" + y + " is " + top?.outerHTML.slice(0, 120)).join(", "))(e.getBoundingClientRect())`

// inspect checks the page's text at every size, and that some elements are in sight without scrolling. Given -shots, it
// photographs the page too.
func (p *page) inspect(name string, inSight ...string) {
	p.t.Helper()
	was := eval[[2]int64](p, "window.wasStill = window.still, window.still = true, [innerWidth, innerHeight]")
	if *shots == "" {
		// The canvas takes the body's size, and each change of that costs a frame. The game's pages take the window's.
		eval[chromedp.Void](p, `window.retick && Object.assign(document.body.style, {maxWidth: "64px", maxHeight: "64px"})`)
	}
	for i, window := range windows {
		p.resize(window)
		p.until("innerWidth == %d", window.width)
		eval[chromedp.Void](p, `dispatchEvent(new Event("resize")), document.querySelectorAll(".page, .side").forEach(e => e.scrollTop = 0)`)
		faults := eval[string](p, "%s", chromium.TextFaults)
		for _, selector := range inSight {
			if instead := eval[string](p, "(%s)(document.querySelector(%q))", seenInstead, selector); instead != "" {
				faults += "\n" + selector + " is not in sight: " + instead
			}
		}
		if window.phone {
			faults += eval[string](p, `[...document.querySelectorAll("#theatre :is(button, select, input)")].filter(e => e.checkVisibility() && Math.min(e.offsetWidth, e.offsetHeight) < 44).map(e => "\n" + e.id + " is too small for a thumb").join("")`)
		}
		if faults != "" {
			p.t.Errorf("%s at %d×%d:\n%s", name, window.width, window.height, strings.TrimSpace(faults))
		}
		if *shots != "" {
			p.photograph(fmt.Sprintf("%s-%d.png", name, window.width), []string{"light", "dark"}[i%2])
		}
	}
	eval[chromedp.Void](p, `window.still = window.wasStill, Object.assign(document.body.style, {maxWidth: "", maxHeight: ""})`)
	p.resize(device{width: was[0], height: was[1], phone: p.phone})
}

func (p *page) photograph(file, scheme string) {
	call(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	image, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	must(p.t, err)
	must(p.t, os.MkdirAll(*shots, 0o755))
	must(p.t, os.WriteFile(filepath.Join(*shots, file), image, 0o644))
}

func (p *page) back() { eval[chromedp.Void](p, "history.back()") }

func TestTheTextCheckFindsEachKindOfFault(t *testing.T) {
	t.Parallel()
	chromium.Need(t)
	p := open(t, "the page", `data:text/html,<p id=loading hidden>`, device{})
	for html, want := range map[string]string{
		`<p style="width: 90px; background: red">Some words that wrap well`:                      "",
		`<p style="height: 20px; width: 60px; overflow-y: auto">Some words that scroll in sight`: "",
		`<p style="width: 30px; overflow: hidden; text-overflow: ellipsis">Wilhelmina`:           "is cut",
		`<select style="width: 50px"><option>Wilhelmina`:                                         "is cut",
		`<button style="width: 30px">Wilhelmina</button>`:                                        "spills",
		`<p style="margin-left: 380px">Wilhelmina`:                                               "leaves the window",
		`<p style="width: 50px; overflow-wrap: anywhere">Edelweiss Ring`:                         "breaks inside a word",
		`<p style="margin-bottom: -32px">Above<p>Below`:                                          "lies over",
	} {
		if got := eval[string](p, "document.body.innerHTML = %q, %s", html, chromium.TextFaults); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s gives %q", html, got)
		}
	}
}

func TestTextFitsOnTheSoloPages(t *testing.T) {
	onTour(t)
	p := open(t, "the page", serve(t), device{})
	p.inspect("title", "#race-solo")
	p.write("#name", wideName+"W")
	p.shows("#name-warning", "too long")
	p.click(`#pick-class [value="circuit"]`)
	p.click("#picks summary")
	for _, name := range []string{"race-control", "compounds", "manual-gears", "battery-modes"} {
		p.click(`#picks [name="` + name + `"]`)
	}
	p.choose(`#picks [name="format"]`, "long")
	p.choose(`#picks [name="minutes"]`, "1")
	p.until(`document.querySelector("#tracks").children.length == 11`)
	p.inspect("title-circuits", "#race-solo")
	for _, dialog := range []string{"settings", "controls"} {
		p.click("#show-" + dialog)
		p.inspect(dialog)
		p.click("#" + dialog + " .dialog-head button")
	}

	p.click("#race-solo")
	p.until("retick().tick > 0")
	p.press("KeyN")
	p.shows("#stats", "Add latency")
	p.inspect("race", "#race-menu")
	p.press("KeyN")
	p.click("#race-menu")
	p.inspect("menu", "#resume")
	p.click("#finish-session")
	p.on("results")
	p.inspect("results-practice", "#standings .own", "#upload", "#rematch")
	p.click("#leave-results")
	p.inspect("question", "#problem-action")
	p.click("#problem-close")
	p.choose(".compound select", "1")
	p.click("#skip-to-race")
	p.until(`retick().session == "race" && retick().tick > 0`)
	p.click("#race-menu")
	p.click("#finish-session")
	p.shows("#results-heading", "did not finish")
	p.until(`document.querySelector("#standings .own [data-compound=soft]")`)
	p.inspect("results-circuit", "#standings .own", "#upload", "#rematch")

	p.click("#watch-replay")
	p.shows("#verdict", "Verified")
	p.inspect("theatre", "#play", "#take-over")
	p.click("#copy-moment")
	p.click("#problem-action")
	p.shows("#problem", "Your link is ready")
	p.inspect("link", "#problem-copy")
	p.click("#problem-close")
	p.back()
	p.click("#leave-results")
	p.click("#show-history")
	p.inspect("history", "#history .back")
}

func TestTextFitsInRooms(t *testing.T) {
	onTour(t)
	home := serve(t)
	host := open(t, "the host", home, device{})
	host.write("#name", wideName)
	host.pickRing()
	host.choose(`[name="laps"]`, "20") // The race must outlast the inspections.
	screen := open(t, "the screen", host.createRoom("#create-room"), device{})
	screen.write("#room-name", longName)
	host.shows("#members", longName)
	host.inspect("room", "#start-race", "#room-code")
	screen.click("#become-screen")
	for _, name := range []string{"WASD", "Arrows", "UHJK"} {
		screen.click("#add-keyboard")
		screen.shows("#members", name) // The new row moves the button.
		host.shows("#members", name)
	}
	host.doubleClick(`[aria-label="Remove WASD"]`)
	screen.shows("#room-count", "3 / 8")
	screen.inspect("screen", "#room-code", "#room-qr")
	host.doubleClick("#start-race")
	screen.until("retick().racing && retick().racers.length == 2")
	if said := host.text("#toast"); strings.Contains(said, "already") {
		t.Errorf("a double click on Start gets %q", said)
	}
	watcher := open(t, "the spectator", host.text("#room-link")+"?watch", device{})
	watcher.shows("#spectating", wideName)
	watcher.inspect("spectating", "#race-seat", "#watch-next")
	watcher.close()
	screen.press("Escape")
	screen.inspect("screen-menu", "#resume")
	host.press("Escape")
	host.click("#end-race")
	screen.on("results")
	screen.inspect("screen-results", "#standings .own")
	host.inspect("results", "#standings .own", "#copy-share", "#rematch")
}

func TestTextFitsInQuickRaceAndTimeTrials(t *testing.T) {
	onTour(t)
	home := serve(t)
	p := open(t, "the page", home+"/?quick=abcdefgh12", device{})
	p.inspect("quick", "#quick .back")
	p.visit(home + "/?trials")
	p.inspect("trials", "#trials .back")
	p.visit(home + "/?trials=alpine-truck")
	p.inspect("trial", "#trials .primary")
}

func TestTextFitsOnThePhonePad(t *testing.T) {
	onTour(t)
	screen := open(t, "the screen", serve(t), device{})
	screen.click(`#pick-class [value="circuit"]`)
	screen.createRoom("#create-screen")
	g := scan(t, "the guest", screen.padLink(), touchUpright)
	g.on("hello")
	g.inspect("pad-hello")
	g.write("#name", wideName)
	g.on("lobby")
	g.inspect("pad-lobby")
	screen.click("#start-race")
	g.on("drive")
	g.inspect("pad-drive")
	screen.press("Escape")
	screen.click("#end-race")
	g.on("results")
	g.inspect("pad-results")
}

func TestTextFitsInTheCareer(t *testing.T) {
	onTour(t)
	p := open(t, "the page", serve(t), device{})
	p.dropFile(filepath.Join(moduleRoot, "client", "racing", "logbook", "testdata", "v1.rtcareer"))
	p.shows("#career", "Record")
	p.inspect("career")
	for tab := 1; tab < 4; tab++ {
		p.click(fmt.Sprintf("#career nav button:nth-child(%d)", tab+1))
		p.inspect(fmt.Sprint("career-", tab))
	}
}

func TestTextFitsInTheChampionship(t *testing.T) {
	onTour(t)
	p := open(t, "the page", serve(t), device{})
	p.write("#name", wideName)
	p.click("#show-championship")
	p.inspect("championship-new", "#season-begin")
	p.choose(`#season-form [name="minutes"]`, "1")
	p.choose(`#season-form [name="laps"]`, "1")
	p.doubleClick("#season-begin")
	p.click("#season-drive")
	p.until("retick().tick > 0")
	p.click("#race-menu")
	p.click("#finish-session")
	p.shows("#results-status", "Saved.")
	p.inspect("results-qualifying", "#standings .own", "#rematch")
	p.click("#leave-results")
	p.shows("#calendar", "after qualifying")
	p.inspect("championship", "#season-drive", "#season-standings .own")
}
