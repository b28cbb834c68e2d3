package jsonreplay

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// MaxBytes is the largest JSON that Import reads: about four hours of eight analog sticks.
const MaxBytes = 512 << 20

var errTooLarge = fmt.Errorf("%w: the JSON may have up to %d MiB", replay.ErrTooLarge, MaxBytes>>20)

// Imported is a match that was run from JSON.
type Imported struct {
	// File is its replay.
	File []byte
	// Match is its last state.
	Match *core.Match
	// Unused is the number of frames that were left when the rules ended the match.
	Unused core.Tick
}

// Import runs the match that JSON in the form of [Export] describes. Keys may come in any order and case. An unknown
// key or a value out of range is an error that gives its line, column and path. The match lasts as long as the seat
// with the most ticks, and a seat is empty after its last segment.
func Import(rules *core.Rules, source io.Reader) (Imported, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), MaxBytes+1))
	if err != nil {
		return Imported{}, err
	}
	if len(text) > MaxBytes {
		return Imported{}, errTooLarge
	}
	doc, err := parseDocument(rules, text)
	if err != nil {
		return Imported{}, err
	}
	spec, err := doc.spec(rules)
	if err != nil {
		return Imported{}, err
	}
	match, err := rules.Start(spec)
	if err != nil {
		return Imported{}, fmt.Errorf("/setup: %w", err)
	}
	ticks, err := doc.length()
	if err != nil {
		return Imported{}, err
	}
	file, err := doc.record(match, ticks)
	return Imported{File: file, Match: match, Unused: ticks - match.Tick()}, err
}

func (d *document) spec(rules *core.Rules) (core.Spec, error) {
	if len(d.Seats) == 0 || len(d.Seats) > core.MaxSeats {
		return core.Spec{}, fmt.Errorf("/seats: there are %d, and there must be from 1 to %d", len(d.Seats), core.MaxSeats)
	}
	if d.Seed == nil {
		return core.Spec{}, errors.New("/seed: it is missing")
	}
	if d.Speed != 0 && (d.Speed < core.MinSpeed || d.Speed > core.MaxSpeed) {
		return core.Spec{}, fmt.Errorf("/speed: it is %d, and must be a percentage from %d to %d", d.Speed, core.MinSpeed, core.MaxSpeed)
	}
	spec, err := rules.NewSpec(uint64(*d.Seed), len(d.Seats), d.Setup, d.Assets...)
	spec.Revision, spec.Speed = d.Revision, d.Speed
	for i, seat := range d.Seats {
		if len(seat.Name) > core.MaxNameBytes {
			return spec, fmt.Errorf("/seats/%d/name: it is longer than %d bytes", i, core.MaxNameBytes)
		}
		if seat.Name != "" {
			spec.Names = append(append(spec.Names, make([]string, i-len(spec.Names))...), seat.Name)
		}
	}
	return spec, err
}

// length returns the number of frames, and checks that the commands lie within them.
func (d *document) length() (core.Tick, error) {
	longest := core.Tick(0)
	for i, seat := range d.Seats {
		ticks := core.Tick(0)
		for j, s := range seat.Segments {
			if s.ticks == 0 {
				return 0, fmt.Errorf("/seats/%d/segments/%d: it has no ticks", i, j)
			}
			if ticks += s.ticks; ticks > replay.MaxTicks {
				return 0, fmt.Errorf("/seats/%d/segments/%d: it ends past the limit of %d ticks", i, j, replay.MaxTicks)
			}
		}
		longest = max(longest, ticks)
	}
	for i, command := range d.Commands {
		switch {
		case command.Tick < 0 || command.Tick >= longest:
			return 0, fmt.Errorf("/commands/%d/tick: it is %d, and the frames are from 0 to %d", i, command.Tick, longest-1)
		case int(command.Seat) >= len(d.Seats):
			return 0, fmt.Errorf("/commands/%d/seat: it is %d, and the seats are from 0 to %d", i, command.Seat, len(d.Seats)-1)
		case len(command.Data) > core.MaxCommandBytes:
			return 0, fmt.Errorf("/commands/%d/data: it is longer than %d bytes", i, core.MaxCommandBytes)
		}
	}
	return longest, nil
}

// record steps the match over the document's frames, which it uses up.
func (d *document) record(match *core.Match, ticks core.Tick) ([]byte, error) {
	slices.SortStableFunc(d.Commands, func(a, b command) int { return cmp.Compare(a.Tick, b.Tick) })
	return replay.Record(match, func(frame *core.PackedFrame) error {
		if match.Tick() >= ticks {
			return io.EOF
		}
		d.takeFrame(frame, match)
		return nil
	})
}

func (d *document) takeFrame(frame *core.PackedFrame, match *core.Match) {
	size := match.InputLayout().Size
	for i := range d.Seats {
		var now segment
		if left := &d.Seats[i].Segments; len(*left) > 0 {
			now = (*left)[0]
			if (*left)[0].ticks--; now.ticks == 1 {
				*left = (*left)[1:]
			}
		}
		frame.Marks.Set(i, now.mark)
		copy(frame.Inputs[i*size:], now.input[:size])
	}
	frame.Commands = frame.Commands[:0]
	for ; len(d.Commands) > 0 && d.Commands[0].Tick == match.Tick(); d.Commands = d.Commands[1:] {
		frame.Commands = append(frame.Commands, core.Command{Seat: d.Commands[0].Seat, Data: d.Commands[0].Data})
	}
}
