package pages

import (
	"cmp"
	"errors"
	"strings"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/internal/wording"
)

func (a *app) bindNotices() {
	a.onClick("problem-copy", func() {
		dom.ID("problem-link").Call("select")
		if dom.Document().Call("execCommand", "copy").Bool() {
			dom.ID("problem").Close()
			a.Say("Link copied")
		}
	})
	a.onClick("cancel-transfer", a.Client.CancelTransfers)
	a.onClick("problem-action", func() {
		dom.ID("problem").Close()
		a.Apply(a.problem)
	})
}

func (a *app) showNotices() {
	if problem := a.Client.Problem(); problem != nil {
		a.problem = problem
		a.Client.Dismiss(false)
		dom.ID("problem-heading").SetText(problem.Heading)
		dom.ID("problem-text").SetText(problem.Text())
		dom.ID("problem-link").SetValue(problem.Link)
		dom.ID("problem-share").Show(problem.Link != "")
		dom.ID("problem-close").SetText(cmp.Or(problem.Decline, wording.Either(strings.HasSuffix(problem.Heading, "?"), "Cancel", "Close")))
		dom.ID("problem-action").SetText(problem.Label)
		dom.ID("problem-action").Show(problem.Remedy != nil)
		dom.ID("problem").Open()
	}
	dom.ID("toast").SetText(a.Toast())
	dom.ID("banner").SetText(a.Banner())
	dom.ID("banner").Show(a.Banner() != "")
	dom.ID("cancel-transfer").Show(a.Transfer() != "" && a.Banner() == a.Transfer())
}

func (a *app) copyLink(link string) {
	if dom.Copy(link) {
		a.Say("Link copied")
	} else {
		a.Client.Report(online.Problem{Heading: "The link was not copied", Err: errors.New("The browser would not allow it, so copy it from here."), Link: link})
	}
}
