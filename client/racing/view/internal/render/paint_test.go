package render_test

import (
	"image"
	"testing"

	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
	"github.com/retick/retick/client/racing/view/internal/render"
)

func TestOnlyFacesThatColourNoPixelAreLeftOut(t *testing.T) {
	bounds, dice := image.Rect(8, 4, 24, 13), geom.Dice(1)
	lens := render.NewLens(render.Camera{Frame: geom.At(geom.Vec{}), Spread: 0.5}, bounds)
	s, b := &render.Scene{Light: render.Light{Reach: 100}}, mesh.New()
	var batch render.Batch
	var drawn, dropped int
	for range 4000 {
		centre, size := geom.V(10, dice.Between(-11, 11), dice.Between(-7, 7)), dice.Between(0.1, 1.5)
		corners := []geom.Vec{centre.Add(dice.Scatter(size)), centre.Add(dice.Scatter(size)), centre.Add(dice.Scatter(size))}
		b.Face(centre.Scale(-1), corners...)
		model := render.Model{Mesh: b.Layers()}
		if len(model.Mesh.Faces) == 0 || model.Mesh.Faces[0].Height(geom.Vec{}) <= 0 {
			continue
		}
		batch.Reset()
		s.Begin(lens, &batch)
		s.Add(&model, 0)
		s.Paint()
		if len(batch.Indices) > 0 {
			drawn++
			continue
		}
		dropped++
		flat := mesh.Face{Plane: mesh.Plane{Normal: geom.Up(1)}}
		for _, corner := range corners {
			x, y, _ := lens.Project(corner)
			flat.Points = append(flat.Points, geom.V(x, y, 0))
		}
		for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
			for x := bounds.Min.X; x < bounds.Max.X; x++ {
				if inside(&flat, geom.V(float32(x)+0.5, float32(y)+0.5, 0)) {
					t.Fatalf("the face at %v was left out, but covers the pixel at %d, %d", flat.Points, x, y)
				}
			}
		}
	}
	if drawn < 500 || dropped < 500 {
		t.Errorf("%d faces were drawn and %d left out; both should be common", drawn, dropped)
	}
}
