package view

import (
	"image"

	"github.com/retick/retick/client/racing/view/internal/camera"
	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/panel"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/client/racing/view/internal/theme"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/sim"
)

// port is one racer's part of the screen.
type port struct {
	bounds image.Rectangle
	rig    camera.Rig
	// mirrorLeft is how many more seconds the mirror shows for.
	mirrorLeft float32
}

// split gives one of a screen's parts: two lie one above the other, and three or four in quarters.
func split(screen image.Rectangle, count, part int) image.Rectangle {
	columns, rows := (count+1)/2, min(count, 2)
	column, row := part%columns, part/columns
	return image.Rect(
		screen.Dx()*column/columns, screen.Dy()*row/rows,
		screen.Dx()*(column+1)/columns, screen.Dy()*(row+1)/rows).Add(screen.Min)
}

// watchBehind decides whether the mirror shows. An automatic one lingers, so that it does not flicker.
func (p *port) watchBehind(f *field.Field, choice Mirror) {
	const lingerSeconds = 1.5
	r := &f.Racers[p.rig.Racer]
	p.mirrorLeft -= f.Step
	wanted := choice == MirrorOn || r.Kart.Warned
	for i := range f.Racers {
		// Everyone is close at the start, so the mirror waits for the field to spread.
		behind := world.Float(f.Course.Track.Gap(f.Racers[i].Progress, r.Progress))
		wanted = wanted || behind > 0 && behind < 6*r.Shape.Length && f.State.Clock > 4*sim.TickRate
	}
	switch {
	case choice == MirrorOff || p.rig.Angle > camera.Cockpit || r.Status != sim.Running:
		p.mirrorLeft = 0
	case wanted:
		p.mirrorLeft = lingerSeconds
	}
}

// compose builds the frame's triangles: the 3D pictures at a scale, and the panel at the screen's own.
func (v *View) compose(screen image.Rectangle, scale float32) {
	o, count := &v.Options, len(v.watched)
	v.screen.reset()
	v.scene.Work = 0
	v.panel.Reset()
	v.panel.Style = panel.Style{
		Compact: count > 1 || o.Touch || screen.Dy() < 480, Touch: o.Touch, Calm: o.ReducedMotion, Inputs: o.Inputs,
		Link: panel.Link(o.Link), Ping: o.Ping, Session: o.Session, Brief: v.ration.sight < 0.6,
	}
	for i := range count {
		p := &v.ports[i]
		v.scene.Light = v.field.World.Theme.Light(v.field.Weather)
		v.scene.Detail = [...]float32{1: 1, 0.75, 0.5, 0.5}[count] * v.ration.detail
		v.scene.Light.Reach = min(v.scene.Light.Reach, theme.Reach*[...]float32{1: 1, 0.85, 0.65, 0.65}[count]*v.ration.sight)
		v.film(p, p.rig.Camera, p.bounds, scale)
		if o.HidePanel || p.bounds.Empty() {
			continue
		}
		v.panel.Aim(p.bounds)
		v.panel.ResetKey = o.ResetKeys[i]
		lens, hidden := render.NewLens(p.rig.Camera, p.bounds), p.rig.Racer
		if p.rig.Angle >= camera.Trackside {
			hidden = -1
		}
		v.panel.DrawNames(&lens, p.rig.Racer, hidden)
		if p.mirrorLeft > 0 && o.Camera != Director {
			v.scene.Light.Reach, v.scene.Detail = 130*geom.Sqrt(v.ration.sight), 0.2*v.ration.detail
			v.film(p, camera.Mirror(&v.field.Racers[p.rig.Racer]), v.panel.FrameMirror(), scale)
		}
		v.panel.Draw(&v.field.Racers[p.rig.Racer])
		v.panel.Link = panel.NoLink // one connection needs one sign
	}
	v.ration.worked(v.scene.Work, count)
	if spare := split(screen, count, count); count == MaxViews-1 && !spare.Empty() {
		v.panel.Aim(spare)
		v.panel.DrawOverview(v.watched)
	}
	v.panel.Aim(screen)
	if count > 1 {
		v.panel.Box(-1, v.panel.Height/2-1.5, v.panel.Width+2, 3, 0, geom.Ink)
	}
	if count > 2 {
		v.panel.Box(v.panel.Width/2-1.5, -1, 3, v.panel.Height+2, 0, geom.Ink)
	}
}

// film builds one 3D picture.
func (v *View) film(p *port, cam render.Camera, bounds image.Rectangle, scale float32) {
	f, s := v.field, &v.scene
	picture := v.screen.addPicture(bounds, scale)
	if picture == nil {
		return
	}
	picture.place, picture.blur, picture.mirror = bounds, p.rig.Blur, cam.Mirrored
	r := &f.Racers[p.rig.Racer]
	s.Begin(render.NewLens(cam, picture.bounds), &picture.Batch)
	if s.Subject = nil; p.rig.Angle == camera.Overhead {
		s.Subject = &r.At
	}
	f.World.Draw(s, p.rig.Angle != camera.Overhead)
	f.Draw(s, r.Index, p.rig.Angle == camera.Cockpit)
	if !cam.Mirrored {
		if v.Options.RacingLine {
			f.World.DrawLine(s, int(r.Station))
		}
		v.effects.Draw(s)
		v.effects.DrawWind(s, p.rig.Rush)
		if !f.World.Section(int(r.Station)).Covered() {
			var velocity geom.Vec
			if p.rig.Angle != camera.Trackside {
				velocity = r.Velocity
			}
			v.effects.DrawRain(s, velocity)
		}
	}
	s.Paint()
}
