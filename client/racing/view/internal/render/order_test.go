package render_test

import (
	"flag"
	"image"
	"math"
	"testing"

	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/client/racing/view/internal/vehicle"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/sim/track"
)

var places = flag.Int("places", 24, "how many places on each track the order of painting is checked from")

const miss = math.MaxFloat32

// ray compares what painting leaves at a pixel with what a depth buffer would. Both are distances along it.
type ray struct {
	from, direction  geom.Vec
	painted, nearest float32
	list             []int32
}

func newRay(from, direction geom.Vec) ray { return ray{from, direction.Unit(), miss, miss, nil} }

// paint takes a mesh's opaque faces in the order that they would be painted.
func (r *ray) paint(m *mesh.Mesh, f geom.Frame, parts []render.Part) {
	from, direction := r.from, r.direction
	if scale := f.Up.Dot(f.Up); scale > 0 {
		from, direction = f.Resolve(from.Sub(f.Origin)).Scale(1/scale), f.Resolve(direction).Scale(1/scale)
	}
	if len(r.list) < len(m.Faces) {
		r.list = make([]int32, len(m.Faces))
	}
	for _, i := range r.list[:m.BackToFront(r.list, &from)] {
		face := &m.Faces[i]
		if face.Socket != 0 {
			list := r.list
			r.list = nil
			r.paint(parts[face.Socket-1].Mesh, parts[face.Socket-1].Frame, nil)
			r.list = list
			continue
		}
		height, closing := face.Height(from), -face.Normal.Dot(direction)
		if closing > 0 && face.Colour.A == 1 && inside(face, from.Along(direction, height/closing)) {
			r.painted = height / closing
			r.nearest = min(r.nearest, r.painted)
		}
	}
}

func inside(face *mesh.Face, p geom.Vec) bool {
	var left, right bool
	for i, a := range face.Points {
		turn := face.Points[(i+1)%len(face.Points)].Sub(a).Cross(p.Sub(a)).Dot(face.Normal)
		left, right = left || turn > 0, right || turn < 0
	}
	return left != right
}

func TestVehiclesPaintAsADepthBufferWould(t *testing.T) {
	for kind := vehicle.Kart; kind <= vehicle.Trike; kind++ {
		shape, frame, dice := vehicle.Of(kind), geom.At(geom.Vec{}), geom.Dice(1)
		var parts [vehicle.MaxParts]render.Part
		shape.Arrange(&parts, frame, frame, vehicle.Pose{Steer: 0.3, Lean: 0.3, Rolled: 1}, false)
		var hits, wrong int
		for range 4000 {
			eye := dice.Scatter(1).Level().Unit().Scale(6).Add(geom.Up(dice.Between(0.5, 5)))
			r := newRay(eye, shape.Near.Centre.Add(dice.Scatter(shape.Width/2)).Sub(eye))
			if r.paint(shape.Near, frame, parts[:]); r.nearest != miss {
				hits++
			}
			if r.painted > r.nearest+0.05 {
				wrong++
			}
		}
		// A turned wheel or a leaning head reaches a little way out of its socket.
		if hits < 1000 || wrong*100 > hits {
			t.Errorf("vehicle %d: %d of %d rays show the wrong face", kind, wrong, hits)
		}
	}
}

// survey casts a grid of rays through a camera. It counts those that show something well behind
// the nearest surface, and those that look steeply down and meet nothing.
func survey(w *world.World, s *render.Scene, frame geom.Frame, roofs bool) (rays, wrong, gaps int) {
	const columns, rows = 24, 14
	s.Begin(render.NewLens(render.Camera{Frame: frame, Spread: 0.54}, image.Rect(0, 0, 16, 9)), &render.Batch{})
	w.Draw(s, roofs)
	models := s.Models()
	// A ray meets a model's sphere only if it passes this far towards the centre, squared.
	spheres := make([]struct {
		centre geom.Vec
		beyond float32
	}, len(models))
	for i, m := range models {
		centre, radius := m.Mesh.Centre, m.Mesh.Radius
		if scale := m.Frame.Up.Len(); scale > 0 {
			centre, radius = m.Frame.Point(centre), radius*scale
		}
		centre = centre.Sub(frame.Origin)
		spheres[i].centre, spheres[i].beyond = centre, centre.Dot(centre)-radius*radius*1.05
	}
	for i := range columns * rows {
		x, y := float32(i%columns)+geom.Hash(i, int(frame.Origin.X)), float32(i/columns)+geom.Hash(i, int(frame.Origin.Y))
		r := newRay(frame.Origin, frame.Forward.Along(frame.Left, 0.95*(2*x/columns-1)).Along(frame.Up, 0.53*(2*y/rows-1)))
		for j, sphere := range spheres {
			if along := sphere.centre.Dot(r.direction); along*along >= sphere.beyond {
				r.paint(models[j].Mesh, models[j].Frame, nil)
			}
		}
		switch rays++; {
		case r.painted > r.nearest*1.05+1:
			wrong++
		case r.nearest == miss && r.direction.Z < -0.3:
			gaps++
		}
	}
	return rays, wrong, gaps
}

func TestTracksPaintAsADepthBufferWould(t *testing.T) {
	for _, id := range []string{"fairground", "airfield", "harbour", "mountain", "eight", "streets"} {
		course, err := track.Builtin(id)
		if err != nil {
			t.Fatal(err)
		}
		w := world.New(course)
		s := &render.Scene{Light: w.Theme.Light(render.Weather{}), Detail: 1}
		for _, height := range []float32{2.6, 24} {
			var rays, wrong, gaps, worst int
			for i := 0; i < len(w.Sections); i += max(len(w.Sections) / *places, 1) {
				here := w.Section(i)
				r, bad, open := survey(w, s, geom.Looking(here.Centre.Add(geom.Up(height)), here.Ahead.Scale(14).Sub(geom.Up(height))), height < 10)
				rays, wrong, gaps, worst = rays+r, wrong+bad, gaps+open, max(worst, bad+open)
				if (bad+open)*40 > r {
					t.Errorf("%s from %v m over station %d: of %d rays, %d are in the wrong order and %d go through a gap", id, height, i, r, bad, open)
				}
			}
			t.Logf("%s from %v m: %d rays, %d in the wrong order, %d through a gap, at worst %d in one picture", id, height, rays, wrong, gaps, worst)
			if wrong*400 > rays || gaps*2000 > rays {
				t.Errorf("%s from %v m: too many", id, height)
			}
		}
	}
}
