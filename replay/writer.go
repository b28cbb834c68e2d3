package replay

//	chunk  first tick:uvarint ticks:uvarint checksums:u64... body:blob
//	end    ticks:uvarint checksum:u64
//
// A chunk has a checksum for each multiple of 60 that its frames bring the match to.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
)

// Writer records a match as it runs. Each Write that it makes is a whole number of sections, and after one fails it
// writes nothing more, so what it has written always parses.
type Writer struct {
	dst io.Writer
	err error
	// size is that of the file so far.
	size int
	// last is the match that Record last saw.
	last *core.Match

	compressed   bool
	chunkTicks   int
	block        frameBlock
	commandBytes int
	checksums    []byte

	lanes        laneEncoder
	payload, out []byte
}

var errFinished = errors.New("the replay is already finished")

// NewWriter writes the header of a match that is at tick 0.
func NewWriter(dst io.Writer, match *core.Match) (*Writer, error) {
	if match.Tick() != 0 {
		return nil, fmt.Errorf("a replay starts at tick 0, and the match is at tick %d", match.Tick())
	}
	header := Header{Spec: match.Spec(), Input: match.InputLayout().Fields, Start: match.Checksum()}
	w := newWriter(dst, &header, match)
	return w, w.writeHeader(&header)
}

func newWriter(dst io.Writer, header *Header, match *core.Match) *Writer {
	shape := header.shape()
	w := &Writer{dst: dst, last: match, chunkTicks: min(header.Spec.TicksPerSecond(), shape.chunkTicks())}
	w.block.frameShape = shape
	return w
}

func (w *Writer) writeHeader(header *Header) error {
	encoded, err := wire.Marshal(header)
	if err != nil {
		return err
	}
	if w.compressed {
		encoded = appendDeflatedBlob(nil, encoded, nil)
	} else {
		encoded = appendStoredBlob(nil, encoded)
	}
	return w.write(appendSection(appendPreamble(nil), kindHeader, encoded))
}

// Ticks returns the number of frames recorded.
func (w *Writer) Ticks() core.Tick { return w.block.first + core.Tick(w.block.count()) }

// Record adds the frame that match has just stepped. It writes a chunk once it holds a second of frames.
func (w *Writer) Record(frame *core.PackedFrame, match *core.Match) error {
	if w.err == nil && match.Tick() != w.Ticks()+1 {
		return fmt.Errorf("the replay has %d frames, and the match is at tick %d", w.Ticks(), match.Tick())
	}
	checksum := uint64(0)
	if match.Tick()%core.ChecksumInterval == 0 {
		checksum = match.Checksum()
	}
	w.last = match
	return w.add(frame, checksum)
}

// add appends a frame. The checksum counts only if the frame is a 60th.
func (w *Writer) add(frame *core.PackedFrame, checksum uint64) error {
	if w.err != nil {
		return w.err
	}
	if w.err = w.admit(frame); w.err != nil {
		return w.err
	}
	w.block.add(frame)
	if w.Ticks()%core.ChecksumInterval == 0 {
		w.checksums = binary.LittleEndian.AppendUint64(w.checksums, checksum)
	}
	if w.block.count() >= w.chunkTicks || w.commandBytes >= chunkCommandBytes {
		return w.Flush()
	}
	return nil
}

// admit refuses a frame that a reader would.
func (w *Writer) admit(frame *core.PackedFrame) error {
	const commandOverhead = 5
	for _, command := range frame.Commands {
		w.commandBytes += commandOverhead + len(command.Data)
	}
	switch {
	case len(frame.Inputs) != w.block.rowSize()-marksSize:
		return fmt.Errorf("a frame has %d bytes of input, not %d", len(frame.Inputs), w.block.rowSize()-marksSize)
	case w.Ticks() >= MaxTicks:
		return fmt.Errorf("%w: a replay holds up to %d ticks", ErrTooLarge, MaxTicks)
	}
	return w.block.check(frame, ^uint32(0))
}

// Flush writes the frames that are not yet in a chunk.
func (w *Writer) Flush() error {
	count := w.block.count()
	if w.err != nil || count == 0 {
		return w.err
	}
	w.lanes.encode(&w.block, w.compressed)
	w.payload = binary.AppendUvarint(binary.AppendUvarint(w.payload[:0], uint64(w.block.first)), uint64(count))
	w.payload = append(w.payload, w.checksums...)
	if w.compressed {
		w.payload = appendDeflatedBlob(w.payload, w.lanes.body, w.lanes.breaks)
	} else {
		w.payload = appendStoredBlob(w.payload, w.lanes.body)
	}
	w.out = appendSection(w.out[:0], kindChunk, w.payload)
	if w.write(w.out) == nil {
		w.block.reset(w.Ticks())
		w.checksums, w.commandBytes = w.checksums[:0], 0
	}
	return w.err
}

// Finish writes the remaining frames and the end mark. The match must be as the last Record saw it.
func (w *Writer) Finish() error {
	if w.err == nil && w.last.Tick() != w.Ticks() {
		return fmt.Errorf("the replay has %d frames, and the match is at tick %d", w.Ticks(), w.last.Tick())
	}
	return w.finish(w.last.Checksum())
}

func (w *Writer) finish(checksum uint64) error {
	if err := w.Flush(); err != nil {
		return err
	}
	end := binary.LittleEndian.AppendUint64(binary.AppendUvarint(nil, uint64(w.Ticks())), checksum)
	if err := w.write(appendSection(nil, kindEnd, end)); err != nil {
		return err
	}
	w.err = errFinished
	return nil
}

func (w *Writer) write(sections []byte) error {
	if w.size += len(sections); w.size > MaxFileBytes {
		w.err = errFileTooLarge
		return w.err
	}
	_, w.err = w.dst.Write(sections)
	return w.err
}

// Compact rewrites a replay in large, compressed chunks. It needs no rules, and keeps the checksums as they are. A
// replay that is cut short stays so.
func Compact(data []byte) ([]byte, error) {
	replay, err := Parse(data)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	w := newWriter(&out, &replay.Header, nil)
	w.compressed, w.chunkTicks = true, w.block.chunkTicks()
	if err := replay.copyTo(w, replay.Ticks); err != nil {
		return nil, err
	}
	if replay.Complete {
		err = w.finish(replay.LastChecksum().Sum)
	}
	return out.Bytes(), err
}

// copyTo writes the header and the frames before a tick.
func (r *Replay) copyTo(w *Writer, end core.Tick) error {
	if err := w.writeHeader(&r.Header); err != nil {
		return err
	}
	frames := r.Frames()
	for tick := range end {
		frame, err := frames.At(tick)
		if err != nil {
			return err
		}
		checksum, _ := r.ChecksumAt(tick + 1)
		if err := w.add(frame, checksum); err != nil {
			return err
		}
	}
	return w.Flush()
}
