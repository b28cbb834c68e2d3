package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/chromedp"
)

// newTab opens a link beside the page, with the same storage, as a second scan does.
func (g *guest) newTab(link string) *page {
	g.t.Helper()
	ctx, cancel := chromedp.NewContext(g.ctx, chromedp.WithExistingBrowserContext(chromedp.FromContext(g.ctx).BrowserContextID))
	g.t.Cleanup(cancel)
	must(g.t, chromedp.Do(ctx))
	tab := &page{t: g.t, ctx: ctx, name: g.name + "'s second tab", close: cancel}
	tab.visit(link)
	return tab
}

func TestAPhoneGetsInOrIsToldWhyNot(t *testing.T) {
	onTour(t)
	home := serve(t)
	screen := open(t, "the screen", home, device{})
	screen.createRoom("#create-screen")
	code := screen.text("#room-code")

	g := scan(t, "the guest", home+"/pad", touchUpright, askingSafari)
	g.write("#code-field", "ab")
	g.shows("#door-text", "four letters")
	g.write("#code-field", " "+strings.ToLower(code[:2]+" "+code[2:]))
	eval[string](g.page, `answer = "denied"`)
	g.takeTheWheel()
	g.shows("#lobby .no-tilt", "was refused")

	eval[string](g.page, `answer = "granted"`)
	g.hold(tiltLeftSide, 360, 640)
	g.click(".ask-again")
	g.turn(14)
	const steering = `Number(document.body.style.getPropertyValue("--steer"))`
	g.until(`document.body.matches(".tilting") && Math.abs(%s - 0.48) < 0.03`, steering)
	eval[chromedp.Void](g.page, `for (const beta of [NaN, Infinity, null])
		dispatchEvent(Object.defineProperties(new Event("deviceorientation"), {beta: {value: beta}, gamma: {value: 5}}))`)
	g.until(`Math.abs(%s - 0.48) < 0.03`, steering)
	g.click("#lobby .open-settings")
	g.choose(`[name="sensitivity"]`, "2")
	g.click(`[name="inverted"]`)
	g.until(`%s < -0.97`, steering)
	g.click("#settings .recentre")
	g.until(`%s == 0`, steering)
	g.shows("#channels", "Vibration (not in this browser)")
	g.click("#channels > :last-child button")
	g.shows("#readout-sample", "lap 2/3")
	g.click("#close-settings")
	g.turn(80)
	g.shows("#banner", "rotation lock")
	g.turn(0)

	tab := g.newTab(screen.padLink())
	tab.shows("#me", "Player 1")
	g.shows("#door-heading", "another tab")
	tab.close()
	g.click("#door-action")
	g.shows("#you-lead", "You lead")
	screen.shows("#room-count", "1 / 8")

	screen.click("#add-keyboard")
	screen.shows("#room-count", "2 / 8") // The new row moves the button.
	screen.click("#add-keyboard")
	screen.shows("#room-count", "3 / 8")
	scan(t, "the fourth", screen.padLink(), touchUpright).on("hello")
	scan(t, "the fifth", screen.padLink(), touchUpright).shows("#door-heading", "The room is full")

	screen.close()
	g.shows("#banner", "Waiting for your screen")
}

// pasted returns what is on the clipboard, as a paste into a new field gives it.
func (p *page) pasted() string {
	p.t.Helper()
	eval[chromedp.Void](p, `document.body.appendChild(window.field = document.createElement("input")).focus()`)
	call(p, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Commands: []string{"paste"}})
	return eval[string](p, `field.remove(), field.value`)
}

func TestAPartyOnPlainHTTP(t *testing.T) {
	t.Parallel()
	s := serveAlone(t, "--lan")
	address := "http://sofa.internal" + portOf(s.url)
	screen := open(t, "the screen", address, device{})
	link := screen.createRoom("#create-screen")
	screen.until(`!isSecureContext && !navigator.clipboard && retick().transport == "websocket"`)
	screen.click("#copy-room")
	if got := screen.pasted(); got != link || !strings.HasPrefix(link, address+"/r/") {
		t.Errorf("copied %q for the link %q", got, link)
	}

	g := scan(t, "the guest", screen.padLink(), touchSideways)
	g.write("#name", "Juno")
	g.shows("#lobby .no-tilt", "HTTPS pages only")
	g.until(`!navigator.wakeLock && !document.querySelector("#awake").paused`)
	g.click("#start-race")
	couch := sofa{screen, []*guest{g}}
	screen.until("retick().racing")
	couch.answers(0)
	g.fromMenu("#end-race")
	g.click("#copy-replay")
	screen.on("results")
	if got, want := g.pasted(), screen.text("#share-link"); got != want {
		t.Errorf("copied %q for the link %q", got, want)
	}

	g.click("#back-to-room")
	g.shows(".remedy", "warn once")
	// This stands for the guest going on past that warning.
	call(g.page, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	g.click(".go-secure")
	g.until(`isSecureContext && location.hash == ""`)
	g.hold(tiltRightSide, 360, 640)
	g.shows("#me", "Juno")
	g.until(`document.body.matches(".tilting")`)
	screen.shows("#room-count", "1 / 8")

	g.click("#lobby .open-settings")
	g.click("#move-back")
	g.until(`!isSecureContext && document.querySelector("#me").textContent.includes("Juno")`)
	screen.shows("#room-count", "1 / 8")
}
