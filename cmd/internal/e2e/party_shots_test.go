package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
)

func (p *page) save(name string) {
	p.t.Helper()
	must(p.t, os.MkdirAll(*shots, 0o755))
	image, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	must(p.t, err)
	must(p.t, os.WriteFile(filepath.Join(*shots, name+".png"), image, 0o644))
}

// pose saves a phone upright and then sideways, and leaves it so.
func (g *guest) pose(name string) {
	g.t.Helper()
	for _, angle := range []int64{0, 90} {
		g.hold(grip{angle, g.sensor}, 375, 740)
		g.until("screen.orientation.angle == %d", angle)
		g.save(fmt.Sprintf("pad-%s-%d", name, angle))
	}
}

func TestPartyScreenshots(t *testing.T) {
	if *shots == "" {
		t.Skip("give -shots a folder to photograph the pad and the split screen")
	}
	home := serve(t)
	large := device{width: 1280, height: 720}
	screen := sofa{page: open(t, "the screen", home, device{})}
	screen.createRoom("#create-screen")
	link := screen.padLink()
	photograph := func(name string) {
		screen.resize(large)
		screen.until(`document.querySelector("canvas").width == %d`, large.width)
		screen.until("retick().frames > %d", eval[int](screen.page, "retick().frames")+1)
		screen.save(name)
		screen.resize(device{width: 400, height: 300})
	}
	for i, name := range []string{"Juno", "Kit", "Mo", "Sable"} {
		g := scan(t, name, home+"/pad", grip{90, i != 1})
		if i == 0 {
			g.pose("code")
		}
		g.visit(link)
		g.hold(g.grip, 375, 740)
		if g.on("hello"); i == 1 {
			g.pose("hello")
		}
		g.write("#name", name)
		screen.guests = append(screen.guests, g)
	}
	leader, toucher := screen.guests[0], screen.guests[1]
	toucher.shows("#lobby .no-tilt", "sensor")
	leader.pose("lead")
	toucher.pose("wait")
	leader.click("#lobby .open-settings")
	leader.pose("settings")
	leader.click("#close-settings")
	leader.click("#start-lesson")
	toucher.on("drive")
	toucher.pose("lesson")
	leader.learn()
	leader.shows("#learners", "✓")
	leader.pose("taught")
	photograph("screen-lesson")
	leader.click("#skip-lesson")
	leader.until(`document.querySelector("#drive").dataset.lights > 1`)
	leader.pose("countdown")

	for views := len(screen.guests); views > 0; views-- {
		screen.until("retick().racing && retick().racers.length == %d", views)
		photograph(fmt.Sprint("views-", views))
		if last := screen.guests[views-1]; last != leader {
			if last == toucher {
				last.control(-0.5, "#hop")
				last.pose("touch")
			}
			last.fromMenu("#leave")
			screen.guests = screen.guests[:views-1]
		}
	}
	leader.control(0, "#throttle")
	leader.pose("tilt")
	leader.fromMenu("#end-race")
	leader.on("results")
	leader.pose("results")
}

func (g *guest) poseIfAsked(name string) {
	g.t.Helper()
	if *shots != "" {
		g.pose(name)
	}
}
