// Package stage runs Ebitengine for the browser and the desktop alike: it draws a [smooth.Shot]
// each frame, and reads the gamepads.
package stage

import (
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/client/racing/internal/sound"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/client/racing/view"
	"github.com/retick/retick/client/smooth"
	"github.com/retick/retick/sim"
)

const (
	// saverFrameTime lets every second frame of a 60 Hz display through.
	saverFrameTime  = 28 * time.Millisecond
	maxBuildStretch = 4
)

// Stage shows one race after another.
type Stage struct {
	// Options apply from the next Draw, whatever the race.
	Options view.Options
	// Silent applies to races that are first drawn while it is set.
	Silent bool
	// Saver draws 30 frames a second at one pixel for each point, with no glow or blur.
	Saver bool
	// BuildTime, unless zero, is about how long one Draw spends on a new track's scenery.
	BuildTime time.Duration

	// aimed is the race that the next Draw shows, or nil for a replay or a backdrop.
	aimed      *scene.Race
	view       *view.View
	course     *sim.Course
	building   bool
	preparedAt time.Time
}

// Draw draws a shot, and marks it as shown. Without a match in it, or while [Stage.Building], the last picture stays.
func (s *Stage) Draw(screen *ebiten.Image, shot *smooth.Shot) error {
	race := s.aimed
	s.aimed, s.building = nil, false
	if shot.Match == nil {
		return nil
	}
	if course := sim.CourseOf(shot.Match); course != s.course {
		if err := s.open(shot); err != nil {
			return err
		}
		s.course = course
	}
	if s.building = s.BuildTime > 0 && !s.prepare(); s.building {
		shot.Shown()
		return nil
	}
	s.view.Options = s.Options
	s.view.Options.Paused, s.view.Options.Session = shot.Paused, ""
	if race != nil {
		s.view.Options.Session = race.Client.View().Label
	}
	if s.Saver {
		s.view.Options.Scale, s.view.Options.Plain = 1, true
	}
	if shot.Jumped {
		s.view.Jump()
	}
	s.view.Show(sim.Game.State(shot.Match), int(shot.Match.Tick()), shot.Rewound)
	if race != nil && race.Rival != nil {
		s.view.ShowGhost(race.Ghost, race.Rival.Racer)
	} else {
		s.view.ShowGhost(nil, 0)
	}
	for _, event := range shot.Cancelled {
		s.view.Cancel(event)
	}
	for _, event := range shot.Events {
		s.view.Event(event)
	}
	s.view.Draw(screen, shot.Fraction)
	shot.Shown()
	return nil
}

// prepare takes longer where frames are far apart anyway, so that the scenery still gets half of the time.
func (s *Stage) prepare() bool {
	ready := s.view.Prepare(min(max(time.Since(s.preparedAt), s.BuildTime), maxBuildStretch*s.BuildTime))
	s.preparedAt = time.Now()
	return ready
}

// Building reports whether the last Draw went on scenery that is not finished yet.
func (s *Stage) Building() bool { return s.building }

func (s *Stage) open(shot *smooth.Shot) error {
	config := view.Config{Match: shot.Match, Previous: s.view}
	if !s.Silent {
		config.Speaker = sound.Open()
	}
	if s.view != nil {
		s.view.Close()
		sound.Open().Hush()
	}
	var err error
	s.view, err = view.New(config)
	return err
}

// Followed returns the racer of a shot who is on screen, whom a director may have chosen.
func (s *Stage) Followed(shot *smooth.Shot) int {
	if shot.Match == nil {
		return 0
	}
	racer := s.Options.Follow[0]
	if s.Options.Camera == view.Director && s.view != nil {
		racer = s.view.Followed(0)
	}
	// The choice may date from a race with a larger field.
	return min(max(racer, 0), len(sim.Game.State(shot.Match).Racers)-1)
}

// Program is what a platform does in each frame.
type Program interface {
	// Update reads devices. Returning [ebiten.Termination] ends the run.
	Update() error
	// Draw lets time pass and calls [Stage.Draw].
	Draw(screen *ebiten.Image) error
}

// Run runs a program until it fails or its window closes.
func (s *Stage) Run(program Program, options *ebiten.RunGameOptions) error {
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetScreenClearedEveryFrame(false)
	return ebiten.RunGameWithOptions(&loop{stage: s, program: program}, options)
}

type loop struct {
	stage   *Stage
	program Program
	drawnAt time.Time
	err     error
}

func (l *loop) Update() error {
	if l.err != nil {
		return l.err
	}
	return l.program.Update()
}

func (l *loop) Draw(screen *ebiten.Image) {
	if l.stage.Saver && time.Since(l.drawnAt) < saverFrameTime {
		return
	}
	l.drawnAt = time.Now()
	l.err = l.program.Draw(screen)
}

func (l *loop) Layout(width, height int) (int, int) {
	scale := ebiten.Monitor().DeviceScaleFactor()
	if l.stage.Saver {
		scale = min(scale, 1)
	}
	pixels := func(points int) int { return max(int(math.Ceil(float64(points)*scale)), 1) }
	return pixels(width), pixels(height)
}
