package pages

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/pages/internal/route"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room/message"
)

func (a *app) bindWeekend() {
	for _, form := range []dom.Element{dom.ID("picks"), dom.ID("season-form")} {
		for i, vehicle := range lobby.Menu().Vehicles {
			form.Field("vehicle").AddOption(strconv.Itoa(i), vehicle.Name)
		}
	}
	offerTrims(dom.ID("picks").Field("trim"))
	offerTrims(dom.ID("season-trim"))
	for _, id := range []string{"season-trim", "next-trims"} {
		dom.ID(id).On("change", func(event dom.Event) {
			list, _ := event.Within("select")
			a.pickTrim(list.Get("name").String(), uint8(list.Number()))
		})
	}
	dom.ID("finish-session").OnClick(func() { a.visit.Finish() })
	dom.ID("skip-session").OnClick(func() { a.visit.RunOut() })
	dom.ID("skip-to-race").OnClick(func() {
		if a.visit.inSeason {
			a.leave()
			a.skipSeasonToRace()
		} else {
			a.visit.Client.SkipAhead()
		}
	})
	dom.ID("stages").On("click", func(event dom.Event) {
		if button, ok := event.Within("button"); ok {
			a.watch(a.visit.earlier[int(button.Number())], route.Replay{})
		}
	})
}

// startWording names what the leader would start now.
func (a *app) startWording() string {
	if next, due := a.visit.NextStage(); due {
		return "Start " + next.Label
	}
	race, _ := a.currentPicks()
	switch {
	case race.Class != picks.CircuitCars || race.Format == picks.SingleRace:
		return "Start the race"
	case race.Format == picks.FreePractice:
		return "Start practice"
	default:
		return "Start weekend"
	}
}

// showSession offers the ways out of a session that is under way, and returns a note on where it stands.
func (a *app) showSession() string {
	v := a.visit
	dom.ID("skip-session").Show(v.MayRunOut() && !v.FastForwarding())
	dom.ID("skip-session").SetText(either(v.solo != nil, "Skip to the end", "End the session"))
	switch {
	case v.FastForwarding():
		left := int(sim.Game.State(v.Match).SessionLeft) / sim.TickRate
		return "Running out the session… " + either(left > 0, fmt.Sprintf("%d:%02d", left/60, left%60), "last laps")
	case v.KnockedOut():
		return "You are out of qualifying."
	default:
		return ""
	}
}

// showSessionMenu fits the race's menu to a session.
func (a *app) showSessionMenu() {
	v := a.visit
	timed, inWeekend := v.Timed(), len(v.Client.View().Results) > 0
	dom.ID("finish-session").Show(v.MayFinish() && (timed || v.inSeason || inWeekend) || v.solo != nil && v.MayRunOut())
	dom.ID("finish-session").SetText(either(timed, "Finish my session", "Retire from the race"))
	dom.ID("end-race").SetText(either(timed, "End the session for everyone", "End the race for everyone"))
	dom.ID("restart").SetText(either(inWeekend, "Start the weekend again", "Start again"))
	dom.ID("quit").SetText(either(v.inSeason, "Leave, and drive it later", either(timed, "Leave the session", "Leave the race")))
}

// showWeekend fits the Results page to a session of a weekend: those before it, and what comes next.
func (a *app) showWeekend() {
	v := a.visit
	stages, next, due := v.Stages(), lobby.Stage{}, false
	if v.inSeason {
		stages, next, due = a.season.weekendAfter(v)
	} else {
		next, due = v.NextStage()
		a.noteEarlier(stages)
	}
	label := v.Client.View().Result().Label
	dom.ID("stages").Show(len(stages) > 1)
	for i, row := range dom.ID("stages").Rows("stage-chip", len(stages)) {
		button, kept := row.Find("button"), v.earlier[i].id != "" || v.earlier[i].file != nil
		button.SetValue(strconv.Itoa(i))
		button.Find("span").SetText(stages[i].Label)
		button.SetAttribute("title", either(kept, "Watch the replay", ""))
		button.SetAttribute("aria-current", either(stages[i].Label == label, "step", "false"))
		button.Enable(kept)
	}
	a.showNextTrims(due)
	dom.ID("skip-to-race").Show(due && next.Session.Timed() && v.Client.Leads())
	dom.ID("rematch-label").SetText(either(due, "On to "+either(next.Session.Timed(), next.Label, "the race"), either(v.inSeason, "Standings", "Rematch")))
	dom.ID("rematch").SetClass("onward", due || v.inSeason)
	for _, id := range []string{"rematch", "skip-to-race"} {
		dom.ID(id).Enable(!v.inSeason || !a.season.busy)
	}
	if v.inSeason {
		dom.ID("results-status").SetText(cmp.Or(a.season.warning(), either(a.season.busy, "Saving…", "Saved.")))
	}
}

// noteEarlier keeps the replay of each of the weekend's sessions so far.
func (a *app) noteEarlier(stages []lobby.Stage) {
	v, results := a.visit, a.visit.Client.View().Results
	for i, stage := range stages {
		switch at := slices.IndexFunc(results, func(r message.Result) bool { return r.Label == stage.Label }); {
		case at < 0:
			v.earlier[i] = recording{}
		case at == len(results)-1:
			v.earlier[i] = v.outcome.recording
		case v.solo == nil:
			v.earlier[i] = recording{id: results[at].Replay}
		}
	}
}
