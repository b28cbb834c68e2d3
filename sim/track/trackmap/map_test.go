package trackmap_test

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/retick/retick/sim/track"
	"github.com/retick/retick/sim/track/trackmap"
)

func ExampleOutline() {
	for _, id := range []string{"oval", "fairground"} {
		t, _ := track.Builtin(id)
		// The road is cut once where it passes under the bridge.
		fmt.Println(id, strings.Count(string(trackmap.Outline(t)), "currentColor"))
	}
	// Output:
	// oval 1
	// fairground 2
}

func TestMapsAreXMLAndNamesStayText(t *testing.T) {
	for _, info := range track.Builtins() {
		drawn, err := track.Builtin(info.ID)
		if err != nil {
			t.Fatal(err)
		}
		const name = `</title><script>alert("&")</script>`
		drawn.Name = name + "\uffff"
		for _, draw := range []func(*track.Track) []byte{trackmap.Outline, trackmap.Plan} {
			var svg struct {
				Title   string     `xml:"title"`
				Paths   []struct{} `xml:"path"`
				Scripts []struct{} `xml:"script"`
			}
			if err := xml.Unmarshal(draw(drawn), &svg); err != nil || !strings.HasPrefix(svg.Title, name) || len(svg.Paths) < 2 || len(svg.Scripts) > 0 {
				t.Errorf("%s: %v, %+v", info.ID, err, svg)
			}
		}
	}
}
