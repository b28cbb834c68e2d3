package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

var shots = flag.String("shots", "", "photograph every page into this `folder`")

// photograph saves the page at the size of a desktop and of a phone held both ways, light and dark.
func (p *page) photograph(name string) {
	p.t.Helper()
	for kind, size := range map[string]device{"desktop": {width: 1280, height: 720}, "phone": {width: 390, height: 780}, "sideways": {width: 780, height: 360}} {
		p.resize(size)
		p.until(`document.querySelector("canvas").width == %d`, size.width)
		p.until("retick().frames > %d", eval[int](p, "retick().frames")+1)
		if wide := eval[string](p, `[...document.querySelectorAll(".page, dialog")].filter(e => e.scrollWidth > e.clientWidth).map(e => e.id).join()`); wide != "" {
			p.t.Errorf("%s is too wide for a %s", wide, kind)
		}
		eval[chromedp.Void](p, `document.querySelectorAll(".page").forEach(e => e.scrollTop = 0)`)
		for _, scheme := range []string{"light", "dark"} {
			call(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
			image, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
			must(p.t, err)
			must(p.t, os.WriteFile(filepath.Join(*shots, fmt.Sprintf("%s-%s-%s.png", name, kind, scheme)), image, 0o644))
		}
	}
	p.resize(device{width: 400, height: 300})
}

func TestScreenshots(t *testing.T) {
	if *shots == "" {
		t.Skip("give -shots a folder to photograph the pages")
	}
	must(t, os.MkdirAll(*shots, 0o755))
	s := serve(t)
	p := open(t, "the page", s.url, device{})
	p.write("#name", "Juno")
	p.click(`[name="track"][value="fairground"]`)
	p.photograph("title")
	p.click("#show-settings")
	p.choose(`[name="touch"]`, "on")
	p.photograph("settings")
	p.click("#settings .dialog-head button")

	guest := open(t, "the guest", p.createRoom("#create-room"), device{})
	guest.write("#room-name", oddName)
	p.shows("#members", oddName)
	p.photograph("room")
	guest.click("#leave-room")
	guest.createRoom("#create-screen")
	for _, name := range []string{"WASD", "Arrows", "UHJK"} {
		guest.click("#add-keyboard")
		guest.shows("#members", name)
	}
	guest.photograph("screen")
	guest.click("#start-race")
	guest.on("race")
	guest.press("Escape")
	guest.photograph("menu")
	guest.click("#end-race")
	guest.on("results")
	guest.photograph("screen-results")
	guest.close()

	p.pickRing()
	p.choose(`[name="laps"]`, "2")
	p.click("#start-race")
	p.until("retick().racing")
	stop := p.drive(arrowKeys())
	p.press("KeyN")
	p.shows("#stats", "Add latency")
	p.choose("#added-latency", "80")
	p.choose(`[name="touch"]`, "on")
	p.until("retick().racers[0].distance > 100")
	p.photograph("race")
	p.on("results")
	stop()
	p.photograph("results")
	p.click("#leave-results")
	p.click("#show-history")
	p.photograph("history")
	p.click("#history .dialog-head button")

	path, _ := fixture(t)
	p.pickFile(path)
	p.shows("#verdict", "Verified")
	p.choose("#scrub", "1500")
	p.photograph("theatre")
}
