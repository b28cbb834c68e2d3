package examples

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/retick/retick/core"
	"github.com/retick/retick/examples/pong/rules"
	tug "github.com/retick/retick/examples/tug/rules"
	"github.com/retick/retick/gate/chromium"
	"github.com/retick/retick/replay"
)

var shots = flag.String("shots", "", "a `folder` for screenshots")

// fewFrames spares the processor, which draws every frame here.
const fewFrames = `window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 150);`

// drawn gives a page back the real WebGL, which with -shots every page keeps.
const drawn = `HTMLCanvasElement.prototype.getContext = realContext;`

// onTour skips a test unless there is -tour, or -run asks for it.
func onTour(t *testing.T) {
	t.Helper()
	if !*tour && flag.Lookup("test.run").Value.String() == "" {
		t.Skip("it needs -tour")
	}
}

const playing = `document.querySelector("#match") && !document.querySelector("#banner")`

// playInBrowser plays a whole match of Pong in two pages. With -tour they play again, and a third plays solo.
func playInBrowser(t *testing.T, home string) {
	browser := startBrowser(t)
	left := openTab(t, browser, home, fewFrames+drawn)
	left.press("Create a room")
	left.shows("#room", "1 of 2")
	left.shoot("pong-room")
	right := openTab(t, browser, left.eval(`document.querySelector("#room-link").value`), fewFrames)
	left.until(playing)
	right.until(playing)
	right.hold("ArrowDown")
	if *idle {
		left.do(chromedp.Reload())
		left.until(playing)
	}
	left.hold("ArrowUp")
	right.shoot("pong-match")

	left.shows("#results", "Play again")
	right.shows("#results", "The match is over.")
	left.shoot("pong-results")
	replayLink := right.eval(`document.querySelector("#replay-link").value`)
	// The paddles would not tell: the bot moves that of a page which a busy machine has stalled.
	var up, down bool
	recorded := download(t, replayLink)
	for frames, tick := recorded.Frames(), core.Tick(0); tick < recorded.Ticks; tick++ {
		frame, err := frames.At(tick)
		must(t, err)
		up, down = up || rules.Game.Unpack(frame.Inputs).Up, down || rules.Game.Unpack(frame.Inputs[len(frame.Inputs)/2:]).Down
	}
	if !up || !down {
		t.Errorf("the replay has the left player's key: %v, and the right one's: %v", up, down)
	}
	right.press("Watch the replay")
	right.shows("#verdict", "Verified")
	if !*tour {
		return
	}
	left.press("Play again")
	right.until(playing)

	solo := openTab(t, browser, home, fewFrames)
	solo.press("Play solo")
	solo.until(playing)
	solo.do(chromedp.Reload())
	solo.press("Resume")
	solo.press("Watch the replay")
	solo.shows("#verdict", "Verified")
	solo.shoot("pong-theatre")
	openTab(t, browser, home+"/r/AEIO", fewFrames).shows("#problem", "That link does not work")
	openTab(t, browser, home, `HTMLCanvasElement.prototype.getContext = () => null;`).shows("#loading-text", "no WebGL")
}

// Tug has no pages but the status bar, which is all that online.Open gives.
func TestTugInTwoPages(t *testing.T) {
	onTour(t)
	t.Parallel()
	browser, home := startBrowser(t), serve(t, "./tug")
	left := openTab(t, browser, home, fewFrames)
	left.shows("#status-text", "1 of 2 players")
	left.press("Start now")
	left.until(`document.querySelector("#status").hidden`)
	right := openTab(t, browser, left.eval("location.href"), fewFrames)
	right.until(`document.querySelector("#loading").hidden && document.querySelector("#status").hidden`)
	for began := time.Now(); left.eval(`document.querySelector("#status").hidden`) == "true" && time.Since(began) < patience; {
		right.hold("Space")
		time.Sleep(200 * time.Millisecond)
		right.release("Space")
		time.Sleep(200 * time.Millisecond)
	}
	left.shows("#status-start", "Play again")
	if rope := tug.Game.State(lastState(t, tug.Game.Rules, left.eval(`document.querySelector("#status-replay").href`))).Rope; rope != 10 {
		t.Errorf("the rope ends at %d", rope)
	}
}

// serve builds and runs an example's server until the test ends, and returns its address.
func serve(t *testing.T, folder string) (home string) {
	scratch := t.TempDir()
	r := reader{t: t, dir: ".", cache: scratch}
	r.enter("go build -o '" + scratch + "/server' " + folder)
	return r.startServer("'" + scratch + "/server' serve --data '" + scratch + "/data'")
}

// download returns the replay at a link.
func download(t *testing.T, link string) *replay.Replay {
	response, err := http.Get(strings.Replace(link, "/w/", "/replays/", 1) + ".rtk")
	must(t, err)
	defer response.Body.Close()
	file, err := io.ReadAll(response.Body)
	must(t, err)
	parsed, err := replay.Parse(file)
	must(t, err)
	return parsed
}

// lastState reruns the replay at a link.
func lastState(t *testing.T, game *core.Rules, link string) *core.Match {
	parsed := download(t, link)
	player, err := replay.NewPlayer(game, parsed)
	must(t, err)
	must(t, player.Seek(parsed.Ticks))
	return player.Match()
}

func startBrowser(t *testing.T, more ...chromedp.ExecAllocatorOption) context.Context {
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(chromium.Need(t)), chromedp.StartTimeout(patience),
		// Only the busiest code of so short-lived a page repays the optimising compiler.
		chromedp.Flag("js-flags", "--wasm-tiering-budget=500000000 --wasm-lazy-validation"),
	}
	for _, arg := range chromium.Flags(t.TempDir()) {
		if name, value, valued := strings.Cut(strings.TrimPrefix(arg, "--"), "="); name == "disable-features" {
			// A direct room needs a page's address in the clear, to keep to loopback.
			options = append(options, chromedp.Flag(name, value+",WebRtcHideLocalIpsWithMdns"))
		} else if valued {
			options = append(options, chromedp.Flag(name, value))
		} else {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	allocator, release := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), append(options, more...)...)
	ctx, _ := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		_ = chromedp.Cancel(ctx)
		release()
	})
	must(t, chromedp.Do(ctx))
	return ctx
}

type tab struct {
	t   *testing.T
	ctx context.Context
}

// openTab runs script before the page's own. An error in the page, or a breach of its security policy, fails the next wait.
func openTab(t *testing.T, browser context.Context, address, script string) tab {
	ctx, cancel := chromedp.NewContext(browser, chromedp.WithNewBrowserContext())
	t.Cleanup(cancel)
	must(t, chromedp.Do(ctx))
	before := `const realContext = HTMLCanvasElement.prototype.getContext; navigator.getGamepads = () => [];`
	if *shots == "" {
		before += chromium.BlankWebGL
	}
	_, err := chromedp.Call(ctx, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{
		Source: before + script + `for (const kind of ["error", "securitypolicyviolation"]) addEventListener(kind, (e) => window.trouble = e.message ?? e.violatedDirective);`,
	})
	must(t, err)
	p := tab{t, ctx}
	p.do(chromedp.EmulateViewport(640, 360), chromedp.Navigate(address))
	return p
}

func (p tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	must(p.t, chromedp.Do(p.ctx, actions...))
}

func (p tab) eval(expression string) string {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("String(("+expression+"))"))
	must(p.t, err)
	return value
}

func (p tab) until(condition string) {
	p.t.Helper()
	for began := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		seen := p.eval("window.trouble ?? Boolean(" + condition + ")")
		if seen == "true" {
			return
		}
		if seen != "false" || time.Since(began) > patience {
			p.t.Fatalf("waiting for %s: %s, on a page that says %q", condition, seen, p.eval("document.body.innerText"))
		}
	}
}

func (p tab) shows(selector, text string) {
	p.t.Helper()
	p.until(fmt.Sprintf(`(e => e?.checkVisibility() && e.textContent.includes(%q))(document.querySelector(%q))`, text, selector))
}

func (p tab) hold(key string) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeRawKeyDown, Code: key, Key: key})
	must(p.t, err)
}

func (p tab) release(key string) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyUp, Code: key, Key: key})
	must(p.t, err)
}

// middleOf waits for an element, and returns where a pointer would hit it.
func (p tab) middleOf(element string) (x, y float64) {
	p.t.Helper()
	p.until(`(e => e && (e.scrollIntoView({block: "center"}), true))(` + element + `)`)
	_, err := fmt.Sscan(p.eval(`(box => (box.x + box.width / 2) + " " + (box.y + box.height / 2))((`+element+`).getBoundingClientRect())`), &x, &y)
	must(p.t, err)
	return x, y
}

// press clicks, with the mouse, the last button that has a label.
func (p tab) press(label string) {
	p.t.Helper()
	x, y := p.middleOf(fmt.Sprintf(`[...document.querySelectorAll("button:enabled")].findLast(b => b.checkVisibility() && b.textContent == %q)`, label))
	p.do(chromedp.MouseClickXY(x, y))
}

// fits checks the page's text in windows from a phone's to a television's, and then photographs it.
func (p tab) fits(name string) {
	p.t.Helper()
	var width, height int64
	_, err := fmt.Sscan(p.eval(`innerWidth + " " + innerHeight`), &width, &height)
	must(p.t, err)
	for _, size := range [][2]int64{{360, 640}, {667, 320}, {900, 520}, {1024, 768}, {1920, 1080}, {width, height}} {
		p.do(chromedp.EmulateViewport(size[0], size[1]))
		if faults := p.eval(chromium.TextFaults); faults != "" {
			p.t.Errorf("%s at %d×%d:\n%s", name, size[0], size[1], faults)
		}
	}
	p.shoot(name)
}

func (p tab) shoot(name string) {
	p.t.Helper()
	if *shots != "" {
		png, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
		must(p.t, err)
		must(p.t, os.WriteFile(filepath.Join(*shots, name+".png"), png, 0o644))
	}
}
