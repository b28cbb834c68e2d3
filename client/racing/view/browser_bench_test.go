//go:build !js

package view

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"

	"github.com/retick/retick/core/yardstick"
	"github.com/retick/retick/gate/chromium"
	"github.com/retick/retick/sim/track"
)

// stopwatchPage holds the animation frames back, until play lets some through.
// It waits for the software renderer after each, so that its queue stays short.
const stopwatchPage = `<!doctype html><script src="wasm_exec.js"></script><body><script>
var trackID = %q, views = %d
const request = requestAnimationFrame.bind(window)
let offer, next = new Promise(resolve => offer = resolve)
window.requestAnimationFrame = callback => offer(callback)
async function play(frames) {
	while (frames--) {
		const callback = await next
		next = new Promise(resolve => offer = resolve)
		request(callback)
		await next
		const gl = document.querySelector("canvas").getContext("webgl2")
		gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
	}
}
const go = new Go()
WebAssembly.instantiateStreaming(fetch("stopwatch.wasm"), go.importObject).then(wasm => go.run(wasm.instance))
</script>`

// BenchmarkBrowserFrame reports the processor time that Chromium's main thread spends in script for a frame:
// a tick of the rules, the view, Ebitengine and its WebGL calls. It takes twelve moments, from the start
// of a race to 25 seconds in, and reports their mean and the worst.
func BenchmarkBrowserFrame(b *testing.B) {
	browser := chromium.Need(b)
	// The yardstick is taken here, first: in the page the software renderer competes with it, and flatters the result.
	unit := yardstick.Nanoseconds()
	site := b.TempDir()
	// The Makefile says which packages are inlined in the game that ships.
	build := exec.Command("make", "-C", "../../..", "stopwatch", "SITE="+site,
		`--eval=stopwatch: ; $(WASM_BUILD) -o "$(SITE)/stopwatch.wasm" ./client/racing/view/internal/stopwatch`)
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		b.Fatal(err)
	}
	if err := os.CopyFS(site, os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm"))); err != nil {
		b.Fatal(err)
	}
	for _, info := range track.Builtins() {
		for _, views := range []int{1, MaxViews} {
			b.Run(fmt.Sprintf("%s/views=%d", info.ID, views), func(b *testing.B) {
				var moments []float64
				for b.Loop() {
					moments = timeMoments(b, browser, site, fmt.Sprintf(stopwatchPage, info.ID, views))
				}
				mean := 0.0
				for _, m := range moments {
					mean += m / float64(len(moments))
				}
				b.ReportMetric(mean, "ns/op")
				b.ReportMetric(mean/unit, "yardsticks/op")
				b.ReportMetric(slices.Max(moments)/unit, "worst-yardsticks")
			})
		}
	}
}

func timeMoments(b *testing.B, browser, site, page string) (nanoseconds []float64) {
	const moments, framesEach = 12, 6
	if err := os.WriteFile(filepath.Join(site, "index.html"), []byte(page), 0o644); err != nil {
		b.Fatal(err)
	}
	server := httptest.NewServer(http.FileServer(http.Dir(site)))
	defer server.Close()

	profile := b.TempDir()
	ctx, stop := context.WithTimeout(b.Context(), 3*time.Minute)
	defer stop()
	ctx, release := chromedp.NewExecAllocator(ctx, chromedp.ExecPath(browser), chromedp.UserDataDir(profile),
		chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) { cmd.Args = append(cmd.Args, chromium.Flags(profile)...) }))
	defer release()
	ctx, _ = chromedp.NewContext(ctx)
	defer func() { _ = chromedp.Cancel(ctx) }()

	check := func(err error) {
		if b.Helper(); err != nil {
			b.Fatal(err)
		}
	}
	// run returns the nanoseconds that scripts have had so far.
	run := func(script string) float64 {
		_, err := chromedp.Run(ctx, chromedp.Evaluate[chromedp.Void](script, chromedp.EvalAwaitPromise))
		check(err)
		result, err := chromedp.Call(ctx, performance.GetMetrics, cdp.Empty{})
		check(err)
		return 1e9 * result.Metrics[slices.IndexFunc(result.Metrics, func(m *performance.Metric) bool { return m.Name == "ScriptDuration" })].Value
	}
	check(chromedp.Do(ctx, chromedp.EmulateViewport(1280, 720), chromedp.Navigate(server.URL)))
	_, err := chromedp.Call(ctx, performance.Enable, performance.EnableParams{TimeDomain: performance.EnableTimeDomainThreadTicks})
	check(err)
	run("play(40).then(() => skip(270)).then(() => play(1))")
	for range moments {
		before := run("play(1)")
		nanoseconds = append(nanoseconds, (run(fmt.Sprintf("play(%d)", framesEach))-before)/framesEach)
		run("skip(120), play(1)")
	}
	return nanoseconds
}
