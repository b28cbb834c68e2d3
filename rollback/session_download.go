package rollback

import (
	"bytes"
	"fmt"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/delta"
	"github.com/retick/retick/rollback/internal/packet"
	"github.com/retick/retick/rollback/internal/piece"
)

const (
	// progressInterval is the longest time between reports, which also show that the session is awake.
	progressInterval = 250 * time.Millisecond
	// The backlog is stepped in shares that grow while frames are drawn faster than smoothFrame, and shrink otherwise.
	smoothFrame        = 50 * time.Millisecond
	minSteps, maxSteps = 8, 1 << 14
)

// download is a snapshot on its way, which is then stepped through the frames sealed since. It touches nothing else of
// the session, which plays on if it can, until a sync adopts its state.
type download struct {
	opening packet.Snapshot
	pieces  piece.Reader
	// state is nil until the last piece. frame is the last that it stepped.
	state *core.Match
	frame delta.Frame
	// backlog waits to be stepped, after coded, which has the rest of the run under way, newest first.
	backlog              []packet.Backlog
	coded                [][]byte
	unstepped, heldBytes int
	steps                int

	rate       minRate
	share      float64
	reported   packet.Progress
	reportedAt span
}

// Loading reports whether a snapshot is on its way or being caught up, and how much of that is done, from 0 to 1. It
// can happen at any time: on joining, after a long absence and after a desync.
func (s *Session) Loading() (share float64, loading bool) {
	if s.download == nil {
		return 0, false
	}
	return s.download.share, true
}

func (s *Session) receiveDownload(kind packet.Kind, data []byte) error {
	switch {
	case s.helloDue:
		return nil
	case kind == packet.KindSnapshot:
		return s.openDownload(data)
	case s.download == nil:
		return packet.Malformed("a packet of kind %#x belongs to no snapshot", byte(kind))
	case kind == packet.KindBacklog:
		return s.download.addBacklog(data)
	}
	d := s.download
	if err := d.pieces.Add(data); err != nil {
		return err
	}
	if d.rate.count(&s.watch, len(data)); d.rate.missed(&s.watch) {
		return errSlowLine
	}
	return s.restoreIfWhole()
}

func (s *Session) openDownload(data []byte) error {
	d := &download{reportedAt: longAgo, steps: minSteps, rate: newMinRate(&s.watch, snapshotGrace)}
	if err := d.opening.Parse(data); err != nil {
		return err
	}
	var err error
	if d.frame, err = s.parseBase(d.opening.Base); err != nil {
		return err
	}
	s.download, d.pieces.Size, d.opening.Base = d, d.opening.Size, nil
	return s.restoreIfWhole()
}

func (s *Session) restoreIfWhole() error {
	d := s.download
	if !d.pieces.Whole() {
		return nil
	}
	if xxhash.Sum64(d.pieces.Bytes) != d.opening.Checksum {
		return packet.Malformed("the snapshot of tick %d fails its checksum", d.opening.Tick)
	}
	d.state = s.sealed.Clone()
	if err := d.state.Restore(d.pieces.Bytes, core.Tick(d.opening.Tick)); err != nil {
		return fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	d.pieces = piece.Reader{Pieces: d.pieces.Pieces}
	return nil
}

func (d *download) addBacklog(data []byte) error {
	var run packet.Backlog
	if err := run.Parse(bytes.Clone(data)); err != nil {
		return err
	}
	if d.heldBytes += len(run.Frames); d.heldBytes > MaxStateBytes {
		return packet.Malformed("more than %d MiB of frames wait behind a snapshot", MaxStateBytes>>20)
	}
	d.backlog, d.unstepped = append(d.backlog, run), d.unstepped+run.Count
	return nil
}

// advanceDownload steps some of the backlog, and tells the host how far things are.
func (s *Session) advanceDownload() error {
	d, elapsed := s.download, s.watch.elapsed
	const snapshotShare = 0.9
	if d.state == nil {
		d.share = snapshotShare * float64(len(d.pieces.Bytes)) / float64(d.pieces.Size)
	} else {
		if elapsed < s.watch.span(smoothFrame) {
			d.steps = min(2*d.steps, maxSteps)
		} else {
			d.steps = max(d.steps/2, minSteps)
		}
		// However seldom it is advanced, it must gain on the match.
		if err := s.stepBacklog(d, max(d.steps, 2*int(elapsed.ceil()))); err != nil {
			return err
		}
		stepped := float64(d.state.Tick()) - float64(d.opening.Tick)
		d.share = max(d.share, snapshotShare+(1-snapshotShare)*stepped/(stepped+float64(d.unstepped)+1))
	}
	progress := packet.Progress{Number: d.opening.Number, Pieces: uint16(d.pieces.Pieces), Unstepped: uint32(d.unstepped)}
	if since := s.watch.now - d.reportedAt; since >= s.watch.span(progressInterval) || progress != d.reported && since >= s.watch.beat/2 {
		d.reported, d.reportedAt = progress, s.watch.now
		s.emit(false, progress.Append(s.out.bytes))
	}
	return nil
}

// stepBacklog takes a download's state through so many frames, at most.
func (s *Session) stepBacklog(d *download, most int) error {
	codec := s.codec
	for range min(most, d.unstepped) {
		if len(d.coded) == 0 {
			if err := d.splitRun(codec); err != nil {
				return err
			}
		}
		oldest := len(d.coded) - 1
		if _, err := codec.ApplyFrame(&d.frame, d.coded[oldest]); err != nil {
			return err
		}
		if err := codec.Check(&d.frame); err != nil {
			return err
		}
		if err := d.state.Step(&d.frame.PackedFrame); err != nil {
			return err
		}
		d.coded, d.unstepped = d.coded[:oldest], d.unstepped-1
		s.stats.Steps++
	}
	return nil
}

// splitRun finds where each frame of the next run begins.
func (d *download) splitRun(codec delta.Codec) (err error) {
	run, scratch := d.backlog[0], codec.NewFrame()
	d.backlog, d.heldBytes = d.backlog[1:], d.heldBytes-len(run.Frames)
	for rest := run.Frames; len(d.coded) < run.Count && err == nil; {
		d.coded = append(d.coded, rest)
		rest, err = codec.ApplyFrame(&scratch, rest)
	}
	return err
}
