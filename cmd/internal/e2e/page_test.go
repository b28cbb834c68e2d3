package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/retick/retick/gate/chromium"
)

const (
	// patience bounds every wait. It is only ever used up by a test that fails.
	patience     = 100 * time.Second
	pollInterval = 50 * time.Millisecond
)

// Scripts that run before a page's own, to make it another kind of browser.
const (
	// slowDisplay gives two frames a second, as the weakest device might. It gives none while window.still is set, and
	// none behind the menus without liveMenus.
	slowDisplay = `window.requestAnimationFrame = (draw) => setTimeout(() => {
		const seen = window.liveMenus || !window.retick || ["race", "theatre"].includes(document.body.dataset.page);
		document.hidden || window.still || !seen ? requestAnimationFrame(draw) : draw(performance.now());
	}, 500);`
	// liveMenus is for a page whose menus need frames, in which gamepads are read.
	liveMenus = `window.liveMenus = true;`
	// bare spares the machine a synthesizer for each page, and the search for gamepads. audible gives the sound back.
	bare    = `window.SparedAudio = AudioContext; delete window.AudioContext; navigator.getGamepads = () => [];`
	audible = `window.AudioContext = SparedAudio;`
	// quickClock lets setPace change how fast the page's time passes.
	quickClock = `{
		const real = performance.now.bind(performance);
		let pace = 1, ahead = 0;
		performance.now = () => ahead + pace * real();
		window.setPace = (next) => { ahead += (pace - next) * real(), pace = next };
	}`
	noWebTransport = `delete window.WebTransport;`
	noWebGL        = `HTMLCanvasElement.prototype.getContext = () => null;`
	blockedStorage = `for (const area of ["localStorage", "sessionStorage"])
		Object.defineProperty(window, area, {get() { throw new DOMException("denied", "SecurityError") }});`
)

// device says what kind of browser a page is in. The zero value is a small desktop window.
type device struct {
	width, height int64
	phone         bool
	// drawn gives the page a real WebGL, and frames behind its menus. With -shots every page has that.
	drawn   bool
	scripts []string
}

// page is a tab with storage of its own. An error in its console fails the test.
type page struct {
	t     *testing.T
	ctx   context.Context
	name  string
	phone bool
	// close closes the tab before the test ends.
	close func()

	mu sync.Mutex
	// expected holds parts of console errors that the test is about to cause.
	expected []string
}

// open loads a URL in a new tab, and returns once the game is running or has said why it cannot.
func open(t *testing.T, name, url string, on device) *page {
	t.Helper()
	parent, err := startBrowser()
	must(t, err)
	ctx, cancel := chromedp.NewContext(parent, chromedp.WithNewBrowserContext())
	return attach(t, name, ctx, cancel, url, on)
}

// attach is open for a tab that has been made already.
func attach(t *testing.T, name string, ctx context.Context, cancel func(), url string, on device) *page {
	t.Helper()
	p := &page{t: t, ctx: ctx, name: name, phone: on.phone}
	must(t, chromedp.Do(ctx))
	var listening sync.WaitGroup
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range messages {
			if err == nil {
				p.hear(message)
			}
		}
	})
	p.close = func() {
		cancel()
		listening.Wait()
	}
	t.Cleanup(p.close)

	if on.width == 0 {
		on.width, on.height = 400, 300
	}
	p.resize(on)
	display := chromium.BlankWebGL
	if on.drawn || *shots != "" {
		display = liveMenus
	}
	source := strings.Join(append([]string{slowDisplay, display, bare}, on.scripts...), "\n")
	call(p, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: source})
	p.visit(url)
	return p
}

func (p *page) hear(message chromedp.ConsoleMessage) {
	p.mu.Lock()
	defer p.mu.Unlock()
	text := message.Text + " " + message.URL
	expected := slices.ContainsFunc(p.expected, func(part string) bool { return strings.Contains(text, part) })
	switch {
	case (message.Type == chromedp.ConsoleError || message.IsException() || strings.HasPrefix(text, "panic")) && !expected:
		p.t.Errorf("%s's console: %s", p.name, text)
	case message.Type == chromedp.ConsoleLog:
		p.t.Logf("%s's console: %s", p.name, message.Text)
	}
}

// expectErrors allows console errors that hold any of the given texts.
func (p *page) expectErrors(parts ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.expected = append(p.expected, parts...)
}

func (p *page) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		p.t.Fatalf("%s: %v", p.name, err)
	}
}

func call[P, R any](p *page, command cdp.Command[P, R], params P) (result R) {
	p.t.Helper()
	p.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) (err error) {
		result, err = chromedp.Call(ctx, command, params)
		return err
	}))
	return result
}

func try[T any](p *page, expression string) (T, error) {
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[T](expression))
}

// eval returns the value of a JavaScript expression.
func eval[T any](p *page, format string, args ...any) T {
	p.t.Helper()
	value, err := try[T](p, fmt.Sprintf(format, args...))
	if err != nil {
		p.t.Fatalf("%s: %v", p.name, err)
	}
	return value
}

// until waits for a JavaScript condition. One that throws, as while the page loads, does not hold yet.
func (p *page) until(format string, args ...any) {
	p.t.Helper()
	condition := fmt.Sprintf(format, args...)
	// Most waits are short, and a long one is not worth many looks.
	for start := time.Now(); ; time.Sleep(min(pollInterval/5+time.Since(start)/4, 3*pollInterval)) {
		holds, err := try[bool](p, "Boolean("+condition+")")
		if holds {
			return
		}
		if time.Since(start) > patience || p.t.Failed() && time.Since(start) > patience/10 {
			seen, _ := try[string](p, `JSON.stringify({...window.retick?.(), checksums: undefined}) + "\n" + document.body.innerText`)
			p.t.Fatalf("%s never saw %s (%v). It shows %s", p.name, condition, err, seen)
		}
	}
}

func (p *page) resize(on device) {
	p.t.Helper()
	var options []chromedp.EmulateViewportOption
	if on.phone {
		options = append(options, chromedp.EmulateMobile, chromedp.EmulateTouch)
	}
	p.do(chromedp.EmulateViewport(on.width, on.height, options...))
}

func (p *page) visit(url string) {
	p.t.Helper()
	p.do(chromedp.Navigate(url))
	p.untilLoaded()
}

func (p *page) untilLoaded() {
	p.t.Helper()
	p.until(`document.querySelector("#loading").matches("[hidden], .failed")`)
}

// on waits for one of the game's pages.
func (p *page) on(name string) {
	p.t.Helper()
	p.until(`document.body.dataset.page == %q`, name)
}

// shows waits until an element is on show with some text in it.
func (p *page) shows(selector, text string) {
	p.t.Helper()
	p.until(`(e => e.checkVisibility() && e.textContent.includes(%q))(document.querySelector(%q))`, text, selector)
}

func (p *page) text(selector string) string {
	p.t.Helper()
	return eval[string](p, `(e => e.value ?? e.textContent)(document.querySelector(%q))`, selector)
}

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// locate waits until an element is enabled and nothing covers it, and returns a point on it: so far across, and half way down.
func (p *page) locate(selector string, across float64) point {
	p.t.Helper()
	where := fmt.Sprintf(`(e => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect(), x = box.left + box.width * %v, y = box.top + box.height / 2;
		return !e.matches(":disabled") && e.contains(document.elementFromPoint(x, y)) && {x, y};
	})(document.querySelector(%q))`, across, selector)
	p.until("window.located = %s", where)
	return eval[point](p, "located")
}

func (p *page) click(selector string) {
	p.t.Helper()
	at := p.locate(selector, 0.5)
	if p.phone {
		p.do(chromedp.TapXY(at.X, at.Y))
	} else {
		p.do(chromedp.MouseClickXY(at.X, at.Y))
	}
}

func (p *page) doubleClick(selector string) {
	p.t.Helper()
	at := p.locate(selector, 0.5)
	p.do(chromedp.MouseClickXY(at.X, at.Y))
	time.Sleep(200 * time.Millisecond) // A slow double click gives the page time to change under the pointer.
	p.do(chromedp.MouseClickXY(at.X, at.Y, chromedp.ClickCount(2)))
}

func (p *page) reload() {
	p.t.Helper()
	p.do(chromedp.Reload())
	p.untilLoaded()
}

// write replaces the text of a field by typing, and presses Enter.
func (p *page) write(selector, text string) {
	p.t.Helper()
	p.click(selector)
	eval[chromedp.Void](p, `document.querySelector(%q).select()`, selector)
	call(p, input.InsertText, input.InsertTextParams{Text: text})
	p.do(chromedp.KeyEvent("\r"))
}

// choose sets a list or a slider, once it is enabled and a list offers the value.
func (p *page) choose(selector, value string) {
	p.t.Helper()
	p.until(`(e => !e.matches(":disabled") && (!e.options || [...e.options].some(option => option.value == %q)))(document.querySelector(%q))`, value, selector)
	eval[chromedp.Void](p, `(e => {
		e.value = %q;
		for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, {bubbles: true}));
	})(document.querySelector(%q))`, value, selector)
}

// pickFile opens a file as the file dialog does.
func (p *page) pickFile(path string) {
	p.t.Helper()
	p.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{absolute(p.t, path)}))
}

// dropFile drops a file on the page.
func (p *page) dropFile(path string) {
	p.t.Helper()
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: []string{absolute(p.t, path)}, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		call(p, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 20, Y: 20, Data: data})
	}
}

func absolute(t *testing.T, path string) string {
	path, err := filepath.Abs(path)
	must(t, err)
	return path
}

// download clicks a button, and returns the path of the replay that the browser saves.
func (p *page) download(selector string) string {
	p.t.Helper()
	folder := p.t.TempDir()
	_, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder, BrowserContextID: chromedp.FromContext(p.ctx).BrowserContextID,
	})
	must(p.t, err)
	p.click(selector)
	for start := time.Now(); time.Since(start) < patience; time.Sleep(pollInterval) {
		// The browser gives the file its name once it is whole.
		if saved, _ := filepath.Glob(filepath.Join(folder, "*.rt*[kpr]")); len(saved) > 0 {
			if info, err := os.Stat(saved[0]); err == nil && info.Size() > 0 {
				return saved[0]
			}
		}
	}
	p.t.Fatalf("%s downloaded nothing", p.name)
	return ""
}

// setHidden minimises or restores the tab's window.
func (p *page) setHidden(hidden bool) {
	p.t.Helper()
	window := call(p, browser.GetWindowForTarget, browser.GetWindowForTargetParams{})
	state := map[bool]browser.WindowState{true: browser.WindowStateMinimized, false: browser.WindowStateNormal}[hidden]
	call(p, browser.SetWindowBounds, browser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: &browser.Bounds{WindowState: state}})
	p.until("document.hidden == %v", hidden)
}

// refuses waits for the problem dialog with some text in it, and closes it.
func (p *page) refuses(text string) {
	p.t.Helper()
	p.shows("#problem", text)
	p.click("#problem-close")
}

// pickRing picks one lap of the short track.
func (p *page) pickRing() {
	p.t.Helper()
	p.pickFile(ringPath())
	p.shows("#tracks", "Test Ring")
	p.choose(`[name="laps"]`, "1")
}

// createRoom returns the link of a new room.
func (p *page) createRoom(button string) string {
	p.t.Helper()
	p.click(button)
	p.on("room")
	return p.text("#room-link")
}
