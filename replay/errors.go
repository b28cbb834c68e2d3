package replay

import (
	"errors"
	"fmt"

	"github.com/retick/retick/core"
)

// The causes for which a file is refused. One from a later build gives [core.ErrNeedsNewerVersion], and one of
// another game [core.ErrOtherGame].
var (
	ErrNotReplay = errors.New("not a Retick replay")
	ErrDamaged   = errors.New("damaged")
	ErrCutShort  = errors.New("cut short")
	ErrTooLarge  = errors.New("too large")
)

var errFileTooLarge = fmt.Errorf("%w: a replay has up to %d MiB", ErrTooLarge, MaxFileBytes>>20)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// MismatchError means that a rerun reached another state than the recording did.
type MismatchError struct {
	Tick               core.Tick
	Recorded, Computed uint64
}

func (e *MismatchError) Error() string {
	return fmt.Sprintf("the checksum at tick %d is %016x, and %016x was recorded", e.Tick, e.Computed, e.Recorded)
}
