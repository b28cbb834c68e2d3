package rollback

import (
	"bytes"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

// prediction is what a session knows of the frames that are not sealed, and what it has made of them.
type prediction struct {
	// stepped has the inputs that the predicted state was given, and those of the frame before. All had frame's marks.
	stepped rowRing
	frame   core.PackedFrame

	// forecast has the host's rows for the ticks from forecastFrom up to forecastEnd.
	forecast                  rowRing
	forecastFrom, forecastEnd core.Tick
	sequence                  uint8
	// doubtedUntil is the tick before which a forecast has changed since the stepped rows were last checked.
	doubtedUntil core.Tick
	scratch      []byte
}

func newPrediction(width int, window, horizon core.Tick) prediction {
	return prediction{
		stepped: newRowRing(2*window+1, width), forecast: newRowRing(horizon, width), scratch: make([]byte, width),
	}
}

func (p *prediction) dropForecast() {
	p.doubtedUntil = max(p.doubtedUntil, p.forecastEnd)
	p.forecastFrom, p.forecastEnd = noTick, noTick
}

// receiveForecast takes the forecast of a downlink whose frames have been taken, unless it has a newer one.
func (s *Session) receiveForecast(down *packet.Downlink, end core.Tick) error {
	p := &s.prediction
	if p.forecastFrom != s.frames.end {
		p.dropForecast()
	}
	if len(down.Forecast) == 0 || end != s.frames.end || p.forecastFrom == end && int8(down.Sequence-p.sequence) <= 0 {
		return nil
	}
	p.dropForecast()
	last := s.frames.at(end - 1)
	before, tick := last.Inputs, end
	for coded := down.Forecast; len(coded) > 0; tick++ {
		if tick-end == s.horizon {
			return packet.Malformed("a forecast has more than %d rows", s.horizon)
		}
		row := p.forecast.at(tick)
		copy(row, before)
		guessRow(s.sealed, row, Seats(last.Marks.Present))
		var err error
		if coded, _, err = s.codec.ApplyRow(row, coded, last.Marks.Present); err != nil {
			return err
		}
		before = row
	}
	p.forecastFrom, p.forecastEnd, p.sequence = end, tick, down.Sequence
	p.doubtedUntil = max(p.doubtedUntil, tick)
	return nil
}

// guess fills a row with the best inputs known for a tick, going on from those stepped for the tick before.
func (s *Session) guess(row []byte, tick core.Tick) {
	p := &s.prediction
	size, present := s.codec.Size, Seats(p.frame.Marks.Present)
	var own Seats
	if tick >= s.inputs.first && tick < s.inputs.next {
		own = present & s.seats
	}
	if tick >= p.forecastFrom && tick < p.forecastEnd {
		copy(row, p.forecast.at(tick))
	} else {
		copy(row, p.stepped.at(tick-1))
		guessRow(s.sealed, row, present&^own)
	}
	given := s.inputs.rows.at(tick)
	for seat := range own.All() {
		copy(row[seat*size:][:size], given[seat*size:])
	}
}

// checkAgainstSealed marks the predicted state as stale unless it stepped this very frame.
func (s *Session) checkAgainstSealed(tick core.Tick, sealed *core.PackedFrame) {
	p := &s.prediction
	if tick >= s.predicted.Tick() {
		s.stale = true
	} else if sealed.Marks != p.frame.Marks || len(sealed.Commands) > 0 || !bytes.Equal(sealed.Inputs, p.stepped.at(tick)) {
		s.stale, s.wrongFrom = true, tick
	}
}

// checkAgainstForecast marks the predicted state as stale if it would now be given other inputs.
func (s *Session) checkAgainstForecast() {
	p := &s.prediction
	for tick := s.sealed.Tick(); !s.stale && tick < min(p.doubtedUntil, s.predicted.Tick()); tick++ {
		if s.guess(p.scratch, tick); !bytes.Equal(p.scratch, p.stepped.at(tick)) {
			s.stale, s.wrongFrom = true, tick
		}
	}
	p.doubtedUntil = noTick
}

// predict steps the predicted state up to the tick that is to be shown.
func (s *Session) predict() error {
	frame := &s.prediction.frame
	for tick := s.predicted.Tick(); tick < s.pace.shown && !s.predicted.Over(); tick++ {
		frame.Inputs = s.prediction.stepped.at(tick)
		s.guess(frame.Inputs, tick)
		if err := s.step(s.predicted, frame); err != nil {
			return err
		}
		// A state that is known to be wrong could repeat an event that has been confirmed.
		if events := s.predicted.Events(); len(events) > 0 && !s.stale {
			s.events.predicted(events)
		}
	}
	return nil
}

func (s *Session) rewind() {
	if s.wrongFrom != noTick {
		depth := int(s.predicted.Tick() - s.wrongFrom)
		s.output.Rewound = depth
		s.stats.Rewinds++
		s.stats.Depths[min(depth, len(s.stats.Depths)-1)]++
	}
	s.stale, s.wrongFrom = false, noTick
	s.predicted.CopyFrom(s.sealed)
	before := s.sealed.Tick() - 1
	s.prediction.frame.Marks = s.frames.at(before).Marks
	copy(s.prediction.stepped.at(before), s.frames.at(before).Inputs)
	s.events.rewind()
}
