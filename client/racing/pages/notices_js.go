package pages

import (
	"cmp"
	"strings"
	"time"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/pages/internal/route"
	"github.com/retick/retick/transport/play/roomlink"
)

const toastTime = 4 * time.Second

func (a *app) bindNotices() {
	dom.ID("problem-action").OnClick(func() {
		dom.ID("problem").Close()
		a.remedy()
	})
}

// complain tells of something that went wrong, until the player closes it.
func (a *app) complain(heading string, err error) { a.offer(heading, err, "", nil) }

// offer is complain with a button that may put it right.
func (a *app) offer(heading string, err error, label string, remedy func()) {
	dom.ID("problem-heading").SetText(heading)
	dom.ID("problem-text").SetText(err.Error())
	dom.ID("problem-action").SetText(label)
	dom.ID("problem-action").Show(remedy != nil)
	dom.ID("problem").Open()
	a.remedy = remedy
}

// toast says something for a moment.
func (a *app) toast(text string) {
	dom.ID("toast").SetText(text)
	a.toastEnds = time.Now().Add(toastTime)
}

func (a *app) showNotices() {
	if time.Now().After(a.toastEnds) {
		dom.ID("toast").SetText("")
	}
	text := a.loading
	if a.visit != nil {
		switch a.visit.Client.Status() {
		case roomlink.Connecting:
			text = "Connecting…"
		case roomlink.Reconnecting:
			text = "Connection lost. Reconnecting…"
		default:
			text = cmp.Or(a.visit.Client.View().Notice, text)
		}
	}
	dom.ID("banner").SetText(text)
	dom.ID("banner").Show(text != "")
}

func (a *app) copyLink(link string) {
	if dom.Copy(link) {
		a.toast("Link copied")
	} else {
		a.toast("The browser would not copy " + link)
	}
}

// publicLink returns a link that works from other devices, which this tab's own address may not.
func publicLink(path string) string {
	origin := cmp.Or(dom.Meta("public-url"), dom.Window().Get("location").Get("origin").String())
	return strings.TrimSuffix(origin, "/") + path
}

func reloadAt(room route.Room) {
	if room.Code != "" {
		dom.SetAddress(room.Path())
	}
	dom.Window().Get("location").Call("reload")
}
