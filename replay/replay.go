package replay

import (
	"errors"
	"fmt"
	"sort"

	"github.com/retick/retick/core"
)

// Replay is a parsed file. It keeps the bytes that it was parsed from, and is safe for concurrent use.
type Replay struct {
	Header
	// Ticks is the number of frames.
	Ticks core.Tick
	// Complete means that the file has its end mark. Without it the replay plays as far as it is whole.
	Complete bool
	// Checksums are in order: tick 0, every 60th, and the last tick of a complete replay.
	Checksums []core.Checksum

	chunks []chunk
	// wholeBytes is where the last whole section ends.
	wholeBytes int
}

type chunk struct {
	first core.Tick
	count int
	body  []byte
}

// Parse checks every byte of a file against its checks. A file that is cut short after its header is no error
// here; see [Replay.Complete].
func Parse(data []byte) (*Replay, error) { return parse(data, false) }

func parse(data []byte, dropTornEnd bool) (*Replay, error) {
	if err := checkPreamble(data); err != nil {
		return nil, err
	}
	if len(data) > MaxFileBytes {
		return nil, errFileTooLarge
	}
	kind, payload, rest, err := readSection(data[preambleSize:])
	if errors.Is(err, ErrCutShort) {
		return nil, errHeaderCutShort
	}
	if err != nil || kind != kindHeader {
		return nil, damaged("the header fails its check")
	}
	header, err := parseHeader(payload)
	if err != nil {
		return nil, err
	}
	r := &Replay{Header: header, Checksums: []core.Checksum{{Sum: header.Start}}}
	for {
		r.wholeBytes = len(data) - len(rest)
		if r.Complete {
			break
		}
		kind, payload, rest, err = readSection(rest)
		if errors.Is(err, ErrCutShort) || err != nil && dropTornEnd && !holdsSection(data[r.wholeBytes+1:]) {
			return r, nil
		}
		if err == nil {
			err = r.addSection(kind, payload)
		}
		if err != nil {
			return nil, damaged("the part at byte %d, after tick %d, %v", r.wholeBytes, r.Ticks, err)
		}
	}
	if len(rest) > 0 {
		return nil, damaged("%d bytes follow the end mark", len(rest))
	}
	return r, nil
}

var errMalformed = errors.New("is malformed or out of place")

func (r *Replay) addSection(kind byte, payload []byte) error {
	in := cursor{data: payload}
	if in.number(MaxTicks) != int(r.Ticks) {
		return errMalformed
	}
	switch kind {
	case kindChunk:
		count := in.number(min(r.shape().chunkTicks(), MaxTicks-int(r.Ticks)))
		first := r.Ticks
		r.Ticks += core.Tick(count)
		for tick := r.LastChecksum().Tick + core.ChecksumInterval; tick <= r.Ticks; tick += core.ChecksumInterval {
			r.Checksums = append(r.Checksums, core.Checksum{Tick: tick, Sum: in.checksum()})
		}
		if in.failed || count == 0 {
			r.Ticks = first
			return errMalformed
		}
		r.chunks = append(r.chunks, chunk{first: first, count: count, body: in.data})
	case kindEnd:
		last := core.Checksum{Tick: r.Ticks, Sum: in.checksum()}
		if r.LastChecksum().Tick != r.Ticks {
			r.Checksums = append(r.Checksums, last)
		}
		if !in.done() || r.LastChecksum() != last {
			return errMalformed
		}
		r.Complete = true
	default:
		return errMalformed
	}
	return nil
}

// LastChecksum returns the newest checksum, which in a complete replay is of the final state.
func (r *Replay) LastChecksum() core.Checksum { return r.Checksums[len(r.Checksums)-1] }

// ChecksumAt returns the checksum of the state after so many frames, if there is one.
func (r *Replay) ChecksumAt(tick core.Tick) (sum uint64, ok bool) {
	index := int(tick+core.ChecksumInterval-1) / core.ChecksumInterval
	if tick < 0 || index >= len(r.Checksums) || r.Checksums[index].Tick != tick {
		return 0, false
	}
	return r.Checksums[index].Sum, true
}

// CheckComplete returns an [ErrCutShort] that says where, or nil if the replay is complete.
func (r *Replay) CheckComplete() error {
	if r.Complete {
		return nil
	}
	return fmt.Errorf("%w: it has no end mark, and is whole up to tick %d", ErrCutShort, r.Ticks)
}

// Frames reads a replay's frames in any order, and fastest in order. It decodes one chunk at a time.
type Frames struct {
	replay *Replay
	blobs  blobReader
	block  frameBlock
	count  int
	frame  core.PackedFrame
}

// Frames returns a new reader of the frames.
func (r *Replay) Frames() *Frames {
	return &Frames{replay: r, block: frameBlock{frameShape: r.shape()}}
}

// At returns the frame of a tick. It must not be changed, and is valid until the next call.
func (f *Frames) At(tick core.Tick) (*core.PackedFrame, error) {
	if tick < f.block.first || int(tick-f.block.first) >= f.count {
		if err := f.load(tick); err != nil {
			return nil, err
		}
	}
	f.block.view(&f.frame, int(tick-f.block.first))
	return &f.frame, nil
}

func (f *Frames) load(tick core.Tick) error {
	if tick < 0 || tick >= f.replay.Ticks {
		return fmt.Errorf("there is no frame %d in a replay of %d", tick, f.replay.Ticks)
	}
	chunks := f.replay.chunks
	next := chunks[sort.Search(len(chunks), func(i int) bool { return chunks[i].first > tick })-1]
	f.count = 0
	f.block.reset(next.first)
	body, err := f.blobs.read(next.body, maxChunkBodyBytes)
	if err == nil {
		err = f.block.decode(body, next.count)
	}
	if err != nil {
		return damaged("the chunk at tick %d: %v", next.first, err)
	}
	f.count = next.count
	return nil
}
