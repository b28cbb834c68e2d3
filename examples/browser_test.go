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

	"github.com/retick/retick/examples/pong/rules"
	"github.com/retick/retick/gate/chromium"
	"github.com/retick/retick/replay"
)

var shots = flag.String("shots", "", "a `folder` for screenshots")

// fewFrames spares the processor, on which WebGL runs here.
const fewFrames = `window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 150);`

const playing = `document.querySelector("#loading").hidden && document.querySelector("#status").hidden`

// playInBrowser plays a whole match in two pages. With -tour one of them reloads during it.
func playInBrowser(t *testing.T, home string) {
	browser := startBrowser(t)
	left := openTab(t, browser, home, fewFrames)
	left.shows("#status-text", "1 of 2 players")
	left.shoot("room")
	link := left.eval(`document.querySelector("#status-link").value`)
	right := openTab(t, browser, link, fewFrames)
	left.until(playing)
	right.until(playing)
	right.hold("ArrowDown")
	if *tour {
		left.do(chromedp.Reload())
		left.until(playing)
	}
	left.hold("ArrowUp")
	right.shoot("match")

	left.shows("#status-start", "Play again")
	right.shows("#status-text", "The match is over.")
	left.shoot("result")
	replayLink := right.eval(`document.querySelector("#status-replay").href`)
	if paddles := lastState(t, strings.Replace(replayLink, "/w/", "/replays/", 1)+".rtk").Paddles; paddles[0] >= 0 || paddles[1] <= 0 {
		t.Errorf("the keys left the paddles at %v", paddles)
	}
	if !*tour {
		return
	}
	left.eval(`document.querySelector("#status-start").click(), ""`)
	right.until(playing)

	openTab(t, browser, replayLink, fewFrames).shows("#status-text", "The replay is over.")
	openTab(t, browser, home+"/r/AEIO", fewFrames).shows("#status-new", "New room")
	openTab(t, browser, home, `HTMLCanvasElement.prototype.getContext = () => null;`).shows("#loading-text", "no WebGL")
}

func lastState(t *testing.T, address string) *rules.State {
	response, err := http.Get(address)
	must(t, err)
	defer response.Body.Close()
	file, err := io.ReadAll(response.Body)
	must(t, err)
	parsed, err := replay.Parse(file)
	must(t, err)
	player, err := replay.NewPlayer(rules.Game.Rules, parsed)
	must(t, err)
	must(t, player.Seek(parsed.Ticks))
	return rules.Game.State(player.Match())
}

func startBrowser(t *testing.T) context.Context {
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(chromium.Need(t)), chromedp.StartTimeout(patience)}
	for _, arg := range chromium.Flags(t.TempDir()) {
		if name, value, valued := strings.Cut(strings.TrimPrefix(arg, "--"), "="); valued {
			options = append(options, chromedp.Flag(name, value))
		} else {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	allocator, release := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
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
	_, err := chromedp.Call(ctx, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{
		Source: script + `for (const kind of ["error", "securitypolicyviolation"]) addEventListener(kind, (e) => window.trouble = e.message ?? e.violatedDirective);`,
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
	p.until(fmt.Sprintf(`(e => e.checkVisibility() && e.textContent.includes(%q))(document.querySelector(%q))`, text, selector))
}

func (p tab) hold(key string) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeRawKeyDown, Code: key, Key: key})
	must(p.t, err)
}

func (p tab) shoot(name string) {
	p.t.Helper()
	if *shots != "" {
		png, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
		must(p.t, err)
		must(p.t, os.WriteFile(filepath.Join(*shots, name+".png"), png, 0o644))
	}
}
