package pages

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/internal/stage"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/client/racing/view"
	"github.com/retick/retick/client/theatre"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

// theatreView is what the theatre's page has of the replay that is open, if any.
type theatreView struct {
	*online.Screening
	// marked is how many marks the scrub bar shows, and for which racer.
	marked    [2]int
	scrubbing bool
	// pointed is set while the focus is where a click left it, and not where Tab took it.
	pointed bool
}

// followTheatre sets the page up for a replay that has just opened.
func (a *app) followTheatre() {
	opened := a.Client.Theatre()
	if opened == a.theatre.Screening {
		return
	}
	if a.theatre = (theatreView{Screening: opened, marked: [2]int{-1}}); opened == nil {
		return
	}
	a.stage.Options.Camera = view.Chase
	a.stage.Follow(a.WatchedRacer())
	dom.ID("follow").Clear()
	for racer := range sim.Game.State(opened.Match).Racers {
		dom.ID("follow").AddOption(strconv.Itoa(racer), sim.RacerName(sim.Names(opened.Match), racer))
	}
}

func (a *app) bindTheatre() {
	for _, speed := range theatre.Speeds {
		dom.ID("speed").AddOption(fmt.Sprint(speed), fmt.Sprint(speed, "×"))
	}
	for i, camera := range stage.Cameras {
		dom.ID("theatre-camera").AddOption(strconv.Itoa(i), camera.Name)
	}
	on := func(id, event string, act func(*theatreView)) {
		a.on(id, event, func(dom.Event) {
			if a.theatre.Screening != nil {
				act(&a.theatre)
			}
		})
	}
	on("theatre", "mousedown", func(s *theatreView) { s.pointed = true }) // It moves the focus, after a tap too.
	on("leave-theatre", "click", func(*theatreView) { a.Client.CloseTheatre() })
	on("play", "click", func(s *theatreView) { s.Press("Space") })
	on("play-backwards", "click", func(s *theatreView) { s.Toggle(true) })
	on("step-back", "click", func(s *theatreView) { s.Step(-1) })
	on("step-on", "click", func(s *theatreView) { s.Step(1) })
	on("scrub", "input", func(s *theatreView) { s.Seek(core.Tick(dom.ID("scrub").Number())) })
	on("scrub", "pointerdown", func(s *theatreView) { s.scrubbing, s.Paused = !s.Paused, true })
	on("scrub", "lostpointercapture", (*theatreView).endScrub)
	on("scrub", "pointerup", (*theatreView).endScrub)
	on("speed", "input", func(s *theatreView) { s.Speed = dom.ID("speed").Number() })
	on("theatre-camera", "input", func(*theatreView) {
		a.stage.Options.Camera = stage.Cameras[int(dom.ID("theatre-camera").Number())].Camera
	})
	on("follow", "input", func(*theatreView) { a.stage.Choose(int(dom.ID("follow").Number())) })
	on("theatre-download", "click", func(s *theatreView) { a.download(s.Recording) })
	on("theatre-ghost", "click", func(s *theatreView) { a.RaceGhost(s.Recording, a.stage.Followed(&s.Shot)) })
	on("take-over", "click", func(s *theatreView) { a.TakeOver(a.stage.Followed(&s.Shot)) })
	on("copy-moment", "click", func(s *theatreView) {
		if link := a.LinkToMoment(a.stage.Followed(&s.Shot)); link != "" {
			a.copyLink(link)
		}
	})
}

// endScrub plays on if the replay was playing when the scrub bar was taken.
func (s *theatreView) endScrub() {
	if s.scrubbing {
		s.scrubbing, s.Paused = false, false
	}
}

func (a *app) showTheatre() {
	s, racer := &a.theatre, a.stage.Followed(&a.theatre.Shot)
	tick := int(s.Match.Tick())
	dom.Body().SetStyle("--deck", strconv.Itoa(dom.ID("deck").Get("offsetHeight").Int())+"px")
	scrub := dom.ID("scrub")
	scrub.SetAttribute("max", strconv.Itoa(int(s.Length())))
	scrub.SetValue(strconv.Itoa(int(s.Wanted())))
	scrub.SetAttribute("aria-valuetext", sim.FormatTicks(tick))
	dom.ID("clock").SetText(sim.FormatTicks(tick) + " / " + sim.FormatTicks(int(s.Length())))
	dom.ID("play").SetAttribute("aria-label", wording.Either(s.Paused, "Play", "Pause"))
	dom.ID("play-backwards").SetAttribute("aria-pressed", strconv.FormatBool(s.Backwards && !s.Paused))
	dom.ID("speed").SetValue(fmt.Sprint(s.Speed))
	dom.ID("follow").SetValue(strconv.Itoa(racer))
	dom.ID("theatre-camera").SetValue(strconv.Itoa(a.stage.CameraIndex()))
	dom.ID("copy-moment").Enable(s.ID != "" || s.Checked() && s.Fault() == nil)

	dom.ID("verdict").SetText(a.TheatreVerdict())
	dom.ID("verdict").SetData("state", wording.Either(s.Fault() != nil, "failed", wording.Either(s.Checked(), "verified", "verifying")))
	a.NoteWatched(racer)
	if marked := [2]int{len(s.Marks()), racer}; marked != s.marked {
		s.marked = marked
		showMarks(s, racer)
	}
}

// showMarks draws the marks of the racer on screen strongly, and the others' faintly. A long race has thousands,
// so each look is one path.
func showMarks(s *theatreView, racer int) {
	paths := map[string][]byte{}
	for _, mark := range s.Marks() {
		own := mark.Subject == racer
		class := mark.Kind + wording.Either(own, "", " other")
		path := strconv.AppendInt(append(paths[class], 'M'), int64(mark.Tick), 10)
		paths[class] = append(path, wording.Either(own, " 0V9", " 5V9")...)
	}
	bar := dom.ID("marks")
	bar.Clear()
	bar.SetAttribute("viewBox", fmt.Sprintf("0 0 %d 9", s.Length()))
	for _, class := range slices.Sorted(maps.Keys(paths)) {
		bar.AddSVG("path", "d", string(paths[class]), "class", class)
	}
}
