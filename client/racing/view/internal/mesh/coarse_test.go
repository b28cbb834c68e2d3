package mesh

import (
	"testing"

	"github.com/retick/retick/client/racing/view/internal/geom"
)

// road is ten slices of four metres, white and black by turns, that bend and climb by so much in each.
func road(bend, climb float32) (slices []*Mesh) {
	b, from := New(), geom.At(geom.Vec{})
	for i := range 10 {
		to := from.Moved(geom.V(4, 0, climb)).Yawed(bend)
		b.Colour(geom.White.Shade(float32(i%2))).Floor(from.Origin, from.Origin.Along(from.Left, 5), to.Origin.Along(to.Left, 5), to.Origin)
		slices, from = append(slices, b.Layers()), to
	}
	return slices
}

func TestRibbonsMergeWhatIsStraight(t *testing.T) {
	straight := Ribbons(road(0, 0), 0.1).Faces
	if len(straight) != 1 || straight[0].spread().Len() != 2*40*5 || geom.Abs(straight[0].Colour.R-0.5) > 0.01 {
		t.Errorf("a straight became %+v", straight)
	}
	if hairpin := Ribbons(road(0.3, 0), 0.1).Faces; len(hairpin) != 10 {
		t.Errorf("a hairpin of ten slices became %d", len(hairpin))
	}
}

func TestOnlyFlatGroundHasAPlate(t *testing.T) {
	plate := Plate(Join(road(0, 0)), 3)
	if len(plate.Faces) != 1 || plate.Faces[0].spread().Len() != 2*40*5 || geom.Abs(plate.Faces[0].Colour.R-0.5) > 0.01 {
		t.Errorf("flat ground became %+v", plate.Faces)
	}
	if Plate(Join(road(0, 0.4)), 3) != nil {
		t.Error("a hill has a plate")
	}
}
