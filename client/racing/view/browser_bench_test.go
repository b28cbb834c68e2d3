//go:build !js

package view

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"

	"github.com/retick/retick/core/yardstick"
	"github.com/retick/retick/gate/chromium"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

var stopwatchFile = flag.String("stopwatch", "", "a `file` with internal/stopwatch built for the browser, in place of a new build")

// stopwatchPage holds the animation frames back, until play lets some through. Every WebGL call is made, but the
// software renderer colours no pixel: that is a graphics card's work, and would take most of the run. Drain waits for
// the renderer, so that its queue stays short.
const stopwatchPage = `<!doctype html><script src="wasm_exec.js"></script><body style="visibility:hidden"><script>
let offer, next = new Promise(resolve => offer = resolve)
window.requestAnimationFrame = callback => offer(callback)
async function play(frames) {
	while (frames--) {
		const callback = await next
		next = new Promise(resolve => offer = resolve)
		setTimeout(callback)
		await next
	}
}
function drain() {
	const gl = document.querySelector("canvas").getContext("webgl2"), error = gl.getError()
	gl.enable(gl.RASTERIZER_DISCARD)
	if (error) throw new Error("WebGL error " + error)
}
const go = new Go()
WebAssembly.instantiateStreaming(fetch("stopwatch.wasm"), go.importObject).then(wasm => go.run(wasm.instance))
</script>`

// BenchmarkBrowserFrame reports the processor time that Chromium's main thread spends in script for a frame: a tick
// of the rules, the view, Ebitengine and its WebGL calls. Each frame is timed by itself, and the figures are over
// the frames of all tracks: with one view, with four, and with one on a processor that is slowed four times.
func BenchmarkBrowserFrame(b *testing.B) {
	// The yardstick is taken here, first: in the page the software renderer competes with it, and flatters the result.
	unit := yardstick.Nanoseconds()
	page := openStopwatch(b)
	// The browser optimises what has run for a while.
	page.timeRace(b, "oval", MaxViews, 1)
	page.timeRace(b, "speedway", MaxViews, 1)
	var one, four, slowed []float64
	for b.Loop() {
		for _, info := range track.Builtins() {
			o, f, s := page.timeRace(b, info.ID, 1, 1), page.timeRace(b, info.ID, MaxViews, 1), page.timeRace(b, info.ID, 1, 4)
			b.Logf("%-10s median and p95 in ms: one view %.1f %.1f, four %.1f %.1f, slowed %.1f %.1f", info.ID,
				percentile(o, 50)/1e6, percentile(o, 95)/1e6, percentile(f, 50)/1e6, percentile(f, 95)/1e6, percentile(s, 50)/1e6, percentile(s, 95)/1e6)
			one, four, slowed = append(one, o...), append(four, f...), append(slowed, s...)
		}
	}
	b.ReportMetric(percentile(one, 50), "ns/op")
	b.ReportMetric(percentile(one, 50)/unit, "yardsticks/op")
	b.ReportMetric(percentile(one, 99)/unit, "p99-yardsticks")
	b.ReportMetric(percentile(four, 99)/unit, "four-p99-yardsticks")
	b.ReportMetric(percentile(slowed, 95)/1e6, "slowed-p95-ms")
}

func percentile(frames []float64, p int) float64 {
	slices.Sort(frames)
	return frames[(len(frames)*p+99)/100-1]
}

type stopwatch struct{ ctx context.Context }

func check(b *testing.B, err error) {
	if b.Helper(); err != nil {
		b.Fatal(err)
	}
}

func openStopwatch(b *testing.B) stopwatch {
	browser, site, profile := chromium.Need(b), b.TempDir(), b.TempDir()
	program := filepath.Join(site, "stopwatch.wasm")
	if *stopwatchFile != "" {
		check(b, os.Symlink(*stopwatchFile, program))
	} else {
		// The Makefile says which packages are inlined in the game that ships.
		build := exec.Command("make", "-C", "../../..", "stopwatch", "PROGRAM="+program,
			`--eval=stopwatch: ; $(WASM_BUILD) -o "$(PROGRAM)" ./client/racing/view/internal/stopwatch`)
		if out, err := build.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	check(b, err)
	check(b, os.CopyFS(site, os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm"))))
	check(b, os.WriteFile(filepath.Join(site, "index.html"), []byte(stopwatchPage), 0o644))
	server := httptest.NewServer(http.FileServer(http.Dir(site)))
	b.Cleanup(server.Close)

	ctx, release := chromedp.NewExecAllocator(context.WithoutCancel(b.Context()), chromedp.ExecPath(browser), chromedp.UserDataDir(profile),
		chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) { cmd.Args = append(cmd.Args, chromium.Flags(profile)...) }))
	b.Cleanup(release)
	ctx, _ = chromedp.NewContext(ctx)
	b.Cleanup(func() { _ = chromedp.Cancel(ctx) })
	check(b, chromedp.Do(ctx, chromedp.EmulateViewport(1280, 720), chromedp.Navigate(server.URL)))
	_, err = chromedp.Call(ctx, performance.Enable, performance.EnableParams{TimeDomain: performance.EnableTimeDomainThreadTicks})
	check(b, err)
	page := stopwatch{ctx}
	page.run(b, "play(2).then(drain)")
	return page
}

// run returns the nanoseconds that scripts have had so far.
func (s stopwatch) run(b *testing.B, script string) float64 {
	_, err := chromedp.Run(s.ctx, chromedp.Evaluate[chromedp.Void](script, chromedp.EvalAwaitPromise))
	check(b, err)
	result, err := chromedp.Call(s.ctx, performance.GetMetrics, cdp.Empty{})
	check(b, err)
	return 1e9 * result.Metrics[slices.IndexFunc(result.Metrics, func(m *performance.Metric) bool { return m.Name == "ScriptDuration" })].Value
}

func (s stopwatch) slow(b *testing.B, times int) {
	_, err := chromedp.Call(s.ctx, emulation.SetCPUThrottlingRate, emulation.SetCPUThrottlingRateParams{Rate: float64(times)})
	check(b, err)
}

// timeRace returns the nanoseconds of each frame in five short runs, from the start to 68 seconds later. A few
// frames go before each run, in which the view settles after the jump.
func (s stopwatch) timeRace(b *testing.B, trackID string, views, slowdown int) (frames []float64) {
	const runs, settling, timed, apart = 5, 4, 10, 17 * sim.TickRate
	s.run(b, fmt.Sprintf("race(%q, %d, %t), skip(%d), play(1)", trackID, views, slowdown > 1, 5*sim.TickRate))
	s.slow(b, slowdown)
	defer s.slow(b, 1)
	s.run(b, "play(30)")
	for range runs {
		before := s.run(b, fmt.Sprintf("play(%d).then(drain)", settling))
		for range timed {
			after := s.run(b, "play(1)")
			frames, before = append(frames, after-before), after
		}
		s.run(b, fmt.Sprintf("skip(%d)", apart-settling-timed))
	}
	return frames
}
