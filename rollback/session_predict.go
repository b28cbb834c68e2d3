package rollback

import (
	"bytes"
	"encoding/binary"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

// prediction is what a session knows of the frames that are not sealed, and what it has made of them.
type prediction struct {
	// stepped has the inputs that the predicted state was given, and those of the frame before. All had frame's marks.
	stepped rowRing
	frame   core.PackedFrame
	// ownMask covers the bytes of ownSeats in a row.
	ownSeats Seats
	ownMask  []byte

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
		stepped: newRowRing(2*window+1, width), forecast: newRowRing(horizon, width),
		ownMask: make([]byte, width), scratch: make([]byte, width),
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

// guess fills a row with the best inputs known for a tick, going on from those that were stepped before it.
func (s *Session) guess(row, before []byte, tick core.Tick) {
	p := &s.prediction
	present := Seats(p.frame.Marks.Present)
	own := present & s.seats
	if tick < s.inputs.first || tick >= s.inputs.next {
		own = 0
	}
	if own != p.ownSeats {
		p.maskOwn(own, s.codec.Size)
	}
	if tick >= p.forecastFrom && tick < p.forecastEnd {
		before = p.forecast.at(tick)
	} else if s.sealed.Guesses() {
		copy(row, before)
		guessRow(s.sealed, row, present&^own)
		before = row
	}
	// The own inputs are blended in by words, as rows are too short for copy to be quick.
	le, size := binary.LittleEndian, len(row)
	others, given, mask := before[:size:size], s.inputs.rows.at(tick)[:size:size], p.ownMask[:size:size]
	at := 0
	for ; at <= size-8; at += 8 {
		set := le.Uint64(mask[at : at+8])
		le.PutUint64(row[at:at+8], le.Uint64(others[at:at+8])&^set|le.Uint64(given[at:at+8])&set)
	}
	for ; at < size; at++ {
		row[at] = others[at]&^mask[at] | given[at]&mask[at]
	}
}

func (p *prediction) maskOwn(seats Seats, size int) {
	clear(p.ownMask)
	p.ownSeats = seats
	for seat := range seats.All() {
		for i := range size {
			p.ownMask[seat*size+i] = 0xff
		}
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
		stepped := p.stepped.at(tick)
		if tick >= p.forecastFrom && tick < p.forecastEnd && bytes.Equal(stepped, p.forecast.at(tick)) {
			continue
		}
		if s.guess(p.scratch, p.stepped.at(tick-1), tick); !bytes.Equal(p.scratch, stepped) {
			s.stale, s.wrongFrom = true, tick
		}
	}
	p.doubtedUntil = noTick
}

// predict steps the predicted state up to the tick that is to be shown.
func (s *Session) predict() error {
	frame := &s.prediction.frame
	frame.Inputs = s.prediction.stepped.at(s.predicted.Tick() - 1)
	for tick := s.predicted.Tick(); tick < s.pace.shown && !s.predicted.Over(); tick++ {
		row := s.prediction.stepped.at(tick)
		s.guess(row, frame.Inputs, tick)
		frame.Inputs = row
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
