package e2e

import (
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// These scripts are stand-ins. Each makes Chromium behave as WebKit's source and public reports say that a device
// does. No test has met the device itself.
const (
	// standInWheel has no standard mapping. Its throttle is the third axis, which reads zero until it first moves.
	standInWheel = `navigator.getGamepads = () => [window.wheel ?? null];
		window.turn = (steer, pedal, ...held) => window.wheel = {
			index: 0, id: "Stand-in wheel", mapping: "", axes: [steer, 0, pedal],
			buttons: Array.from({length: 12}, (_, i) => ({pressed: held.includes(i), value: +held.includes(i)})),
		};`
	standInWakeLock = `window.locks = []; WakeLock.prototype.request = async () => {
		const lock = {released: false, release: async () => { lock.released = true }};
		return locks.push(lock), lock;
	};`
	// standInIPad says that its screen is turned while it is upright.
	standInIPad = `window.orientation = 0; Object.defineProperty(ScreenOrientation.prototype, "angle", {get: () => 90});`
	// standInIPhoneSound has a ringer switch, and leaves its sound interrupted after lockPhone.
	standInIPhoneSound = `navigator.audioSession = {type: "auto"}; window.sounds = [];
		window.AudioContext = class extends AudioContext {
			constructor(options) { super(options); sounds.push(this) }
			get state() { return this.locked && super.state == "suspended" ? "interrupted" : super.state }
			resume() { this.locked = false; return super.resume() }
		};
		window.lockPhone = () => sounds.forEach(sound => { sound.locked = true; sound.suspend() });`
)

// hold keeps the stand-in wheel as it is until the page has read it.
func (p *page) hold(steer, pedal float64, buttons string) {
	p.t.Helper()
	p.until("retick().frames > %d", 1+eval[int](p, "turn(%v, %v, ...[%s]), retick().frames", steer, pedal, buttons))
}

func TestAStandInWheelIsSetUpJoinsAndRaces(t *testing.T) {
	onTour(t)
	p := open(t, "the screen", serve(t), device{scripts: []string{standInWheel, standInWakeLock, liveMenus}})
	p.until("turn(0, 0) && retick().gamepads == 1 && locks.length == 0")
	p.shows("#toast", "under Controls")
	eval[chromedp.Void](p, `document.querySelector("#show-settings").focus()`)
	p.until(`turn(-0.3, 0) && document.activeElement.id == "show-controls"`)
	p.until(`turn(0, 0, 0) && document.querySelector("#controls").open`)
	p.hold(0, 0, "")
	p.click(`[aria-label^="Throttle, Gamepad 1"]`)
	p.shows("#control-question", "Throttle")
	for _, pedal := range []float64{0, 1, -1} {
		p.hold(0, pedal, "")
	}
	p.until(`turn(0, 1) && document.querySelector('[aria-label="Throttle, Gamepad 1: Pedal 3"]')`)
	p.click("#control-sheet button")
	p.click(`[aria-label^="Gear up, WASD"]`)
	p.shows("#control-question", "press a key")
	p.press("KeyG")
	p.until(`document.querySelector('[aria-label="Gear up, WASD: G"]')`)

	p.do(chromedp.Reload())
	p.untilLoaded()
	p.createRoom("#create-screen")
	p.until("locks.length == 1")
	p.click("#add-keyboard")
	p.shows("#members", "WASD")
	p.until(`turn(0, 0, 0) && document.querySelector("#members").textContent.includes("Gamepad 1")`)
	p.hold(0, 0, "")
	p.click(`#pick-class [value="circuit"]`)
	p.until(`document.querySelector("#picks").dataset.class == "circuit"`)
	p.click("#picks summary")
	p.click(`#picks [name="manual-gears"]`)
	p.shows("#picks summary", "Manual gears")
	p.click("#start-race")
	p.shows("#tips", "Pedal 3")
	p.until("retick().racing && !retick().racers[1].bot && retick().racers[1].throttle == 0")
	p.press("KeyG")
	p.until("turn(1, -1) && (([keys, wheel]) => keys.gear == 2 && wheel.throttle == 255 && wheel.steer == 127)(retick().racers)")
	p.press("KeyP")
	p.shows("#pause", "The race goes on")
	p.press("KeyP")
	p.until(`!document.querySelector("#pause").open`)
	p.press("Escape")
	p.click("#pause-race")
	p.until("retick().paused")
	p.press("KeyP")
	p.until("!retick().paused")
	p.press("Escape")
	p.click("#quit")
	p.until(`retick().page == "title" && locks.every(lock => lock.released)`)
}

func TestAStandInIPadSteersOnItsOwnAxisAndAThumbSlidesToTheBrake(t *testing.T) {
	onTour(t)
	screen := open(t, "the screen", serve(t), device{})
	screen.createRoom("#create-screen")
	g := scan(t, "the iPad", screen.padLink(), tiltUpright, standInIPad)
	g.takeTheWheel()
	const showing = `Number(document.body.style.getPropertyValue("--%s"))`
	g.turn(14)
	g.until(`Math.abs(`+showing+` - 0.48) < 0.03`, "steer")

	g.click("#start-lesson")
	g.control(0, "#throttle")
	g.until(showing+" == 1", "throttle")
	brake := g.locate("#brake", 0.5)
	call(g.page, input.DispatchTouchEvent, input.DispatchTouchEventParams{
		Type: input.DispatchTouchEventTypeTouchMove, TouchPoints: []*input.TouchPoint{{X: brake.X, Y: brake.Y - 5, ID: new(1.0)}},
	})
	g.until(showing+" == 0 && "+showing+" == 1", "throttle", "brake")
}

func TestAStandInIPhoneOnPlainHTTPStaysAwakeAndGetsItsSoundBack(t *testing.T) {
	onTour(t)
	home := serve(t)
	g := scan(t, "the iPhone", "http://sofa.internal"+portOf(home)+"/pad", touchUpright, audible, standInIPhoneSound)
	all := func(state string) { g.until("sounds.length > 0 && sounds.every(sound => sound.state == %q)", state) }
	g.click(".door .logo")
	all("running")
	// This is what WebKit asks of a video before it keeps the screen on.
	g.until(`(v => !v.paused && !v.muted && v.srcObject.getAudioTracks().length == 1 && v.videoWidth > 0)(document.querySelector("#awake"))`)
	g.until(`navigator.audioSession.type == "playback"`)
	eval[chromedp.Void](g.page, "lockPhone()")
	all("interrupted")
	eval[bool](g.page, `document.dispatchEvent(new Event("visibilitychange"))`)
	all("running")
	eval[chromedp.Void](g.page, "lockPhone()")
	all("interrupted")
	g.click(".door .logo")
	all("running")
}
