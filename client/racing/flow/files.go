package flow

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/championship"
	"github.com/retick/retick/client/racing/internal/route"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

// FileName returns the name to save a recording under.
func FileName(r online.Recording) string {
	return cmp.Or(r.Name, "retick-"+cmp.Or(r.ID, "race")+".rtk")
}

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

// TakeOver drives a racer on from the moment on show. It starts in the menu, so that the driver has time to find the keys.
func (f *Flow) TakeOver(racer int) {
	t := f.Client.Theatre()
	if err := scene.CheckTakeOver(t.Theatre, racer); err != nil {
		f.Complain("No wheel to take", err)
	} else if f.StartSolo(scene.Solo{Driver: f.Driver(), From: t.Player(), Seat: racer}) {
		f.menu = "Your wheel"
	}
}

// LinkToMoment calls use with a link to the moment on show. It asks before it uploads a file that is only in this tab,
// since a link needs the server to hold it.
func (f *Flow) LinkToMoment(racer int, use func(link string)) {
	t := f.Client.Theatre()
	moment := route.Replay{Tick: t.Match.Tick(), Racer: racer + 1}
	link := func(id string) {
		if moment.ID = id; id != "" {
			use(f.Client.PublicLink(moment.Path()))
		}
	}
	if t.ID != "" {
		link(t.ID)
		return
	}
	f.Client.Report(online.Problem{
		Heading: "This replay is only in your browser", Err: errors.New("A link needs it on the server, where anyone with the link can watch it."),
		Label: "Upload and copy", Remedy: func() { f.Client.Upload(t.File, link) },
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
		f.StartSolo(scene.Against(ghost, f.Driver()))
	})
}

// OpenFile opens a championship, a track or a replay that the player has picked or dropped.
func (f *Flow) OpenFile(name string, data []byte) {
	switch {
	case f.Page() == RacePage:
		f.Say("Leave the race to open a file.")
	case championship.IsSave(data) || strings.HasSuffix(strings.ToLower(name), championship.Extension):
		f.importSeason(name, data)
	case strings.HasSuffix(strings.ToLower(name), track.Extension):
		if err := f.useTrack(data); err != nil {
			f.Complain("The track cannot be used", fmt.Errorf("%s: %w", name, err))
		}
	default:
		f.Watch(online.Recording{File: data, Name: name}, route.Replay{})
	}
}

func (f *Flow) useTrack(data []byte) error {
	loaded, err := track.Decode(data)
	if err != nil {
		return err
	}
	if f.InRoom() && !f.Visit.Client.Leads() {
		return errors.New("only the room's leader picks the track")
	}
	race, _ := f.Picks()
	if err := f.pick(race, [][]byte{data}); err != nil {
		return err
	}
	f.Say(wording.Isolated(cmp.Or(loaded.Name, loaded.ID)) + " is the next track.")
	return nil
}
