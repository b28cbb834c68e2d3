package pages

import (
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/internal/wording"
)

func (a *app) bindNotices() {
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
		dom.ID("problem-text").SetText(problem.Err.Error())
		dom.ID("problem-action").SetText(problem.Label)
		dom.ID("problem-action").Show(problem.Remedy != nil)
		dom.ID("problem").Open()
	}
	dom.ID("toast").SetText(a.Toast())
	dom.ID("banner").SetText(a.Banner())
	dom.ID("banner").Show(a.Banner() != "")
}

func (a *app) copyLink(link string) {
	a.Say(wording.Either(dom.Copy(link), "Link copied", "The browser would not copy "+link))
}
