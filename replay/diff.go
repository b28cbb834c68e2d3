package replay

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"

	"github.com/retick/retick/core"
)

// Parting is the first difference of one kind between two replays.
type Parting struct {
	Tick   core.Tick        `json:"tick"`
	Fields []core.FieldDiff `json:"fields"`
}

// Difference is where two replays part. They are the same match if all of it is nil.
type Difference struct {
	// Frame is the first frame that differs. Its fields are such as Seats[2].Steer, Seats[2].mark and commands.
	Frame *Parting `json:"frame"`
	// State is the first state that differs. A state's tick is one more than that of the frame that led to it.
	State *Parting `json:"state"`
	// End is set if one replay stops before the states part. Its one field is ticks.
	End *Parting `json:"end"`
}

// Same reports whether nothing differs.
func (d Difference) Same() bool { return d == Difference{} }

// DiffError says which of the two replays could not be played.
type DiffError struct {
	// Second is false for the first replay.
	Second bool
	Err    error
}

func (e *DiffError) Error() string { return e.Err.Error() }
func (e *DiffError) Unwrap() error { return e.Err }

// Diff plays two replays side by side from tick 0 until their states part.
func Diff(a, b *Player) (Difference, error) {
	var found Difference
	if revA, revB := a.replay.Spec.Revision, b.replay.Spec.Revision; revA != revB {
		return found, fmt.Errorf("they have revisions %d and %d of the rules, whose states cannot be compared", revA, revB)
	}
	for {
		if fields := a.match.Diff(b.match); len(fields) > 0 {
			found.State = &Parting{a.match.Tick(), fields}
			return found, nil
		}
		if a.Done() || b.Done() {
			if a.Done() != b.Done() {
				ticks := core.FieldDiff{Path: "ticks", A: fmt.Sprint(a.replay.Ticks), B: fmt.Sprint(b.replay.Ticks)}
				found.End = &Parting{a.match.Tick(), []core.FieldDiff{ticks}}
			}
			return found, nil
		}
		for _, player := range [...]*Player{a, b} {
			if err := player.Step(); err != nil {
				return found, &DiffError{Second: player == b, Err: err}
			}
		}
		if found.Frame == nil && !a.frame.Equal(b.frame) {
			found.Frame = &Parting{a.match.Tick() - 1, diffFrames(a, b)}
		}
	}
}

func diffFrames(a, b *Player) []core.FieldDiff {
	var diffs []core.FieldDiff
	compare := func(path, inA, inB string) {
		if inA != inB {
			diffs = append(diffs, core.FieldDiff{Path: path, A: inA, B: inB})
		}
	}
	seatsA, seatsB := a.replay.Spec.Seats, b.replay.Spec.Seats
	compare("len(Seats)", strconv.Itoa(seatsA), strconv.Itoa(seatsB))
	inputsA, inputsB := a.frame.Inputs, b.frame.Inputs
	for seat := range min(seatsA, seatsB) {
		prefix := fmt.Sprintf("Seats[%d].", seat)
		compare(prefix+"mark", a.frame.Marks.Of(seat).String(), b.frame.Marks.Of(seat).String())
		for _, field := range a.match.InputLayout().Fields {
			compare(prefix+field.Name, field.Format(inputsA), field.Format(inputsB))
			inputsA, inputsB = inputsA[field.Size:], inputsB[field.Size:]
		}
	}
	compare("commands", describeCommands(a.frame.Commands), describeCommands(b.frame.Commands))
	return diffs
}

func describeCommands(commands []core.Command) string {
	var text []byte
	for _, command := range commands {
		text = fmt.Appendf(text, "seat %d %q ", command.Seat, command.Data)
	}
	return cmp.Or(string(bytes.TrimSpace(text)), "none")
}
