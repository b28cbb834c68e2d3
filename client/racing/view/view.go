package view

import (
	"fmt"
	"image"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/client/racing/internal/sound"
	"github.com/retick/retick/client/racing/view/internal/audio"
	"github.com/retick/retick/client/racing/view/internal/camera"
	"github.com/retick/retick/client/racing/view/internal/effects"
	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/overlay"
	"github.com/retick/retick/client/racing/view/internal/panel"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

// Config says what a view is of.
type Config struct {
	// Match is a match of [sim.Game]. It is read once, for its track, picks and names.
	Match *core.Match
	// Speaker is where the race is heard. Nil is silent.
	Speaker *sound.Speaker
	// Previous, unless nil, is a closed view, whose scenery is taken over if the track is the same.
	Previous *View
}

// View shows one race. It is for use by one goroutine.
type View struct {
	// Options may be changed between frames.
	Options Options

	field    *field.Field
	effects  *effects.Effects
	audio    *audio.Audio
	panel    *panel.Panel
	director camera.Director
	scene    render.Scene
	screen   *screen
	ration   ration

	ports   [MaxViews]port
	watched []int
	// pending holds the events that arrived since the last frame.
	pending []core.Event
	recent  recentEvents
}

// New makes a view of a match. Its first Draw builds whatever of the scenery [View.Prepare] has not.
func New(config Config) (*View, error) {
	match := config.Match
	course := sim.CourseOf(match)
	f := field.New(course, worldFor(course, config.Previous), sim.Game.State(match), sim.Names(match))
	names := make([]string, len(f.Racers))
	for i := range names {
		names[i] = f.Racers[i].Name
	}
	canvas, err := overlay.New(names)
	if err != nil {
		return nil, fmt.Errorf("view: %w", err)
	}
	v := &View{field: f, effects: effects.New(f), panel: panel.New(canvas, f), watched: make([]int, 0, MaxViews), pending: make([]core.Event, 0, maxPending)}
	if v.screen, err = newScreen(); err != nil {
		return nil, fmt.Errorf("view: %w", err)
	}
	if v.ration = newRation(); config.Previous != nil {
		v.screen.governor = config.Previous.screen.governor
	}
	if config.Speaker != nil {
		v.audio = audio.New(f, config.Speaker)
	}
	return v, nil
}

func worldFor(course *sim.Course, previous *View) *world.World {
	if previous != nil {
		if old := previous.field.Course.Setup; old.Track == course.Setup.Track && old.CustomTrack == course.Setup.CustomTrack {
			return previous.field.World
		}
	}
	return world.New(course.Track)
}

// Prepare builds scenery for about so long, and reports whether all of it is ready.
func (v *View) Prepare(allowed time.Duration) bool { return v.field.World.Build(allowed) }

// Close frees the view's textures. Afterwards it is only of use as [Config.Previous].
func (v *View) Close() {
	v.panel.Close()
	v.screen.close()
}

// Show takes the state after so many ticks, and copies what it needs. Any number of ticks may have
// passed, in either direction. Rewound says that a guess was corrected, and the jump is then smoothed away.
func (v *View) Show(state *sim.State, tick int, rewound bool) { v.field.Show(state, tick, rewound) }

// Jump says that the next state shown does not follow from the last, as after a seek or a snapshot.
func (v *View) Jump() {
	v.field.Jump()
	v.effects.Clear()
	v.panel.Forget()
	v.pending, v.recent = v.pending[:0], recentEvents{}
}

// ShowGhost shows a racer of another match on the same track, see-through. Call it after Show. A nil state hides the ghost.
func (v *View) ShowGhost(state *sim.State, racer int) { v.field.ShowGhost(state, racer) }

// Followed returns the racer in a part of the screen, which a director may have chosen.
func (v *View) Followed(part int) int { return v.ports[min(max(part, 0), MaxViews-1)].rig.Racer }

// Draw fills the screen with the moment that is a fraction of the way from the tick before the newest to the newest.
func (v *View) Draw(screen *ebiten.Image, fraction float64) {
	start := time.Now()
	scale := v.screen.adapt(start, screen.Bounds().Size(), v.Options.Scale, v.Options.Plain || v.ration.short())
	v.advance(screen.Bounds(), fraction)
	v.compose(screen.Bounds(), scale)
	v.screen.present(screen, scale, v.field.World.Theme.Night)
	v.panel.DrawOn(screen)
	if !v.Options.Unhurried {
		v.ration.spent(time.Since(start), len(v.watched))
	}
}

// advance moves the racers, cameras, effects and sound on to a moment.
func (v *View) advance(bounds image.Rectangle, fraction float64) {
	f, o := v.field, &v.Options
	if !(fraction > 0) {
		fraction = 0
	}
	f.Advance(geom.Clamp(float32(fraction), 0, 1))

	count := min(max(len(o.Follow), 1), MaxViews)
	v.watched = v.watched[:0]
	for i := range count {
		racer, angle := 0, camera.Angle(o.Camera)
		if i < len(o.Follow) {
			racer = min(max(o.Follow[i], 0), len(f.Racers)-1)
		}
		if o.Camera >= Director {
			racer, angle = v.director.Choose(f)
		}
		p := &v.ports[i]
		p.bounds = split(bounds, count, i)
		p.rig.Follow(f, racer, angle, float32(p.bounds.Dx())/float32(max(p.bounds.Dy(), 1)), o.ReducedMotion)
		p.watchBehind(f, o.Mirrors[i])
		v.watched = append(v.watched, racer)
	}

	v.effects.Density = [...]float32{1: 1, 0.7, 0.45, 0.45}[count] * v.ration.sight
	if v.audio != nil {
		v.audio.Listen(v.watched, &v.ports[0].rig.Frame, v.ports[0].rig.Angle != camera.Trackside, o.Paused)
	}
	v.playEvents()
	if bang := v.effects.Advance(v.watched); bang && v.audio != nil {
		v.audio.Firework()
	}
}
