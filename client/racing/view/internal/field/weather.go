package field

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

// forecast is the weather of a state. Cloud gathers over the half lap before rain, and breaks up as the road dries.
func forecast(s *sim.State, t *track.Track) render.Weather {
	const gathered = 0.75
	wetness, leader := world.Float(s.Wetness), &s.Racers[s.Order[0]]
	switch {
	case s.Raining():
		return render.Weather{Cloud: geom.Lerp(gathered, 1, wetness), Rain: geom.Lerp(0.3, 1, wetness), Wetness: wetness}
	case wetness == 0 && leader.Lap < s.RainLap:
		lapsToGo := float32(s.RainLap-1) - world.Float(leader.Distance)/world.Float(t.Length)
		return render.Weather{Cloud: gathered * geom.Ease(lapsToGo, 0.5, 0)}
	}
	return render.Weather{Cloud: 0.45 * wetness, Wetness: wetness}
}

// changeWeather lets rain start and stop over some seconds, though the state has it happen in a tick.
func (f *Field) changeWeather() {
	if !f.settled || f.Step == longestStep {
		f.Weather = f.forecast
	}
	f.Wetness = f.forecast.Wetness
	f.Cloud = geom.Lerp(f.Cloud, f.forecast.Cloud, geom.Settle(f.Step, 3))
	f.Rain = geom.Lerp(f.Rain, f.forecast.Rain, geom.Settle(f.Step, 1.5))
}
