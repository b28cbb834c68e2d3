package flow

import (
	"slices"
	"strings"

	"github.com/retick/retick/client/racing/championship"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/verdict"
	"github.com/retick/retick/sim/weekend"
)

// RoundOutcome says how the sessions that a championship's round has run so far have gone.
func RoundOutcome(season *championship.Season, run [][]sim.Result) string {
	if len(run) == 0 {
		return ""
	}
	last, stage := run[len(run)-1], season.Stages()[len(run)-1]
	mine := last[slices.IndexFunc(last, func(r sim.Result) bool { return r.Racer == championship.Player })]
	switch {
	case stage.Session == sim.Practice && mine.BestLapTicks == 0:
		return "you set no time in " + strings.ToLower(stage.Label)
	case stage.Session.Timed():
		return "you are " + verdict.Ordinal(mine.Place) + " after " + strings.ToLower(stage.Label)
	case last[0].Retired:
		return "nobody finished"
	}
	return wording.JoinPresent(
		"won by "+wording.Isolated(season.RacerName(last[0].Racer)),
		wording.Either(mine.Retired, "you retired", "you came "+verdict.Ordinal(mine.Place)+", "+wording.Counted(weekend.Points(mine), "point")),
	)
}
