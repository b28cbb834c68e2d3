// Package job is what the gate and its runners say to each other.
//
// Jobs go to a runner's standard input and results come from its standard
// output, one result for each job and in order. Each is a line of base64 msgpack
// behind a mark, so whatever else a game prints does no harm.
package job

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"errors"
	"io"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
)

const mark = "retick-gate-1:"

// SnapshotBytes bounds what one result holds of a large state.
const SnapshotBytes = 2 << 20

// Job is work on one replay. With nothing else set, it asks for the checksums.
type Job struct {
	Replay []byte
	// Window asks for the states of some ticks.
	Window *Window
	// Compare asks for the fields in which two snapshots differ.
	Compare [][]byte
	// Sync asks for the sync test, whose fault is the result's Error.
	Sync bool
	// AskFloats asks whether any of the runner's games has floats. It needs no replay.
	AskFloats bool
}

// Window is a range of ticks, with both ends included.
type Window struct{ From, To core.Tick }

// Result is as much as a job got done.
type Result struct {
	// Checksums end at the first that is not the recorded one.
	Checksums []core.Checksum
	// Sums has the checksum of each tick of a window, and Snapshots the first
	// states of it: as many as it takes to reach [SnapshotBytes].
	Sums      []uint64
	Snapshots [][]byte
	Fields    []core.FieldDiff
	Floats    bool
	// Error is why the job stopped short, and Tick is where.
	Error    string
	Tick     core.Tick
	Panicked bool
}

// Write sends one message.
func Write[M Job | Result](w io.Writer, message *M) error {
	encoded, err := wire.Marshal(message)
	if err != nil {
		return err
	}
	line := base64.StdEncoding.AppendEncode([]byte("\n"+mark), encoded)
	_, err = w.Write(append(line, '\n'))
	return err
}

// Read passes each message to handle, until r ends.
func Read[M Job | Result](r io.Reader, handle func(*M) error) error {
	lines := bufio.NewReaderSize(r, 64<<10)
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		text, marked := bytes.CutPrefix(line, []byte(mark))
		if !marked {
			continue
		}
		encoded, err := base64.StdEncoding.AppendDecode(nil, text)
		if err != nil {
			return err
		}
		var message M
		if err := wire.Unmarshal(encoded, &message); err != nil {
			return err
		}
		if err := handle(&message); err != nil {
			return err
		}
	}
}
