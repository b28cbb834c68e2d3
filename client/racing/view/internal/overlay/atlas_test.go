package overlay

import (
	"strings"
	"testing"
)

func TestEachNicknameKeepsToItsRow(t *testing.T) {
	names := []string{strings.Repeat("W", 200), "", "Ångström Жук", "<b>\x00\xff"}
	a, err := newAtlas(names)
	if err != nil {
		t.Fatal(err)
	}
	for i, name := range names {
		left, top := nameCell(i)
		var within, beyond int
		for y := top - 1; y <= top+nameHeight; y++ {
			for x := range atlasWidth {
				switch {
				case a.image.RGBAAt(x, y).A == 0:
				case y >= top && y < top+nameHeight && x >= left && x < left+a.nameWidths[i]:
					within++
				default:
					beyond++
				}
			}
		}
		if (within > 0) != (name != "") || beyond > 0 {
			t.Errorf("%.12q has %d pixels in its place and %d beyond it", name, within, beyond)
		}
	}
}
