package rewind

import (
	"errors"
	"fmt"
	"strings"

	"github.com/retick/retick/core"
)

// Cause is what the sync test saw go wrong.
type Cause string

// The causes of a [Fault].
const (
	StartDiffers     Cause = "starting the same match twice gave two states"
	StateDiffers     Cause = "stepping again after a rewind gave another state"
	EventsDiffer     Cause = "stepping again after a rewind gave other events"
	DataIsWritten    Cause = "the step wrote to the match's constant data"
	OverWrites       Cause = "the over function wrote to the state"
	NextMatchDiffers Cause = "playing the same match a second time went otherwise"
)

// ErrNoTicks is the error for a match that ends before its first step, so that a test of nothing does not pass.
var ErrNoTicks = errors.New("the match has no tick to test: is it over from the start with this setup?")

var hints = map[Cause]string{
	StateDiffers:     "Look for a value kept outside the state or left out of it, slices that share memory, a pointer to a package's variable that core.Constant does not list, map order, addresses, cap(s), s == nil, or a later revision's field.",
	NextMatchDiffers: "Look for a package variable that the first match changed, such as a slice put in the state without slices.Clone.",
}

const shownFields = 10

// Fault is the error for rules that do not survive a rewind.
type Fault struct {
	// Tick is that of the state after the step at fault.
	Tick  core.Tick
	Cause Cause
	// Fields has the first value as A, and the later one as B.
	Fields []core.FieldDiff
}

func (f *Fault) Error() string {
	var text strings.Builder
	text.WriteString(string(f.Cause))
	for _, field := range f.Fields[:min(len(f.Fields), shownFields)] {
		fmt.Fprintf(&text, "\n  tick %d %s: first %s, then %s", f.Tick, field.Path, field.A, field.B)
	}
	if len(f.Fields) > shownFields {
		text.WriteString("\n  and more fields")
	}
	if hint := hints[f.Cause]; hint != "" {
		text.WriteString("\n  " + hint)
	}
	return text.String()
}
