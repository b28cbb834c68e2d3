package e2e

import (
	"math"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/deviceorientation"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// Scripts that make a phone's browser another one.
const (
	// askingSafari has iOS's prompt, which needs a tap and answers as window.answer says.
	askingSafari = `delete Navigator.prototype.vibrate; window.answer = "granted";
		DeviceOrientationEvent.requestPermission = async () => {
			if (!navigator.userActivation.isActive) throw new DOMException("no tap", "NotAllowedError");
			return answer;
		};`
	// fidgeting keeps a phone from counting as put down, however slow the machine is.
	fidgeting      = `setInterval(() => document.documentElement.dispatchEvent(new Event("input")), 5000);`
	notedVibration = `window.shakes = []; Navigator.prototype.vibrate = (millis) => shakes.push(millis) > 0;`
)

// grip is how a guest holds a phone: the screen's angle, and whether it has a motion sensor.
type grip struct {
	angle  int64
	sensor bool
}

var (
	tiltLeftSide, tiltRightSide, tiltUpright = grip{90, true}, grip{270, true}, grip{0, true}
	touchSideways, touchUpright              = grip{90, false}, grip{0, false}
)

// guest is a phone and the thumbs on it.
type guest struct {
	*page
	grip
	// slant is how far from level, in degrees, the guest holds the phone for straight ahead.
	slant    float64
	touching bool
}

func scan(t *testing.T, name, link string, held grip, scripts ...string) *guest {
	t.Helper()
	g := &guest{page: open(t, name, link, device{width: 360, height: 640, phone: true, scripts: append(scripts, fidgeting)})}
	g.hold(held, 360, 640)
	return g
}

// hold turns a phone of the given upright size.
func (g *guest) hold(held grip, width, height int64) {
	g.t.Helper()
	kind := map[int64]emulation.ScreenOrientationType{0: "portraitPrimary", 90: "landscapePrimary", 270: "landscapeSecondary"}[held.angle]
	if g.grip = held; held.angle != 0 {
		width, height = height, width
	}
	g.do(chromedp.EmulateViewport(width, height, chromedp.EmulateMobile, chromedp.EmulateTouch, chromedp.EmulateOrientation(kind, held.angle)))
	if g.sensor {
		g.turn(0)
	}
}

// turn rolls the phone clockwise by so many degrees, leaning back a little as people hold it.
func (g *guest) turn(degrees float64) {
	g.t.Helper()
	const radian, lean = math.Pi / 180, 0.8
	rise, screen := -math.Sin((degrees+g.slant)*radian), float64(g.angle)*radian
	along := lean * math.Sqrt(1-rise*rise)
	upX, upY := rise*math.Cos(screen)+along*math.Sin(screen), along*math.Cos(screen)-rise*math.Sin(screen)
	beta := math.Asin(upY)
	call(g.page, deviceorientation.SetDeviceOrientationOverride,
		deviceorientation.SetDeviceOrientationOverrideParams{Beta: beta / radian, Gamma: -math.Asin(upX/math.Cos(beta)) / radian})
}

func (g *guest) takeTheWheel() {
	g.t.Helper()
	g.on("hello")
	g.click("#ready")
	g.on("lobby")
	if g.sensor {
		g.until(`document.body.matches(".tilting")`)
	}
}

// control steers from -1 to 1, by tilt or by thumb, and holds down the given controls and no others.
func (g *guest) control(steer float64, held ...string) {
	g.t.Helper()
	if g.touching {
		g.liftFingers()
	}
	var fingers []*input.TouchPoint
	touch := func(selector string, across float64) {
		at := g.locate(selector, across)
		fingers = append(fingers, &input.TouchPoint{X: at.X, Y: at.Y - 5, ID: new(float64(len(fingers) + 1))})
	}
	if g.sensor {
		g.turn(30 * steer)
	} else if steer != 0 {
		touch("#steer", 0.5+0.37*steer)
	}
	for _, selector := range held {
		touch(selector, 0.5)
	}
	if g.touching = len(fingers) > 0; g.touching {
		call(g.page, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchStart, TouchPoints: fingers})
	}
}

func (g *guest) learn() {
	g.t.Helper()
	g.on("drive")
	g.control(-1)
	g.until(`document.querySelector("#try-left[data-done]")`)
	g.control(1)
	g.shows("#lesson", "pedals")
	g.control(0, "#brake", "#throttle")
	g.control(0)
}

// fromMenu presses a button in the settings, during a race.
func (g *guest) fromMenu(button string) {
	g.t.Helper()
	g.control(0)
	g.click("#dash .open-settings")
	g.click(button)
}

// sofa is a screen and its guests, in the order of their views.
type sofa struct {
	*page
	guests []*guest
}

// padLink is what the screen's QR code says.
func (p *page) padLink() string {
	p.t.Helper()
	p.until(`document.querySelector("#room-qr").naturalWidth > 0`)
	return strings.TrimPrefix(eval[string](p, `document.querySelector("#room-qr").alt`), "QR code of ")
}

// answers checks that a guest's steering and brake reach their own kart on the screen. It tries
// them apart, so that the kart keeps facing the same way.
func (s sofa) answers(view int) {
	s.t.Helper()
	g := s.guests[view]
	g.control(1)
	s.until(`(k => !k.bot && k.steer > 120)(retick().racers[%d])`, view)
	g.control(0, "#brake")
	s.until(`(k => !k.bot && k.brake == 255 && k.steer == 0)(retick().racers[%d])`, view)
	g.control(0)
}
