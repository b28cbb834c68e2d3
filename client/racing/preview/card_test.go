package preview

import (
	"image"
	"reflect"
	"strings"
	"testing"

	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/lobby/verdict"
	"github.com/retick/retick/sim/track"
)

func TestThePictureNamesThePodium(t *testing.T) {
	wonBy := func(name string) *image.RGBA {
		winner := verdict.Row{Standing: picks.Standing{Place: 1, Name: name}, Time: "0:20.00"}
		return must(drawCard(must(track.Builtin("oval")), "1 lap", []verdict.Row{winner})).(*image.RGBA)
	}
	if reflect.DeepEqual(wonBy("Zoë"), wonBy("Ада")) {
		t.Error("two winners get the same picture")
	}
	if !reflect.DeepEqual(wonBy("名"), wonBy("名前")) {
		t.Error("letters that the typeface lacks are drawn")
	}
	short, wide := wonBy("A"), wonBy(strings.Repeat("W", 20))
	for y := 350; y < 430; y++ {
		for x := 195 + nameWidth + 5; x < cardBounds.Max.X; x++ {
			if short.RGBAAt(x, y) != wide.RGBAAt(x, y) {
				t.Fatalf("a wide name reaches %d, %d", x, y)
			}
		}
	}
}
