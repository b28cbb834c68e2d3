// Package preview makes the words and the picture with which a link to a race unfurls. It runs on the server,
// and in kept builds.
package preview

import (
	"fmt"
	"strings"

	"github.com/retick/retick/replay"
	link "github.com/retick/retick/replay/preview"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/verdict"
)

const podium = 3

// Of reruns a race, so that its link can say who won and where.
func Of(race *replay.Replay) (link.Preview, error) {
	player, err := replay.NewPlayer(sim.Game.Rules, race)
	for err == nil && !player.Done() {
		err = player.Step()
	}
	if err != nil {
		return link.Preview{}, err
	}
	standings, err := lobby.StandingsOf(player.Match())
	if err != nil {
		return link.Preview{}, err
	}
	course := sim.CourseOf(player.Match())
	length, subject := fmt.Sprint(course.Setup.Laps, " laps"), "A race"
	if course.Setup.Laps == 1 {
		length = "1 lap"
	}
	if session := course.Setup.Session; session.Timed() {
		length, subject = session.Title(), session.Title()
	}
	outcome := verdict.Of(standings, verdict.Session{}, verdict.Viewer{})
	if outcome.Winner != nil {
		subject = outcome.Heading
	}
	var finishers []verdict.Row
	var lines []string
	for _, row := range outcome.Rows {
		// The podium, and every player, since one of them sent the link.
		onPodium, player := row.Ranked && row.Place <= podium, row.Human || row.StandInPercent > 0
		line := row.Name + " " + row.Time
		if row.Ranked {
			line = fmt.Sprintf("%d. %s", row.Place, line)
		}
		if player && row.Note != "" {
			line += " (" + row.Note + ")"
		}
		if onPodium {
			finishers = append(finishers, row)
		}
		if onPodium || player {
			lines = append(lines, line)
		}
	}
	preview := link.Preview{Title: subject + " at " + course.Track.Name}
	preview.Description = strings.Join(append(lines, length, "Watch it, or take over and drive on."), " · ")
	preview.Image, err = drawCard(course.Track, length, finishers)
	return preview, err
}
