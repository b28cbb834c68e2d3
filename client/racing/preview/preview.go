// Package preview makes the words and the picture with which a link to a race unfurls. It runs on the server.
package preview

import (
	"fmt"
	"strings"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/server"
)

const podium = 3

// Of reruns a race, so that its link can say who won and where.
func Of(race *replay.Replay) (server.Preview, error) {
	player, err := replay.NewPlayer(sim.Game.Rules, race)
	for err == nil && !player.Done() {
		err = player.Step()
	}
	if err != nil {
		return server.Preview{}, err
	}
	standings, err := lobby.StandingsOf(player.Match())
	if err != nil {
		return server.Preview{}, err
	}
	course := sim.CourseOf(player.Match())
	length, verb, timed := fmt.Sprint(course.Setup.Laps, " laps"), " wins at ", course.Setup.Session.Timed()
	preview := server.Preview{Title: "A race at " + course.Track.Name}
	if course.Setup.Laps == 1 {
		length = "1 lap"
	}
	if timed {
		length, verb = course.Setup.Session.Title(), " is fastest at "
		preview.Title = length + " at " + course.Track.Name
	}
	var finishers picks.Standings
	var lines []string
	for _, s := range standings {
		if timed { // It ranks by best lap, whether or not the car saw the flag.
			s.Finished, s.Ticks = s.BestLapTicks > 0, s.BestLapTicks
		}
		if s.Finished && len(finishers) < podium {
			finishers = append(finishers, s)
			lines = append(lines, fmt.Sprintf("%d. %s %s", s.Place, s.Name, sim.FormatTicks(s.Ticks)))
		}
	}
	if len(finishers) > 0 {
		preview.Title = finishers[0].Name + verb + course.Track.Name
	}
	preview.Description = strings.Join(append(lines, length, "Watch it, or take over and drive on."), " · ")
	preview.Image, err = drawCard(course.Track, length, finishers)
	return preview, err
}
