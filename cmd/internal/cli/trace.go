package cli

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/soak"
)

// maxTraceBytes is over a day of eight seats.
const maxTraceBytes = 256 << 20

// ReadTrace reads the file given with --trace, which has the inputs of so many seats for each tick.
func ReadTrace(path string, seats int, layout *core.InputLayout) (*soak.Trace, error) {
	data, err := ReadUpTo(path, maxTraceBytes+1)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err // InFile names the file
	}
	if len(data) > maxTraceBytes {
		err = fmt.Errorf("a trace has at most %d MiB", maxTraceBytes>>20)
	}
	if err != nil {
		return nil, InFile(path, err)
	}
	trace, err := soak.NewTrace(data, seats, layout)
	return trace, InFile(path, err)
}
