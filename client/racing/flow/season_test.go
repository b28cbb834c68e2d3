package flow_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/weekend"
)

func (b *tab) beginSeason() {
	b.BeginSeason(picks.Race{Laps: 1, Minutes: 1, Bots: "ace", Format: picks.ShortWeekend}, sim.Formula, weekend.DefaultCalendar()[:1])
}

func (b *tab) hasSessions(count int) {
	b.t.Helper()
	b.until("the championship", func() bool {
		return !b.Season.Busy() && b.Season.Current != nil && len(b.Season.Current.Replays) == count
	})
}

func TestTwoTabsShareOneChampionship(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		first := visit("/?championship")
		first.beginSeason()
		second := first.beside("/?championship")
		second.hasSessions(0)
		second.SkipSeasonToRace()
		second.hasSessions(1)
		if first.DriveSeason(); first.Visit != nil {
			t.Error("a tab drives a session that another has run")
			first.Leave()
			first = first.reload()
		}
		first.hasSessions(1)
		first.DriveSeason()
		first.retire()
		first.hasSessions(2)

		second.beginSeason()
		second.isTold("Replace the championship?")()
		first = first.reload()
		first.reaches(flow.ResultsPage)
		_, onward := first.Onward()
		onward()
		first.isAt(flow.ChampionshipPage, "/?championship")
	})
}

func TestAnOpenChampionshipOutlivesAClearedStorage(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/?championship")
		b.beginSeason()
		b.browser.Lasting().Remove("championship")
		b.DriveSeason()
		b.hasSessions(0)
		b.beside("/?championship").hasSessions(0)
	})
}

func TestEachRunOfATestPlaysTheSameMatches(t *testing.T) {
	var runs [2]string
	for i := range runs {
		inWorld(t, func(t *testing.T, visit func(string) *tab) {
			b := visit("/?track=oval&laps=1&bots=none")
			b.reaches(flow.RacePage)
			b.world.Run(time.Second)
			other := visit("/?championship")
			other.beginSeason()
			runs[i] = fmt.Sprint(b.Visit.Match.Spec().Seed, other.Season.Current.Terms.Seed, lobby.QuickPicks().Track)
		})
	}
	if runs[0] != runs[1] {
		t.Errorf("the seeds are %s, and then %s", runs[0], runs[1])
	}
}
