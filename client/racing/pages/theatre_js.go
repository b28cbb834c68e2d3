package pages

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/internal/stage"
	"github.com/retick/retick/client/racing/pages/internal/route"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/client/racing/view"
	"github.com/retick/retick/client/theatre"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

// screening is a replay that is open in the theatre.
type screening struct {
	*theatre.Theatre
	recording
	// marked is how many marks the scrub bar shows, and for which racer.
	marked    [2]int
	scrubbing bool
}

// watch opens the theatre at a moment of a recording. A link to a moment opens paused there.
func (a *app) watch(r recording, at route.Replay) {
	a.fetch(r, func(r recording) {
		opened, err := scene.OpenReplay(r.fileName(), r.file)
		if errors.Is(err, core.ErrNeedsNewerVersion) && r.id != "" {
			a.offer("The game has been updated", err, "Reload", func() { reloadAt(route.Room{}) })
			return
		}
		if err != nil {
			a.complain("The replay cannot be played", err)
			return
		}
		if a.page == racePage {
			return // A race began while the file was on its way.
		}
		a.screening = &screening{Theatre: opened, recording: r, marked: [2]int{-1}}
		opened.Seek(at.Tick)
		opened.Paused = at.Tick > 0

		racers := len(sim.Game.State(opened.Match).Racers)
		a.stage.Options.Camera = view.Chase
		a.stage.Follow(opened.FirstSeat())
		if at.Racer >= 1 && at.Racer <= racers {
			a.stage.Follow(at.Racer - 1)
		}
		dom.ID("follow").Clear()
		for racer := range racers {
			dom.ID("follow").AddOption(strconv.Itoa(racer), sim.RacerName(opened.Match.Spec().Names, racer))
		}
		a.showAddress()
		a.refresh()
	})
}

func (a *app) closeTheatre() {
	a.screening = nil
	a.showAddress()
	a.refresh()
}

func (a *app) bindTheatre() {
	for _, speed := range theatre.Speeds {
		dom.ID("speed").AddOption(fmt.Sprint(speed), fmt.Sprint(speed, "×"))
	}
	for i, camera := range stage.Cameras {
		dom.ID("theatre-camera").AddOption(strconv.Itoa(i), camera.Name)
	}
	on := func(id, event string, act func(*screening)) {
		dom.ID(id).On(event, func(dom.Event) {
			if a.screening != nil {
				act(a.screening)
				a.refresh()
			}
		})
	}
	on("leave-theatre", "click", func(*screening) { a.closeTheatre() })
	on("play", "click", func(s *screening) { s.Press("Space") })
	on("play-backwards", "click", func(s *screening) { s.Toggle(true) })
	on("step-back", "click", func(s *screening) { s.Step(-1) })
	on("step-on", "click", func(s *screening) { s.Step(1) })
	on("scrub", "input", func(s *screening) { s.Seek(core.Tick(dom.ID("scrub").Number())) })
	on("scrub", "pointerdown", func(s *screening) { s.scrubbing, s.Paused = !s.Paused, true })
	on("scrub", "lostpointercapture", (*screening).endScrub)
	on("scrub", "pointerup", (*screening).endScrub)
	on("speed", "input", func(s *screening) { s.Speed = dom.ID("speed").Number() })
	on("theatre-camera", "input", func(*screening) {
		a.stage.Options.Camera = stage.Cameras[int(dom.ID("theatre-camera").Number())].Camera
	})
	on("follow", "input", func(*screening) { a.stage.Choose(int(dom.ID("follow").Number())) })
	on("theatre-download", "click", func(s *screening) { a.download(s.recording) })
	on("theatre-ghost", "click", func(s *screening) { a.raceGhost(s.recording, a.stage.Followed(&s.Shot)) })
	on("take-over", "click", a.takeOver)
	on("copy-moment", "click", a.linkToMoment)
}

// endScrub plays on if the replay was playing when the scrub bar was taken.
func (s *screening) endScrub() {
	if s.scrubbing {
		s.scrubbing, s.Paused = false, false
	}
}

// takeOver starts paused, so that the driver has time to find the keys.
func (a *app) takeOver(s *screening) {
	racer := a.stage.Followed(&s.Shot)
	if err := scene.CheckTakeOver(s.Theatre, racer); err != nil {
		a.complain("No wheel to take", err)
		return
	}
	a.startSolo(scene.Solo{Driver: a.driver(), From: s.Player(), Seat: racer})
	if a.page == racePage {
		a.openMenu()
		dom.ID("pause-heading").SetText("Your wheel")
	}
}

// linkToMoment uploads a file that is only in this tab, since a link needs the server to hold it.
func (a *app) linkToMoment(s *screening) {
	moment := route.Replay{ID: s.id, Tick: s.Match.Tick(), Racer: a.stage.Followed(&s.Shot) + 1}
	if s.id != "" {
		a.copyLink(publicLink(moment.Path()))
		return
	}
	a.offer("This replay is only in your browser", errors.New("A link needs it on the server, where anyone with the link can watch it."), "Upload and copy", func() {
		a.upload(s.file, func(id string) {
			if s.id, moment.ID = id, id; id != "" {
				a.showAddress()
				a.copyLink(publicLink(moment.Path()))
			}
		})
	})
}

func (a *app) showTheatre() {
	s, racer := a.screening, a.stage.Followed(&a.screening.Shot)
	tick := int(s.Match.Tick())
	dom.Body().SetStyle("--deck", strconv.Itoa(dom.ID("deck").Get("offsetHeight").Int())+"px")
	scrub := dom.ID("scrub")
	scrub.SetAttribute("max", strconv.Itoa(int(s.Length())))
	scrub.SetValue(strconv.Itoa(int(s.Wanted())))
	scrub.SetAttribute("aria-valuetext", sim.FormatTicks(tick))
	dom.ID("clock").SetText(sim.FormatTicks(tick) + " / " + sim.FormatTicks(int(s.Length())))
	dom.ID("play").SetAttribute("aria-label", either(s.Paused, "Play", "Pause"))
	dom.ID("play-backwards").SetAttribute("aria-pressed", strconv.FormatBool(s.Backwards && !s.Paused))
	dom.ID("speed").SetValue(fmt.Sprint(s.Speed))
	dom.ID("follow").SetValue(strconv.Itoa(racer))
	dom.ID("theatre-camera").SetValue(strconv.Itoa(a.stage.CameraIndex()))
	dom.ID("copy-moment").Enable(s.id != "" || s.Checked() && s.Fault() == nil)

	verdict, state := s.Verdict(), either(s.Checked(), "verified", "verifying")
	if err := s.Fault(); err != nil {
		verdict, state = s.fileName()+": "+err.Error(), "failed"
	}
	dom.ID("verdict").SetText(verdict)
	dom.ID("verdict").SetData("state", state)
	if marked := [2]int{len(s.Marks()), racer}; marked != s.marked {
		s.marked = marked
		showMarks(s, racer)
	}
}

// showMarks draws the marks of the racer on screen strongly, and the others' faintly. A long race has thousands,
// so each look is one path.
func showMarks(s *screening, racer int) {
	paths := map[string][]byte{}
	for _, mark := range s.Marks() {
		own := mark.Subject == racer
		class := mark.Kind + either(own, "", " other")
		path := strconv.AppendInt(append(paths[class], 'M'), int64(mark.Tick), 10)
		paths[class] = append(path, either(own, " 0V9", " 5V9")...)
	}
	bar := dom.ID("marks")
	bar.Clear()
	bar.SetAttribute("viewBox", fmt.Sprintf("0 0 %d 9", s.Length()))
	for _, class := range slices.Sorted(maps.Keys(paths)) {
		bar.AddSVG("path", "d", string(paths[class]), "class", class)
	}
}
