package pages

import (
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/internal/route"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
)

func (a *app) bindWeekend() {
	for _, form := range []dom.Element{dom.ID("picks"), dom.ID("season-form")} {
		for i, vehicle := range lobby.Menu().Vehicles {
			form.Field("vehicle").AddOption(strconv.Itoa(i), vehicle.Name)
		}
	}
	offerTrims(dom.ID("picks").Field("trim"))
	offerTrims(dom.ID("season-trim"))
	offerCompounds(dom.ID("picks").Field("compound"))
	a.on("season-trim", "change", func(dom.Event) { a.PickTrim("", uint8(dom.ID("season-trim").Number())) })
	a.on("next-trims", "change", a.readNextCar)
	a.onClick("finish-session", func() { a.visit.Finish() })
	a.onClick("skip-session", func() { a.visit.RunOut() })
	a.onClick("skip-to-race", a.SkipToRace)
	a.on("stages", "click", func(event dom.Event) {
		if button, ok := event.Within("button"); ok {
			a.Watch(a.Weekend().Replays[int(button.Number())], route.Replay{})
		}
	})
}

// startWording names what the leader would start now.
func (a *app) startWording() string {
	if a.visit.Client.View().Resuming {
		return "Go on without them"
	}
	if next, due := a.visit.NextStage(); due {
		return "Start " + next.Label
	}
	race, _ := a.Picks()
	switch {
	case race.Class != picks.CircuitCars || race.Format == picks.SingleRace:
		return "Start the race"
	case race.Format == picks.FreePractice:
		return "Start practice"
	default:
		return "Start weekend"
	}
}

// showSessionMenu fits the race's menu to a session.
func (a *app) showSessionMenu() {
	v := a.visit
	timed, inWeekend := v.Timed(), len(v.Client.View().Results) > 0
	dom.ID("finish-session").Show(v.OffersFinish())
	dom.ID("finish-session").SetText(wording.Either(timed, "Finish my session", "Retire from the race"))
	dom.ID("end-race").SetText(wording.Either(timed, "End the session for everyone", "End the race for everyone"))
	dom.ID("restart").SetText(wording.Either(inWeekend, "Start the weekend again", "Start again"))
	dom.ID("quit").SetText(wording.Either(v.Planned(), "Leave, and drive it later", wording.Either(timed, "Leave the session", "Leave the race")))
}

// showWeekend fits the Results page to a session of a weekend: those before it, and what comes next.
func (a *app) showWeekend() {
	v, weekend := a.visit, a.Weekend()
	stages, next, due := weekend.Stages, weekend.Next, weekend.Due
	label := v.Client.View().Result().Label
	dom.ID("stages").Show(len(stages) > 1)
	for i, row := range dom.ID("stages").Rows("stage-chip", len(stages)) {
		button, kept := row.Find("button"), weekend.Replays[i].Exists()
		button.SetValue(strconv.Itoa(i))
		button.Find("span").SetText(stages[i].Label)
		button.SetAttribute("title", wording.Either(kept, "Watch the replay", ""))
		button.SetAttribute("aria-current", wording.Either(stages[i].Label == label, "step", "false"))
		button.Enable(kept)
	}
	a.showNextCars(due)
	dom.ID("skip-to-race").Show(due && next.Session.Timed() && v.Client.Leads())
	dom.ID("skip-to-race").Enable(!a.Season.Busy())
	if a.InSeason() {
		dom.ID("results-status").SetText(wording.Either(a.Season.Busy(), "Saving…", wording.Either(a.Season.Unsaved == nil, "Saved.", "")))
	}
}
