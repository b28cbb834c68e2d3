package sim

import (
	"fmt"
	"testing"

	"github.com/retick/retick/core"
)

func TestRubberBandPullsOnBotsAlone(t *testing.T) {
	for _, c := range []struct {
		level       BotLevel
		mark        core.Mark
		lead, speed float64
	}{
		{Basic, core.Empty, -300, 31.8}, {Ace, core.Empty, -300, 31.8}, {Pro, core.Empty, -30, 30},
		{Basic, core.Empty, 300, 25.8}, {Pro, core.Empty, 300, 27.9}, {Ace, core.Empty, 300, 30},
		{Basic, core.Present, -300, 30}, {Basic, core.Away, 300, 30},
	} {
		r := underWay(t, 2, Setup{Bots: c.level})
		r.frame.Marks.Set(0, c.mark)
		r.place(1, 1700-c.lead, 20, 0)
		k := r.place(0, 1700, 0, 30)
		for range second {
			k.Distance = num(1700)
			r.run(1, flatOut)
		}
		about(t, fmt.Sprintf("%+v", c), k.Speed, c.speed, 0.02)
	}
}

func TestAFinisherDoesNotHoldTheRubberBand(t *testing.T) {
	r := underWay(t, 2, Setup{Laps: 1})
	r.place(0, 1601, 0, 0)
	r.run(1)
	equal(t, "front", r.shared().stretchBand().front, r.Racers[1].Distance)
}
