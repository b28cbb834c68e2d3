package examples

import (
	"archive/zip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// The host is like itch.io: it has the zip's files in a folder, and shows them in a frame. It knows no type for wasm.
func TestArenaFromAZipInAFrameOfAnotherSite(t *testing.T) {
	onTour(t)
	t.Parallel()
	browser, scratch, mux := startBrowser(t), t.TempDir(), http.NewServeMux()
	host := httptest.NewServer(mux)
	defer host.Close()
	r := reader{t: t, dir: ".", cache: scratch}
	r.enter("go build -tags retick_release -o '" + scratch + "/arena' ./arena")
	home := r.startServer("'" + scratch + "/arena' serve --data '" + scratch + "/data' --allow-origin " + host.URL)
	r.enter("'" + scratch + "/arena' pages --server " + home + " '" + scratch + "/arena.zip'")
	archive, err := zip.OpenReader(scratch + "/arena.zip")
	must(t, err)
	defer archive.Close()
	unpacked := t.TempDir()
	must(t, os.CopyFS(unpacked, archive))
	mux.HandleFunc("/html/123/", func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".wasm") {
			w.Header().Set("Content-Type", "application/octet-stream")
		}
		http.StripPrefix("/html/123/", http.FileServer(http.Dir(unpacked))).ServeHTTP(w, r)
	})
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `<!doctype html><iframe src="/html/123/?v=1" width="600" height="340"></iframe>`)
	})

	const inFrame = `frames[0].document.querySelector`
	outer := openTab(t, browser, host.URL, fewFrames)
	outer.until(inFrame + `("#title")`)
	outer.eval(`[...frames[0].document.querySelectorAll("button")].find(b => b.textContent.startsWith("Party screen")).click()`)
	outer.until(inFrame + `(".phones img")?.naturalWidth`)
	invitation := outer.eval(inFrame + `("#room-link").value`)
	if !strings.HasPrefix(invitation, host.URL+"/html/123/?room=") {
		t.Fatalf("the invitation is %s", invitation)
	}
	qr, err := url.Parse(outer.eval(inFrame + `(".phones img").src`))
	must(t, err)
	phone := openTab(t, browser, qr.Query().Get("link"), "")
	phone.shows("#room", "1 of 4")
	phone.do(chromedp.Reload())
	phone.shows("#room", "1 of 4")
	openTab(t, browser, invitation, fewFrames).shows("#room", "2 of 4")

	outer.do(chromedp.Reload())
	outer.until(inFrame + `(".phones img") && ` + inFrame + `("#room").textContent.includes("2 of 4")`)
	outer.shoot("arena-in-a-frame")
}
