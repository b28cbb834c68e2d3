package coach

import (
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/client/browser/gamepad"
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/racing/internal/cockpit"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby/feed"
)

func TestEveryTopicCanBeTaughtOnEveryDevice(t *testing.T) {
	var rig controls.Rig
	rig.SetGamepads([]gamepad.State{{Standard: true}, {Index: 1, Name: "Stand-in wheel"}}, 0, true)
	for _, names := range []controls.Names{
		rig.NamesInUse(), rig.NamesOf(controls.Device{Index: 3}), rig.NamesOf(controls.Device{Gamepad: true}),
		rig.NamesOf(controls.Device{Gamepad: true, Index: 1}), new(cockpit.Hands).Names(feed.Feed{}),
	} {
		for _, topic := range topics {
			// A touch screen has its menu button on show.
			if tip := topic.tip(names); (tip == nil) != (topic.name == "menu" && names.Kind == "touch") {
				t.Errorf("on %s, %s is %q", names.Kind, topic.name, tip)
			}
		}
	}
}

func TestATipThatIsIgnoredComesBackNextRaceAndAnExplanationDoesNot(t *testing.T) {
	var rig controls.Rig
	store := &storage.Store{}
	racer := feed.Feed{Phase: feed.Racing, Racers: 1, Speed: 20, Flags: feed.Car | feed.WingReady, Shown: feed.YellowFlag}
	race := func(c *Coach) (told string) {
		var pupil Pupil
		for range 1200 {
			tip := c.Advise(&pupil, time.Second/10, racer, input.Input{Steer: 9, Throttle: 9}, rig.NamesInUse())
			if word, _, _ := strings.Cut(tip.String(), " "); word != "" && !strings.HasSuffix(told, word) {
				told += " " + word
			}
		}
		if pupil.topic != nil {
			t.Errorf("after two minutes it still teaches %s", pupil.topic.name)
		}
		return told
	}
	if told := race(&Coach{Store: store, NoPanel: true}); told != " Yellow WING" {
		t.Errorf("a phone teaches %q", told)
	}
	screen := &Coach{Store: store}
	if told := race(screen); told != " WING The" {
		t.Errorf("the second race teaches %q", told)
	}
	if screen.Forget(); race(screen) != " Yellow WING The" {
		t.Error("the tips did not come again")
	}
}
