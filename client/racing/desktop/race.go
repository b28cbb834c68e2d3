//go:build !js

package desktop

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/internal/stage"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/client/smooth"
	"github.com/retick/retick/transport/native"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
)

// Drive is a race to show, solo or online.
type Drive struct {
	*scene.Race
	// Joined is called once the room has answered, Denied when it turns a request down, and
	// Finished once for each race. An error from Finished closes the window.
	Joined   func(code string)
	Denied   func(error)
	Finished func(*message.Result) error
	// Path, if set, says in the title how a direct room is reached.
	Path func() string

	joined, paused bool
	reported       uint32
}

// Run blocks until the window closes, ctx ends or the room is lost.
func (d *Drive) Run(ctx context.Context) error {
	err := open(ctx, d, 0)
	d.Client.Leave()
	native.Flush()
	return err
}

func (d *Drive) shot() *smooth.Shot { return d.Shot }

func (d *Drive) press(w *window, key controls.Key) {
	watching := len(d.OwnRacers()) == 0
	switch {
	case key == "Enter" && !d.Running():
		d.Client.Start()
	case key == "Backspace" && !d.Running():
		d.Client.SkipAhead()
	case key == "Backspace" && d.MayRunOut():
		d.RunOut()
	case key == "Backspace" && d.Timed():
		d.Finish()
	case d.Running() && (key == "Enter" || key == "Escape" || key == "KeyP"):
		d.togglePause(key == "KeyP")
	case key == "KeyC" && watching:
		w.NextCamera(len(stage.Cameras))
	case key == "KeyC":
		w.NextCamera(stage.DrivingCameras)
	case (key == "ArrowLeft" || key == "ArrowUp") && watching:
		w.FollowNext(d.Shot, -1)
	case (key == "ArrowRight" || key == "ArrowDown") && watching:
		w.FollowNext(d.Shot, 1)
	}
}

// togglePause stops a solo race at once. Online it asks the room, which may say no, and only if that is meant.
func (d *Drive) togglePause(forEveryone bool) {
	switch {
	case !d.Online():
		d.paused = !d.paused
	case d.Client.View().Pause != nil:
		d.Client.Resume()
	case forEveryone:
		d.Client.Pause()
	}
}

func (d *Drive) advance(w *window, elapsed time.Duration) (string, error) {
	d.Client.SetPaused(d.paused || w.rig.Question() != "")
	d.Advance(elapsed, &w.rig)
	w.Aim(d.Race)
	names := w.rig.NamesInUse()
	names.SetUpAt = "with F2"
	advice := d.Advise(&w.coach, &w.rig, names)
	w.tip, w.Options.ResetKeys = advice.Tips[0], advice.ResetKeys
	if err := d.Client.Err(); err != nil {
		return "", err
	}
	if denied := d.Client.TakeDenied(); denied != nil {
		d.Denied(denied)
	}
	room := d.Client.View()
	if !d.joined && d.Online() && room.Code != "" {
		d.joined = true
		d.Joined(room.Code)
	}
	if result := room.Result(); result != nil && d.reported != room.Matches {
		d.reported = room.Matches
		return d.title(), d.Finished(result)
	}
	return d.title(), nil
}

func (d *Drive) title() string {
	room, place := d.Client.View(), "solo"
	if d.Online() {
		place = fmt.Sprintf("room %s, %d driving", room.Code, len(room.Players))
	}
	if d.Path != nil {
		place = strings.TrimSpace(d.Path() + " " + room.Notice + " " + place)
	}
	next, due := d.NextStage()
	switch status := d.Client.Status(); {
	case status != roomlink.Connected:
		return status.String() + "..."
	case d.Client.Paused():
		return "paused"
	case d.MayRunOut() || d.Timed() && d.MayFinish():
		return place + ", " + room.Label + " (Backspace ends it)"
	case d.Running():
		return place
	case d.Client.Leads() && due:
		return place + " (Enter starts " + next.Label + ", Backspace skips to the race)"
	case d.Client.Leads():
		return place + " (Enter starts a race)"
	default:
		return place + " (waiting for the leader)"
	}
}
