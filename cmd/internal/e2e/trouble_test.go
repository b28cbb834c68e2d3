package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/transport/native"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room/message"
)

// fakeGamepad is plugged in while window.pad is set.
const fakeGamepad = `navigator.getGamepads = () => [window.pad ?? null];
window.plug = (axis, ...held) => window.pad = {
	index: 0, id: "Test pad", mapping: "standard", connected: true, axes: [axis, 0, 0, 0],
	buttons: Array.from({length: 17}, (_, i) => ({pressed: held.includes(i), value: +held.includes(i)})),
};`

// The standard gamepad's buttons.
const buttonA, rightTrigger, padDown, padRight = 0, 7, 13, 15

func fixture(t *testing.T) (path string, data []byte) {
	t.Helper()
	path = filepath.Join(moduleRoot, "fixtures", "r1-bots-harbour-tyres.rtk")
	data, err := os.ReadFile(path)
	must(t, err)
	return path, data
}

func TestBadInputGetsAPlainMessage(t *testing.T) {
	onTour(t)
	s := serveAlone(t)
	blind := open(t, "a browser without WebGL", s.url, device{scripts: []string{noWebGL}})
	blind.shows("#loading-text", "no WebGL 2")
	blind.close()

	p := open(t, "the page", s.url+"/?track=moon", device{scripts: []string{blockedStorage}})
	p.refuses(`no track "moon"`)
	p.write("#join-code", "BCD")
	p.refuses("four letters")
	p.write("#join-code", "BCDF")
	p.refuses("No such room")

	path, whole := fixture(t)
	flipped := append([]byte(nil), whole...)
	flipped[len(flipped)/2] ^= 4
	for name, bad := range map[string]struct {
		data    []byte
		shownIn string
	}{
		"flipped.rtk":  {flipped, "#problem-text"},
		"<i>notes.rtk": {[]byte("no replay"), "#problem-text"},
		"cut.rtk":      {whole[:len(whole)-3], "#verdict"},
	} {
		folder := t.TempDir()
		must(t, os.WriteFile(filepath.Join(folder, name), bad.data, 0o600))
		out, err := run(retickPath(), "replay", "verify", filepath.Join(folder, name))
		if err == nil {
			t.Fatalf("%s verifies", name)
		}
		printed := out + err.Error()
		said, _, _ := strings.Cut(printed[strings.LastIndex(printed, name+": "):], "\n")
		p.dropFile(filepath.Join(folder, name))
		p.shows(bad.shownIn, said)
		p.click(map[string]string{"#problem-text": "#problem-close", "#verdict": "#leave-theatre"}[bad.shownIn])
	}
	p.pickFile(path)
	p.shows("#verdict", "Verified")
	p.until(`["overtake", "hit", "stop"].every(kind => document.querySelector("#marks ." + kind))`)
	p.click("#leave-theatre")

	code := fillRoom(t, s.url)
	p.write("#join-code", code)
	p.shows("#problem", "The room is full")
	p.click("#problem-action")
	p.shows("#room-watchers", "1 watching")
}

// keepUp updates clients that are not browsers until the test ends.
func keepUp(t *testing.T, update func(elapsed time.Duration)) {
	stopped := make(chan struct{})
	t.Cleanup(func() { <-stopped })
	go func() {
		defer close(stopped)
		for last := time.Now(); t.Context().Err() == nil; time.Sleep(pollInterval) {
			now := time.Now()
			update(now.Sub(last))
			last = now
		}
	}()
}

// addCompanion seats a client that is never away in the page's room. A race ends once all its players have been away for
// twenty seconds, which a reload can take on a busy machine. The companion may come to lead meanwhile, until it leaves.
func (p *page) addCompanion(home string) (leave func()) {
	p.t.Helper()
	client := play.Join(play.Config{
		Rules: sim.Game.Rules, Dial: native.Dialer(home, native.Options{}), Code: eval[string](p, "retick().code"),
		Players: []message.Entrant{{Name: "Companion"}},
	})
	var leaving atomic.Bool
	keepUp(p.t, func(elapsed time.Duration) {
		if leaving.Swap(false) {
			client.Leave()
		}
		client.Update(elapsed)
	})
	p.shows("#members", "Companion")
	return func() { leaving.Store(true) }
}

// fillRoom returns the code of a room in which two clients have taken every seat.
func fillRoom(t *testing.T, home string) string {
	dial := native.Dialer(home, native.Options{})
	half := make([]message.Entrant, sim.MaxSeats/2)
	clients := []*play.Client{play.Join(play.Config{Rules: sim.Game.Rules, Dial: dial, Players: half})}
	full := make(chan string, 1)
	keepUp(t, func(elapsed time.Duration) {
		for _, client := range clients {
			client.Update(elapsed)
		}
		room := clients[0].View()
		if room.Code != "" && len(clients) == 1 {
			clients = append(clients, play.Join(play.Config{Rules: sim.Game.Rules, Dial: dial, Code: room.Code, Players: half}))
		}
		if len(room.Players) == sim.MaxSeats && len(full) == 0 {
			full <- room.Code
		}
	})
	select {
	case code := <-full:
		return code
	case <-time.After(patience):
		t.Fatal("the room never filled")
		return ""
	}
}

// loseContext takes WebGL from the page, and waits until it has loaded again.
func (p *page) loseContext() {
	p.t.Helper()
	// The event is held back, as by a slow reload, so that the page has frames to get through without a context.
	eval[chromedp.Void](p, `addEventListener("webglcontextlost", lost => {
		lost.stopPropagation()
		setTimeout(canvas => canvas.dispatchEvent(new Event(lost.type)), 1000, lost.target)
	}, {capture: true, once: true})`)
	eval[chromedp.Void](p, `window.old = true, document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext()`)
	p.until("!window.old && retick()")
}

func TestAScreenOfSeveralDrivers(t *testing.T) {
	onTour(t)
	home := serve(t)
	p := open(t, "the screen", home, device{drawn: true, scripts: []string{fakeGamepad}})
	p.createRoom("#create-screen")
	p.until(`(qr => qr.src.includes("/qr/pad/") && qr.naturalWidth > 0)(document.querySelector("#room-qr"))`)
	for _, name := range []string{"WASD", "Arrows", "UHJK"} {
		p.click("#add-keyboard")
		p.shows("#members", name)
	}
	p.click(`[aria-label="Remove WASD"]`)
	p.until("plug(0) && retick().gamepads == 1")
	p.until("plug(0, %d)", buttonA)
	p.shows("#members", "Gamepad 1")
	p.until("plug(0)")

	// The gamepad's driver picks a car of their own, with the D-pad.
	p.click(`#pick-class [value="circuit"]`)
	p.shows("#owner-pick", "Driver")
	p.choose(`#picks [name="owner"]`, "Gamepad 1")
	eval[chromedp.Void](p, `document.querySelector("#picks [name=owner]").focus()`)
	p.until(`plug(0, %d) && document.activeElement.name == "vehicle"`, padDown)
	p.until(`plug(0, %d) && [...document.querySelectorAll("#members .tags")].slice(0, 3).map(tags => +tags.textContent.includes("truck")) == "0,0,1"`, padRight)
	p.until("plug(0)")
	p.click(`#pick-class [value="kart"]`)
	p.shows("#tracks", "Sunday Oval")
	p.choose(`[name="laps"]`, "20")
	p.addCompanion(home)
	p.click("#start-race")
	p.until("retick().racing && retick().racers.length == 3")
	inputs := func(want string) {
		t.Helper()
		p.until(`retick().racers.every(r => !r.bot) && retick().racers.map(r => r.steer + "/" + r.throttle).join(" ") == %q`, want)
	}

	p.key("ArrowUp", true)
	p.key("KeyH", true)
	p.until("plug(1, %d)", rightTrigger)
	inputs("0/255 -127/0 127/255")
	p.until("plug(NaN, %d)", rightTrigger)
	inputs("0/255 -127/0 0/255")
	p.until(`dispatchEvent(new Event("blur")) && delete window.pad`)
	inputs("0/0 0/0 0/0")

	p.press("Escape")
	p.shows("#pause .phone-invite", "Phones join")
	p.click("#pause-settings")
	p.choose(`#mirrors [name="UHJK"]`, "1")
	p.choose(`#mirrors [name="Gamepad 1"]`, "2")
	p.until(`retick().mirrors == "[0 1 2 0]"`)
	p.click("#settings .dialog-head button")
	p.click("#resume")

	p.press("KeyN")
	p.shows("#stats", "Add latency")
	p.choose("#added-latency", "200")
	p.until("retick().roundTripMillis > 150")
	p.shows("#stats", "webtransport")

	// A lost WebGL context reloads the page, and the screen gets its drivers back.
	p.loseContext()
	p.until("retick().racers.length == 3")
	p.key("KeyU", true)
	inputs("0/0 0/255 0/0")
}
