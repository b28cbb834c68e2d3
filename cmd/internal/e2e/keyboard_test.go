package e2e

import (
	"encoding/base64"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/transport/native"
	"github.com/retick/retick/transport/play"
)

const (
	// notedCopies keeps the text that was last copied.
	notedCopies = `addEventListener("copy", ({target: t}) => window.copied = t.value.slice(t.selectionStart, t.selectionEnd));`
	// otherRules makes the page give another fingerprint of the rules over WebSocket, while window.outdated is set.
	otherRules = `WebSocket.prototype.send = (send => function (data) {
		const key = String.fromCharCode(...data).indexOf("schema");
		if (window.outdated && key >= 0) data[key + "schema".length + 1] ^= 1;
		send.call(this, data);
	})(WebSocket.prototype.send);`
)

// enter tabs to an element, and presses Enter on it.
func (p *page) enter(selector string) {
	p.t.Helper()
	const maxTabs = 60
	p.shows(selector, "")
	for tabs := 0; !eval[bool](p, "document.activeElement.matches(%q)", selector); tabs++ {
		if tabs == maxTabs {
			p.t.Fatalf("%s: the Tab key never reaches %s", p.name, selector)
		}
		p.do(chromedp.KeyEvent("\t"))
	}
	p.do(chromedp.KeyEvent("\r"))
}

// takeSeat joins the page's room with its token, as a duplicate of the tab does.
func takeSeat(p *page, home string) {
	token, err := base64.StdEncoding.DecodeString(eval[string](p, `sessionStorage["retick." + location.href]`))
	must(p.t, err)
	code := eval[string](p, "retick().code")
	keepUp(p.t, play.Join(play.Config{Rules: sim.Game.Rules, Dial: native.Dialer(home, native.Options{}), Code: code, Token: string(token)}).Update)
}

func TestARoomByKeyboardAlone(t *testing.T) {
	onTour(t)
	home := serve(t)
	p := open(t, "the page", home, device{scripts: []string{noWebTransport, notedCopies, otherRules}})
	p.enter("#create-room")
	p.enter("#copy-room")
	p.until(`copied == document.querySelector("#room-link").value && document.activeElement.id == "copy-room"`)

	takeSeat(p, home)
	p.shows("#problem", "Playing in another tab")
	eval[bool](p, "window.outdated = true")
	p.enter("#problem-action")
	p.until(`!window.outdated && retick().leads && document.querySelector("#room-count").textContent == "1 / 8"`)

	p.enter("#start-race")
	p.until("retick().tick > 0")
	p.press("Escape")
	p.enter("#end-race")
	p.enter("#copy-share")
	p.until(`copied == document.querySelector("#share-link").value`)
	p.enter("#watch-replay")
	p.enter("#copy-moment")
	p.until(`copied.includes("racer=1")`)
	p.press("Escape")
	p.enter("#leave-results")
	p.until(`document.activeElement.id == "race-solo"`)
}
