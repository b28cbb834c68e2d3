package stage

import (
	"slices"
	"time"

	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/client/racing/view"
	"github.com/retick/retick/client/smooth"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/transport/play/roomlink"
)

// Camera is a camera with its name.
type Camera struct {
	Name   string
	Camera view.Camera
}

// Cameras lists every camera. A driver chooses among the first [DrivingCameras].
var Cameras = [...]Camera{
	{"Chase", view.Chase}, {"Cockpit", view.Cockpit}, {"Overhead", view.Overhead}, {"Trackside", view.Trackside}, {"Director", view.Director},
}

// DrivingCameras is how many of [Cameras] one can drive with.
const DrivingCameras = 3

// A link is shown as poor from either of these on.
const (
	poorRoundTrip = 200 * time.Millisecond
	poorLoss      = 0.08
)

// CameraIndex returns where in [Cameras] the one in use is.
func (s *Stage) CameraIndex() int {
	return slices.IndexFunc(Cameras[:], func(c Camera) bool { return c.Camera == s.Options.Camera })
}

// NextCamera moves to the next of the first so many [Cameras].
func (s *Stage) NextCamera(choices int) {
	s.Options.Camera = Cameras[(s.CameraIndex()+1)%choices].Camera
}

// Follow gives the whole screen to one racer.
func (s *Stage) Follow(racer int) { s.Options.Follow = append(s.Options.Follow[:0], racer) }

// FollowNext follows the racer so many places further down the order, round from the last to the first.
func (s *Stage) FollowNext(shot *smooth.Shot, places int) {
	if shot.Match == nil {
		return
	}
	order := sim.Game.State(shot.Match).Order
	rank := slices.Index(order, uint8(s.Followed(shot)))
	s.Choose(int(order[(rank+places+2*len(order))%len(order)]))
}

// Choose follows a racer whom the viewer chose, and so takes the choice from a director.
func (s *Stage) Choose(racer int) {
	s.Follow(racer)
	if s.Options.Camera == view.Director {
		s.Options.Camera = view.Trackside
	}
}

// Aim gives each of a race's own drivers a view, and shows the state of its link if it is online.
// Someone who only watches keeps the racer that they follow. Call it before each Draw of the race.
func (s *Stage) Aim(race *scene.Race) {
	s.aimed = race
	if own := race.OwnRacers(); len(own) > 0 {
		s.Options.Follow = append(s.Options.Follow[:0], own...)
		// A camera that was chosen while watching may be none to drive with.
		if s.CameraIndex() >= DrivingCameras {
			s.Options.Camera = view.Chase
		}
	} else if race.SitsOut(s.Followed(race.Shot)) {
		s.Follow(int(sim.Game.State(race.Match).Order[0]))
	}
	s.Options.Link = view.LinkNone
	if !race.Online() || race.Match == nil {
		return
	}
	stats := race.Client.Session().Stats()
	s.Options.Link, s.Options.Ping = view.LinkGood, stats.RoundTrip
	if race.Client.Status() != roomlink.Connected {
		s.Options.Link = view.LinkLost
	} else if stats.RoundTrip >= poorRoundTrip || max(stats.LossUp, stats.LossDown) >= poorLoss {
		s.Options.Link = view.LinkPoor
	}
}
