package flow

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/internal/route"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/sim"
)

// Watch opens the theatre at a moment of a recording. A link to a moment opens paused there.
func (f *Flow) Watch(r online.Recording, at route.Replay) {
	f.wantedRacer = at.Racer
	f.Client.Watch(r, at.Tick)
}

// WatchedRacer returns the racer to follow as the theatre opens.
func (f *Flow) WatchedRacer() int {
	t := f.Client.Theatre()
	if f.wantedRacer >= 1 && f.wantedRacer <= len(sim.Game.State(t.Match).Racers) {
		return f.wantedRacer - 1
	}
	return t.FirstSeat()
}

// NoteWatched says which racer the theatre follows now, so that a reload does too.
func (f *Flow) NoteWatched(racer int) { f.wantedRacer = racer + 1 }

// TheatreVerdict says how far the replay has been verified, and who else than its named drivers drove in it.
func (f *Flow) TheatreVerdict() string {
	t := f.Client.Theatre()
	if err := t.Fault(); err != nil {
		return FileName(t.Recording) + ": " + err.Error()
	}
	var said []string
	for _, result := range sim.Game.State(t.Furthest()).Results() {
		if taken := result.TakeOver; taken.Lap > 0 {
			from := sim.RacerName(sim.Names(t.Match), result.Racer)
			said = append(said, fmt.Sprintf("%s took over from %s on lap %d", wording.Isolated(cmp.Or(taken.Name, "A player")), wording.Isolated(from), taken.Lap))
		}
	}
	return wording.JoinPresent(append(said, t.Verdict())...)
}

// TakeOver drives a racer on from the moment on show. It starts in the menu, so that the driver has time to find the keys.
func (f *Flow) TakeOver(racer int) {
	t := f.Client.Theatre()
	if err := scene.CheckTakeOver(t.Theatre, racer); err != nil {
		f.Complain("No wheel to take", err)
		return
	}
	t.Paused = true
	f.Client.ConfirmSolo("Take over", func() {
		if f.StartSolo(scene.Solo{Driver: f.Driver(), From: t.Player(), Seat: racer}) {
			f.menu = "Your wheel"
		}
	})
}

// RaceGhost starts a race beside one racer of a recording.
func (f *Flow) RaceGhost(r online.Recording, racer int) {
	f.Client.Fetch(r, func(r online.Recording) {
		ghost, err := scene.NewGhost(r.File, racer)
		if err != nil {
			f.Complain("There is no ghost to race", fmt.Errorf("%s: %w", FileName(r), err))
			return
		}
		f.Client.ConfirmSolo("Race the ghost", func() { f.StartSolo(scene.Against(ghost, f.Driver())) })
	})
}

// LinkToMoment returns a link to the moment on show. For a file that is only in this tab it returns "", and asks to
// upload it: the link then comes in a dialog.
func (f *Flow) LinkToMoment(racer int) string {
	t := f.Client.Theatre()
	moment := route.Replay{ID: t.ID, Tick: t.Match.Tick(), Racer: racer + 1}
	if t.ID != "" {
		return f.Client.PublicLink(moment.Path())
	}
	f.Client.AskToUpload(t.File, func(id string) {
		if moment.ID = id; id != "" {
			f.noteUpload(t.File, id)
			f.showLink(moment)
		}
	})
	return ""
}

// showLink opens a dialog with a link that has just been made. During a race that waits for the end.
func (f *Flow) showLink(to route.Replay) {
	f.link = &online.Problem{Heading: "Your link is ready", Err: errors.New("Anyone with it can watch the replay."), Link: f.Client.PublicLink(to.Path())}
}
