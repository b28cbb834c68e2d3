package examples

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/retick/retick/core"
	arena "github.com/retick/retick/examples/arena/rules"
)

func TestArenaIsShortOutsideItsRulesAndItsDrawing(t *testing.T) {
	lines := 0
	must(t, filepath.WalkDir("arena", func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() || slices.Contains([]string{"rules", "draw"}, filepath.Base(filepath.Dir(path))) {
			return err
		}
		text, err := os.ReadFile(path)
		lines += bytes.Count(text, []byte("\n"))
		return err
	}))
	if lines == 0 || lines >= 100 {
		t.Errorf("it has %d lines", lines)
	}
}

// A party screen has two players at its keyboard and one on a phone. A fourth joins from another page.
func TestArenaInTwoPagesAndAPhone(t *testing.T) {
	onTour(t)
	t.Parallel()
	browser, home := startBrowser(t), serve(t, "./arena")
	screen := openTab(t, browser, home, fewFrames)
	screen.do(chromedp.EmulateViewport(960, 540))
	screen.shows("#title", "Arena")
	screen.fits("arena-title")
	screen.press("Party screen, with phones")
	screen.press("Add a player here")
	screen.shows("#room", "1 of 4")
	screen.press("Add a player here")
	screen.shows("#room", "2 of 4")
	screen.press("Tank")
	screen.press("1")

	guest := openTab(t, browser, screen.eval(`document.querySelector("#room-link").value`), fewFrames)
	guest.shows("#room", "3 of 4")
	guest.eval(`(field => { field.value = "W".repeat(20); field.dispatchEvent(new Event("input", {bubbles: true})) })(document.querySelector(".name"))`)
	guest.press("Scout")
	guest.press("Ready")
	phone := openTab(t, browser, screen.eval(`document.querySelector(".phones img").src.replace("/qr/", "/")`), "")
	phone.do(chromedp.EmulateViewport(360, 640))
	phone.shows("#room", "4 of 4")
	screen.press("Ready")
	screen.shows("#room", "Not ready after all")
	screen.fits("arena-room")
	phone.fits("arena-pad-room")

	phone.press("Lesson first")
	phone.shows("#call", "Push the stick")
	phone.shoot("arena-pad-upright")
	phone.do(chromedp.EmulateViewport(640, 360))
	stickX, stickY := phone.middleOf(`document.querySelector("#control-0")`)
	fireX, fireY := phone.middleOf(`document.querySelector("#control-2")`)
	stick := &input.TouchPoint{X: stickX - 80, Y: stickY, ID: new(1.0)}
	phone.touch(stick)
	phone.shows("#call", "Now press Fire")
	phone.shoot("arena-pad-lesson")
	screen.eval(`document.querySelector("canvas").focus()`)
	screen.hold("KeyF")
	screen.hold("KeyK")
	guest.eval(`document.querySelector("canvas").focus()`)
	guest.hold("KeyF")
	// A busy machine may not be looking while the kill-cam runs.
	screen.eval(`new MutationObserver(() => window.sawKillCam ||= Boolean(document.querySelector("#skip"))).observe(document.body, {subtree: true, childList: true})`)
	phone.touch(stick, &input.TouchPoint{X: fireX, Y: fireY, ID: new(2.0)})
	screen.until(`window.sawKillCam`)
	screen.shoot("arena-kill-cam")

	screen.shows("#results", " wins, 1 to 0")
	phone.shows("#results", " wins, 1 to 0")
	screen.fits("arena-results")
	s := arena.Game.State(lastState(t, arena.Game.Rules, screen.eval(`document.querySelector("#replay-link").value`)))
	for seat, want := range []arena.Fighter{{Class: 0, Team: 0}, {Class: 2, Team: 1}, {Class: 1, Team: 0}, {Class: 0, Team: 1}} {
		if f := s.Fighters[seat]; f.Class != want.Class || f.Team != want.Team || f.BulletIDs == core.NewIDs(seat) {
			t.Errorf("seat %d is not as picked, or never fired: %+v", seat, f)
		}
	}

	screen.press("Watch the replay")
	screen.shows("#verdict", "Verified")
	screen.press("Pause")
	screen.do(chromedp.MouseClickXY(screen.middleOf(`document.querySelector("#scrub")`)))
	screen.press("Inspect")
	screen.shows("#inspector", "Fighters[3].Health")
	screen.fits("arena-theatre")
	// The theatre's keys work after a click.
	screen.hold("Home")
	screen.shows("#inspector", "at tick 0")
	screen.do(chromedp.EmulateViewport(360, 640))
	screen.shoot("arena-theatre-narrow")

	guest.press("Leave")
	guest.press("Play solo")
	guest.press("Start")
	guest.press("Menu")
	guest.press("Network figures")
	guest.shows("#stats", "Round trip")
	guest.fits("arena-solo-menu")

	// A script stands in for a gamepad with no standard layout. Its tenth button is Start, and its first axis moves.
	guest.eval(`window.push = (axis, held) => navigator.getGamepads = () => [{
		index: 0, id: "Stand-in", mapping: "", axes: [axis], buttons: Array.from({length: 10}, (_, i) => ({value: +(i == held)})),
	}], ""`)
	guest.until(`push(0, 9) && !document.querySelector("#menu")`)
	guest.press("Menu")
	guest.shows("#menu", "Leave")
	guest.eval(`document.querySelector("#end").focus()`)
	guest.until(`push(1) && document.activeElement.id == "leave"`)
	guest.until(`push(0, 0) && document.querySelector("#title")`)
}

// touch puts fingers on the page, or adds to those that are there.
func (p tab) touch(fingers ...*input.TouchPoint) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchStart, TouchPoints: fingers})
	must(p.t, err)
}
