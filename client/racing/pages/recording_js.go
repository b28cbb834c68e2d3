package pages

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/championship"
	"github.com/retick/retick/client/racing/pages/internal/route"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim/track"
)

// recording is a replay that is on the server, in this tab, or both.
type recording struct {
	id   string
	file []byte
	// name is that of a file which the player opened.
	name string
}

func (r recording) fileName() string { return cmp.Or(r.name, "retick-"+cmp.Or(r.id, "race")+".rtk") }

// fetch calls use with the recording once its file is here.
func (a *app) fetch(r recording, use func(recording)) {
	if r.id == "" || r.file != nil {
		use(r)
		return
	}
	a.loading = "Fetching the replay…"
	dom.Background(func() ([]byte, error) { return dom.Get(route.Replay{ID: r.id}.File()) }, func(file []byte, err error) {
		a.loading = ""
		if err != nil {
			a.complain("The replay cannot be fetched", err)
			return
		}
		r.file = file
		use(r)
	})
}

func (a *app) download(r recording) {
	a.fetch(r, func(r recording) { dom.Download(r.fileName(), r.file) })
}

// upload sends a file to the server, which verifies it, and calls done with its id, or with "" after complaining.
func (a *app) upload(file []byte, done func(id string)) {
	dom.Background(func() ([]byte, error) { return dom.Post("/replays", file) }, func(id []byte, err error) {
		if err != nil {
			a.complain("The server did not take the replay", err)
		}
		done(strings.TrimSpace(string(id)))
	})
}

func (a *app) raceGhost(r recording, racer int) {
	a.fetch(r, func(r recording) {
		ghost, err := scene.NewGhost(r.file, racer)
		if err != nil {
			a.complain("There is no ghost to race", fmt.Errorf("%s: %w", r.fileName(), err))
			return
		}
		a.startSolo(scene.Against(ghost, a.driver()))
	})
}

func (a *app) bindFiles() {
	picker := dom.ID("file")
	for button, accepted := range map[string]string{
		"open-file": ".rtk," + track.Extension + "," + championship.Extension, "open-track": track.Extension, "season-import": championship.Extension,
	} {
		dom.ID(button).OnClick(func() {
			picker.SetAttribute("accept", accepted)
			picker.Call("click")
		})
	}
	picker.On("change", func(dom.Event) {
		if file, ok := dom.FirstFile(picker.Value); ok {
			a.openFile(file)
		}
		picker.SetValue("") // Picking the same file again is then a change too.
	})
	dom.Window().On("dragover", dom.Event.PreventDefault)
	dom.Window().On("drop", func(event dom.Event) {
		if file, ok := dom.FirstFile(event.Get("dataTransfer")); ok {
			event.PreventDefault()
			a.openFile(file)
		}
	})
}

func (a *app) openFile(file dom.File) {
	name := file.Name()
	dom.Background(func() ([]byte, error) { return file.Read(replay.MaxFileBytes + 1) }, func(data []byte, err error) {
		switch {
		case err != nil:
			a.complain("The file cannot be read", fmt.Errorf("%s: %w", name, err))
		case a.page == racePage:
			a.toast("Leave the race to open a file.")
		case championship.IsSave(data) || strings.HasSuffix(strings.ToLower(name), championship.Extension):
			a.importSeason(name, data)
		case strings.HasSuffix(strings.ToLower(name), track.Extension):
			if err := a.useTrack(data); err != nil {
				a.complain("The track cannot be used", fmt.Errorf("%s: %w", name, err))
			}
		default:
			a.watch(recording{file: data, name: name}, route.Replay{})
		}
	})
}

func (a *app) useTrack(data []byte) error {
	loaded, err := track.Decode(data)
	if err != nil {
		return err
	}
	if a.inRoom() && !a.visit.Client.Leads() {
		return errors.New("only the room's leader picks the track")
	}
	race, _ := a.currentPicks()
	if err := a.pick(race, [][]byte{data}); err != nil {
		return err
	}
	a.toast(isolated(cmp.Or(loaded.Name, loaded.ID)) + " is the next track.")
	return nil
}
