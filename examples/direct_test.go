package examples

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	pion "github.com/pion/webrtc/v4"

	"github.com/retick/retick/client/online"
	"github.com/retick/retick/examples/pong/rules"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/direct/webrtc"
)

// loopbackOnly keeps a page's lines on loopback, counts them, and keeps the last file that it offers.
const loopbackOnly = fewFrames + `
window.lines = 0;
window.RTCPeerConnection = class extends RTCPeerConnection {
	constructor(config) {
		super(config);
		window.lines++;
		this.addEventListener("icecandidate", (e) => e.candidate?.address == "127.0.0.1" || e.stopImmediatePropagation());
	}
};
const createObjectURL = URL.createObjectURL;
URL.createObjectURL = (blob) => {
	if (!blob.type.includes("javascript")) blob.bytes().then((bytes) => window.offered = bytes.toBase64());
	return createObjectURL(blob);
};`

// noTimersWhileHidden holds a hidden page's timers back for good, where a browser only slows them.
const noTimersWhileHidden = `{
	const [once, again, held] = [setTimeout, setInterval, []];
	window.setTimeout = (run, delay, ...args) => once(() => document.hidden ? held.push(() => run(...args)) : run(...args), delay);
	window.setInterval = (run, delay, ...args) => again(() => document.hidden || run(...args), delay);
	addEventListener("visibilitychange", () => document.hidden || held.splice(0).forEach(run => once(run)));
}`

// A page plays a desktop program. With -idle two pages play as well, and the host reloads in mid-match.
func TestDirectPongOutlivesItsServer(t *testing.T) {
	onTour(t)
	t.Parallel()
	scratch := t.TempDir()
	r := reader{t: t, dir: ".", cache: scratch}
	r.enter("go build -o '" + scratch + "/server' ./pong")
	browser := startBrowser(t, chromedp.Flag("allow-loopback-in-peer-connection", true))
	// host starts a server, and makes a direct room on it in a page.
	host := func(t *testing.T) (page tab, link string, kill func()) {
		server := r.shell("exec '" + scratch + "/server' serve --listen 127.0.0.1:0 --data '" + t.TempDir() + "'")
		server.Stderr = t.Output()
		out, err := server.StdoutPipe()
		must(t, err)
		must(t, server.Start())
		kill = sync.OnceFunc(func() {
			must(t, server.Process.Kill())
			_ = server.Wait()
		})
		t.Cleanup(kill)
		greeting, err := bufio.NewReader(out).ReadString('\n')
		must(t, err)
		page = openTab(t, browser, strings.TrimSpace(strings.TrimPrefix(greeting, "Serving ")), loopbackOnly+noTimersWhileHidden)
		page.shows("#title", "Create a direct room")
		page.shoot("direct-title")
		page.press("Create a direct room")
		page.shows("#path", "This device hosts.")
		page.shoot("direct-room")
		return page, page.eval(`document.querySelector("#room-link").value`), kill
	}
	if *idle {
		t.Run("in two pages", func(t *testing.T) {
			left, link, kill := host(t)
			playDirectly(t, left, openTab(t, browser, link, loopbackOnly), kill)
		})
	}
	t.Run("in a page and a desktop program", func(t *testing.T) {
		page, link, kill := host(t)
		playDirectlyFromADesktop(t, page, link, kill)
	})
}

func playDirectly(t *testing.T, left, right tab, kill func()) {
	right.shows("#problem", "IP address")
	right.shoot("direct-question")
	if lines := left.eval("lines") + right.eval("lines"); lines != "00" {
		t.Errorf("before the guest agreed, the two had %s lines", lines)
	}
	right.press("Connect directly")
	right.until(playing)
	right.press("Menu")
	right.shows("#path", "Connected directly to the host.")
	right.shoot("direct-menu")
	left.do(chromedp.Reload())
	right.shows("#path", "This device hosts: 1 connected directly.")
	left.shows("#banner", "has taken over as host")
	left.shoot("direct-takeover")
	right.press("Back to the match")
	if right.eval(`Boolean(document.querySelector("#match"))`) != "true" {
		t.Fatal("the match ended before the server did")
	}
	kill()
	right.hold("ArrowDown")
	left.hold("ArrowUp")
	expectOneReplay(t, left.replayFile(), right.replayFile())
	right.shows("#path", "directly")
	right.shows("#path", "The server cannot be reached.")
	right.shoot("direct-results")
}

func playDirectlyFromADesktop(t *testing.T, page tab, link string, kill func()) {
	var settings pion.SettingEngine
	settings.SetIncludeLoopbackCandidate(true)
	settings.SetIPFilter(func(ip net.IP) bool { return ip.IsLoopback() })
	settings.SetNetworkTypes([]pion.NetworkType{pion.NetworkTypeUDP4})
	join := func(config direct.Config) direct.Room { return direct.Join(config, webrtc.Pion(settings)) }
	desktop := online.Open(rules.Game.Rules, online.Options{Link: link, Direct: join, Show: func(online.Status) {}})
	defer desktop.Close()
	var input rules.Input
	until := func(what string, holds func() bool) {
		t.Helper()
		for began := time.Now(); !holds(); time.Sleep(10 * time.Millisecond) {
			if desktop.Update(rules.Game.Pack(input)); time.Since(began) > patience {
				t.Fatalf("waiting for %s, the desktop says %+v", what, desktop.Status())
			}
		}
	}
	sealed := func() int { return int(desktop.Room().Session().Sealed().Tick()) }
	until("the question", func() bool { return desktop.Status().Start == "Connect directly" })
	desktop.Start()
	until("direct play", func() bool {
		return desktop.Match() != nil && sealed() > 0 && desktop.Room().Transport() == transport.Direct
	})
	kill()

	// With neither frames nor timers, only the page's worker can keep the match going.
	page.setWindow("minimized")
	page.until("document.hidden")
	from := sealed()
	until("three seconds of a hidden host", func() bool { return sealed()-from >= 180 })
	if status := desktop.Direct().Status(); status.Path != transport.Direct {
		t.Errorf("the guest's line is no longer direct: %v", status)
	}
	page.setWindow("normal")

	input.Down = true
	until("the result", func() bool { return desktop.Room().View().Result() != nil })
	own, err := desktop.LastReplay()
	must(t, err)
	expectOneReplay(t, page.replayFile(), own.File)
	page.shows("#path", "This device hosts: 1 connected directly.")
}

func expectOneReplay(t *testing.T, a, b []byte) {
	t.Helper()
	summary, err := replay.Verify(rules.Game.Rules, a, replay.Limits{})
	must(t, err)
	if !bytes.Equal(a, b) || !summary.Match.Over() {
		t.Errorf("the replays have %d and %d bytes, and the first ends at tick %d", len(a), len(b), summary.Ticks)
	}
}

// replayFile waits for the results, and downloads their replay.
func (p tab) replayFile() []byte {
	p.t.Helper()
	p.shows("#results", "Download")
	p.press("Download")
	p.until("window.offered")
	file, err := base64.StdEncoding.DecodeString(p.eval("offered"))
	must(p.t, err)
	return file
}

func (p tab) setWindow(state cdpbrowser.WindowState) {
	p.t.Helper()
	window, err := chromedp.Call(p.ctx, cdpbrowser.GetWindowForTarget, cdpbrowser.GetWindowForTargetParams{})
	must(p.t, err)
	_, err = chromedp.Call(p.ctx, cdpbrowser.SetWindowBounds, cdpbrowser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: &cdpbrowser.Bounds{WindowState: state}})
	must(p.t, err)
}
