package rollback

// An input waits at the host for a margin before its frame is sealed. The host passes it on meanwhile, in a forecast:
// the frames that it would seal if nothing more came. A forecast is made from the seats and never read back into
// them, so it cannot change a frame.

import (
	"bytes"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

// forecast is what a host expects of its next frames.
type forecast struct {
	// coded has the rows from the next frame's on, each against the guess that follows the one before. It stops after
	// the last that is not that guess.
	coded []byte
	// next is the row that sessions will have predicted for the next frame.
	next []byte
	// end is a tick from which no input that has come differs from its guess.
	end      core.Tick
	outdated bool
	// row and guess are scratch space.
	row, guess []byte
}

func newForecast(width int) forecast {
	return forecast{
		coded: make([]byte, 0, packet.MaxForecastBytes), outdated: true,
		next: make([]byte, width), row: make([]byte, width), guess: make([]byte, width),
	}
}

// forecasts reports whether inputs may be seen before their seal. Where the host waits, a player could hold back
// until the others had shown their hands.
func (h *Host) forecasts() bool { return h.options.MaxWait == 0 }

// noteNews says that some seats' inputs before a tick are not what their sessions' rivals guess. With no seats, it is
// news to every session.
func (h *Host) noteNews(from Seats, end core.Tick) {
	if h.forecasts() {
		h.forecast.end, h.forecast.outdated = max(h.forecast.end, end), true
		h.tellAllBut(from)
	}
}

// tellAllBut has a datagram sent soon to each session, but for the one that has the given seats.
func (h *Host) tellAllBut(source Seats) {
	for _, p := range h.peers {
		if p.seats != 0 && p.seats&source == 0 && p.pad == nil {
			p.news = true
			h.urgent = h.urgent || p.allowance > 0
		}
	}
}

func (h *Host) updateForecast() {
	f, match, size := &h.forecast, h.live.match, h.layout.Size
	f.outdated, f.coded = false, f.coded[:0]
	tip, present := match.Tick(), Seats(h.live.frame.Marks.Present)
	copy(f.next, h.live.frame.Inputs)
	guessRow(match, f.next, present)
	if f.end <= tip || match.Over() {
		return
	}
	kept := 0
	copy(f.row, f.next)
	for tick := tip; tick < f.end; tick++ {
		if tick > tip {
			guessRow(match, f.row, present)
		}
		copy(f.guess, f.row)
		for index := range present.All() {
			if seat, input := &h.seats[index], f.row[index*size:][:size]; seat.has(tick) {
				copy(input, seat.inputs.at(tick))
			} else if tick == tip {
				copy(input, seat.given)
				match.Guess(input)
			}
		}
		f.coded = h.codec.AppendRow(f.coded, f.guess, f.row, uint32(present), false)
		if len(f.coded) > packet.MaxForecastBytes || tick-tip == h.horizon {
			h.tellAllBut(0) // each seal brings more into view
			break
		}
		if !bytes.Equal(f.row, f.guess) {
			kept = len(f.coded)
		}
		if tick == tip {
			copy(f.next, f.row)
		}
	}
	f.coded = f.coded[:kept]
}

// guessRow turns the inputs of some seats into the guesses for their next.
func guessRow(match *core.Match, row []byte, seats Seats) {
	if match.Guesses() {
		guessEach(match, row, seats)
	}
}

func guessEach(match *core.Match, row []byte, seats Seats) {
	size := match.InputLayout().Size
	for seat := range seats.All() {
		match.Guess(row[seat*size:][:size])
	}
}
