package examples

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/retick/retick/replay"
)

const pageBuild = `document.querySelector('meta[name="retick-build"]')?.content`

// outlasts waits for a condition through reloads, during which a page answers nothing.
func (p tab) outlasts(condition string) {
	p.t.Helper()
	waitFor(p.t, condition, func() bool {
		holds, _ := chromedp.Run(p.ctx, chromedp.Evaluate[bool]("Boolean("+condition+")"))
		return holds
	})
}

func (p tab) drop(name string, file []byte) {
	p.t.Helper()
	p.eval(fmt.Sprintf(`(dataTransfer => (
		dataTransfer.items.add(new File([Uint8Array.from(atob(%q), c => c.charCodeAt(0))], %q)),
		dispatchEvent(new DragEvent("drop", {dataTransfer}))))(new DataTransfer())`, base64.StdEncoding.EncodeToString(file), name))
}

func (p tab) lengthOfReplay() int {
	p.t.Helper()
	p.shows("#verdict", "Verified")
	ticks, err := strconv.Atoi(p.eval(`document.querySelector("#scrub").max`))
	must(p.t, err)
	return ticks
}

func TestDeploysReloadPagesAndOpenOldFiles(t *testing.T) {
	a, browser := newAuthor(t, "pong"), startBrowser(t)
	a.edit("rules/rules.go", "Target: 5 +", "Target: 500 +")
	a.enter("go build -tags retick_release -o first .")
	var home, old string
	var left, right tab
	t.Run("before", func(server *testing.T) {
		r := a.reader
		r.t = server
		home = r.startServer("./first serve")
		left = openTab(t, browser, home, fewFrames)
		left.press("Create a room")
		left.shows("#room", "1 of 2")
		right = openTab(t, browser, left.eval(`document.querySelector("#room-link").value`), fewFrames)
		right.until(playing)
		old = left.eval(pageBuild)
		a.edit("rules/rules.go", "4*side", "5*side")
		a.enter("go build -tags retick_release -o second . && ./second pages public")
		time.Sleep(2 * time.Second) // The replay gets a few checksums.
	})
	address, err := url.Parse(home)
	must(t, err)
	a.startServer("./second serve --pages public --listen " + address.Port() + " #")
	for _, page := range []tab{left, right} {
		page.outlasts(pageBuild + ` != "` + old + `" && document.querySelector("#results")`)
		page.shows("#results", "The game was updated")
	}
	link := right.eval(`document.querySelector("#replay-link").value`)
	// Only the leader can, and only two players who have kept their seats fill the room.
	left.press("Back to the room")
	right.shows("#room", "2 of 2")
	left.press("Leave")
	right.shows("#room", "1 of 2") // Its buttons move as it becomes the leader.
	right.press("Leave")

	file := []byte(pageAt(strings.Replace(link, "/w/", "/replays/", 1) + ".rtk"))
	unnamed, err := replay.WithBuild(file, "")
	must(t, err)
	left.shows("#title", "Pong")
	left.drop("named.rtk", file)
	right.shows("#title", "Pong")
	right.drop("unnamed.rtk", unnamed)
	right.shows("#problem", "does not store it")
	right.shoot("pong-unnamed-file")
	right.press("Try them")
	for _, page := range []tab{left, right} {
		page.outlasts(pageBuild + ` == "` + old + `" && document.querySelector("#verdict")`)
		page.shows("#verdict", "Verified")
	}

	response, err := http.Post(home+"/replays", "application/octet-stream", strings.NewReader(string(unnamed)))
	must(t, err)
	must(t, response.Body.Close())
	if page := pageAt(home + response.Header.Get("Location")); response.StatusCode != http.StatusCreated || !strings.Contains(page, old) {
		t.Errorf("an upload that names no build: %s, and a link to %s", response.Status, buildTag.FindString(page))
	}
}

func TestWatchGoesOnWithASoloMatch(t *testing.T) {
	a, browser := newAuthor(t, "pong"), startBrowser(t)
	a.edit("rules/rules.go", "Target: 5 +", "Target: 500 +")
	a.enter("go build -tags retick_release -o pong .")
	page := openTab(t, browser, a.startServer("./pong serve --watch"), fewFrames)
	page.press("Play solo")
	page.until(playing)
	var played time.Duration
	for speed := 4; speed < 7; speed++ {
		began := time.Now()
		time.Sleep(5 * time.Second) // The server keeps its build meanwhile.
		before := page.eval(pageBuild)
		a.edit("rules/rules.go", fmt.Sprint(speed, "*side"), fmt.Sprint(speed+1, "*side"))
		saved := time.Now()
		page.outlasts(pageBuild + ` != "` + before + `"`)
		served := time.Since(saved)
		played += time.Since(began)
		page.outlasts(playing)
		t.Logf("the page comes %v after the save, and plays on after %v", served, time.Since(saved))
	}
	page.press("Menu")
	page.press("End the match")
	page.press("Watch the replay")
	// A match that began again at any save would lack a third of that.
	if ticks := page.lengthOfReplay(); float64(ticks) < 0.8*60*played.Seconds() {
		t.Errorf("after %v of play the match has %d ticks", played, ticks)
	}
}
