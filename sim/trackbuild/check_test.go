package trackbuild

import (
	"fmt"
	"strings"
	"testing"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

func TestCheckFindsEachFault(t *testing.T) {
	everyStation := func(change func(*track.Station)) func(*track.Track) {
		return func(t *track.Track) {
			for i := range t.Stations {
				change(&t.Stations[i])
			}
		}
	}
	for _, c := range []struct {
		id, fault string
		spoil     func(*track.Track)
	}{
		{"fairground", "headroom", everyStation(func(s *track.Station) { s.Height = 0 })},
		{"fairground", "a wall stands on the road", everyStation(func(s *track.Station) { s.Height /= 2 })},
		{"fairground", "without a bridge", everyStation(func(s *track.Station) { s.Flags = 0 })},
		{"airfield", "a wall stands on the road", everyStation(func(s *track.Station) { s.Edges[track.Left].Wall = 30 * fixed.One })},
		{"oval", "folds back", everyStation(func(s *track.Station) { s.Edges[track.Left].Wall = 34 * fixed.One })},
		{"oval", "the wall is open", everyStation(func(s *track.Station) { s.Edges[track.Right].Wall = -9 * fixed.One })},
		{"oval", "scenery (stand)", func(t *track.Track) { t.Scenery[0].Pos = t.Stations[9].Point(16 * fixed.One) }},
		{"causeway", "scenery (water)", func(t *track.Track) { t.Scenery[0].Base = fixed.One }},
		{"oval", "a coin is off the road", func(t *track.Track) { t.Coins[0].Place = t.Place(0, 10*fixed.One) }},
		{"oval", "two grid places touch", func(t *track.Track) { t.Grid[1] = t.Grid[0] }},
		{"harbour", "racing line touches", func(t *track.Track) { t.Stacks[0].Place = t.Place(0, t.Stations[0].Line) }},
	} {
		spoilt := builtin(t, c.id)
		c.spoil(spoilt)
		if problems := fmt.Sprint(Check(spoilt)); !strings.Contains(problems, c.fault) {
			t.Errorf("%s: want %q, got %.300s", c.id, c.fault, problems)
		}
	}
}
