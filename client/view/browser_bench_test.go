//go:build !js

package view

import (
	"context"
	"encoding/json"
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

	"github.com/retick/retick/gate/chromium"
	"github.com/retick/retick/sim/track"
)

// stopwatchPage times each animation frame, which holds all of Go's work: the rules, the view and Ebitengine.
// It waits for the software renderer between frames, so that a full queue is not counted as Go's time.
const stopwatchPage = `<!doctype html><script src="wasm_exec.js"></script><body><script>
var trackID = %q, views = %d
const warmUp = 48, timed = 160, frames = [], request = requestAnimationFrame.bind(window)
window.requestAnimationFrame = callback => request(now => {
	const start = performance.now()
	callback(now)
	frames.push((performance.now() - start) * 1e6)
	const gl = document.querySelector("canvas").getContext("webgl2")
	gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
	if (frames.length == warmUp + timed) {
		const yardstick = yardstickNanoseconds()
		fetch("times", {method: "POST", body: JSON.stringify(frames.slice(warmUp).map(ns => ns / yardstick))})
	}
})
const go = new Go()
WebAssembly.instantiateStreaming(fetch("stopwatch.wasm"), go.importObject).then(wasm => go.run(wasm.instance))
</script>`

// BenchmarkBrowserFrame reports the time of a frame in Chromium, at 40 moments in the first 16 seconds of racing.
// Each is the quickest of four frames in a row, which leaves out what else the machine was doing.
func BenchmarkBrowserFrame(b *testing.B) {
	chromium.Need(b)
	site := b.TempDir()
	build := exec.Command("go", "build", "-o", filepath.Join(site, "stopwatch.wasm"), "./internal/stopwatch")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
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
				var frames []float64
				for b.Loop() {
					for alike := range slices.Chunk(timeFrames(b, site, info.ID, views), 4) {
						frames = append(frames, slices.Min(alike))
					}
				}
				slices.Sort(frames)
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(frames[len(frames)/2], "median-yardsticks")
				b.ReportMetric(frames[len(frames)*9/10], "p90-yardsticks")
			})
		}
	}
}

func timeFrames(b *testing.B, site, trackID string, views int) []float64 {
	results := make(chan []float64, 1)
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(site)))
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		// An isolated page gets the finer clock.
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
		fmt.Fprintf(w, stopwatchPage, trackID, views)
	})
	mux.HandleFunc("/times", func(_ http.ResponseWriter, r *http.Request) {
		var frames []float64
		if err := json.NewDecoder(r.Body).Decode(&frames); err != nil {
			b.Error(err)
		}
		results <- frames
	})
	server := httptest.NewServer(mux)
	defer server.Close()

	ctx, cancel := context.WithTimeout(b.Context(), 2*time.Minute)
	defer cancel()
	browser, err := chromium.Command(ctx, b.TempDir(), "--window-size=480,400", server.URL)
	if err != nil {
		b.Fatal(err)
	}
	if err := browser.Start(); err != nil {
		b.Fatal(err)
	}
	defer func() {
		cancel()
		_ = browser.Wait() // it was told to stop, so its status says nothing
	}()
	select {
	case frames := <-results:
		return frames
	case <-ctx.Done():
		b.Fatal("the page reported no times")
		return nil
	}
}
