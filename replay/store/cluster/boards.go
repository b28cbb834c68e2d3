package cluster

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/retick/retick/replay/internal/boardlog"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster/internal/shared"
)

// Each board's log is one subject of a stream, and each message holds whole lines. The data folder has a copy of each
// log that this server has written to. The order of lines does not matter to a board, so each side is given those
// that it lacks and still needs. Each is compacted by itself.

var _ store.Boards = (*Store)(nil)

// boardCopies are the logs of a data folder.
type boardCopies struct {
	store.Boards

	writing sync.Mutex
	ends    map[string]store.LogPlace

	comparing sync.Mutex
	compared  map[string]comparison
	compactor *boardlog.Compactor
}

// comparison is where a log and its copy ended when they were last found to make the same board.
type comparison struct{ copy, stored store.LogPlace }

func newBoardCopies(dir string) *boardCopies {
	logs := store.BoardsIn(dir)
	return &boardCopies{Boards: logs, ends: map[string]store.LogPlace{}, compared: map[string]comparison{}, compactor: boardlog.NewCompactor(logs)}
}

func (b *backend) boardSubject(name string) string { return b.options.Name + ".boards." + name }

// ReadBoard implements [store.Boards].
func (s *Store) ReadBoard(ctx context.Context, name string, from store.LogPlace) (store.LogTail, error) {
	if err := store.CheckBoardName(name); err != nil {
		return store.LogTail{}, err
	}
	return shared.PersistAtLength(ctx, func(ctx context.Context) (store.LogTail, error) {
		tail, err := s.backend.readBoard(ctx, s.backend.boardSubject(name), from)
		return tail, s.backend.explain(err)
	})
}

func placeOf(message *jetstream.RawStreamMsg) store.LogPlace {
	return store.LogPlace{Offset: message.Sequence, Mark: uint64(message.Time.UnixNano())}
}

// hasPlace is false once a log has been compacted. A NATS that has lost its last writes also gives their sequences to others.
func (b *backend) hasPlace(ctx context.Context, place store.LogPlace) (bool, error) {
	message, err := b.boards.GetMsg(ctx, place.Offset)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return false, nil
	}
	return err == nil && placeOf(message) == place, err
}

// readBoard starts again if the log is compacted before it is done, since it may then have passed over lines.
func (b *backend) readBoard(ctx context.Context, subject string, from store.LogPlace) (store.LogTail, error) {
	tail := store.LogTail{End: from, Whole: from.Offset == 0}
	if !tail.Whole {
		if last, err := b.boards.GetLastMsgForSubject(ctx, subject); err == nil && placeOf(last) == from {
			return tail, nil
		} else if err != nil && !errors.Is(err, jetstream.ErrMsgNotFound) {
			return tail, err
		}
	}
	next, err := b.boards.GetMsg(ctx, from.Offset+1, jetstream.WithGetMsgSubject(subject))
	switch missing := errors.Is(err, jetstream.ErrMsgNotFound); {
	case missing && tail.Whole:
		return tail, nil
	case missing:
		return b.readBoard(ctx, subject, store.LogPlace{})
	case err != nil:
		return tail, err
	}
	if tail.Lines, tail.End, err = b.readOn(ctx, subject, next); err != nil {
		return tail, err
	}
	// Compacting removes the oldest messages first.
	if tail.Whole {
		from = placeOf(next)
	}
	if has, err := b.hasPlace(ctx, from); err != nil || has {
		return tail, err
	}
	return b.readBoard(ctx, subject, store.LogPlace{})
}

// readOn returns the lines from a message to the end of its log. The end must be looked up after that message, or it
// could be midway through the lines of a compacting that has since removed all before them.
func (b *backend) readOn(ctx context.Context, subject string, first *jetstream.RawStreamMsg) (lines []byte, end store.LogPlace, _ error) {
	last, err := b.boards.GetLastMsgForSubject(ctx, subject)
	if err != nil {
		return nil, end, err
	}
	// One new message is the usual case, and is not worth a consumer.
	var rest []shared.Message
	if first.Sequence < last.Sequence {
		rest, err = readSubject(ctx, b.boards, subject, first.Sequence+1, last.Sequence)
	}
	lines = first.Data
	for _, message := range rest {
		lines = append(lines, message.Data...)
	}
	return lines, placeOf(last), err
}

// AppendBoard implements [store.Boards].
func (s *Store) AppendBoard(ctx context.Context, name string, end store.LogPlace, lines []byte) error {
	if err := store.CheckBoardName(name); err != nil {
		return err
	}
	if err := s.publishLines(ctx, name, &end, lines); err != nil {
		return err
	}
	if copies := s.boardCopies.Load(); copies != nil {
		return copies.add(ctx, name, lines)
	}
	return nil
}

// ReplaceBoard implements [store.Boards]. It adds the new lines before it removes the old, so the log is always whole.
func (s *Store) ReplaceBoard(ctx context.Context, name string, before store.LogPlace, lines []byte) error {
	b := s.backend
	check := func(ctx context.Context) (struct{}, error) {
		has, err := b.hasPlace(ctx, before)
		if err == nil && !has {
			err = store.ErrBoardChanged
		}
		return struct{}{}, b.explain(err)
	}
	if err := store.CheckBoardName(name); err != nil {
		return err
	}
	if _, err := shared.PersistAtLength(ctx, check); err != nil {
		return err
	}
	if err := s.publishLines(ctx, name, nil, lines); err != nil {
		return err
	}
	if _, err := shared.PersistAtLength(ctx, check); err != nil {
		return err
	}
	return b.explain(b.boards.Purge(ctx, jetstream.WithPurgeSubject(b.boardSubject(name)), jetstream.WithPurgeSequence(before.Offset+1)))
}

// publishLines adds lines at the end that it is given, or with nil wherever the log ends by then.
func (s *Store) publishLines(ctx context.Context, name string, end *store.LogPlace, lines []byte) error {
	b := s.backend
	var fence []jetstream.PublishOpt
	if end != nil {
		fence = append(fence, jetstream.WithExpectLastSequencePerSubject(end.Offset))
	}
	for len(lines) > 0 {
		// The last line goes alone, since every read of the board fetches its last message.
		size := bytes.LastIndexByte(lines[:min(len(lines)-1, b.MaxData())], '\n') + 1
		if size == 0 && len(lines) <= b.MaxData() && bytes.HasSuffix(lines, []byte("\n")) {
			size = len(lines)
		}
		if size == 0 {
			return errors.New("a line of a board is larger than a NATS message, or has no end")
		}
		ack, err := shared.PersistAtLength(ctx, func(ctx context.Context) (*jetstream.PubAck, error) {
			ack, err := b.js.Publish(ctx, b.boardSubject(name), lines[:size], fence...)
			return ack, b.explain(err)
		})
		if errors.Is(err, shared.ErrOvertaken) {
			return store.ErrBoardChanged
		} else if err != nil {
			return err
		}
		if lines = lines[size:]; end != nil {
			fence[0] = jetstream.WithExpectLastSequencePerSubject(ack.Sequence)
		}
	}
	return nil
}

// add tries until it has its turn, since several servers on one machine may use the same folder.
func (c *boardCopies) add(ctx context.Context, name string, lines []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	for {
		tail, err := c.ReadBoard(ctx, name, c.ends[name])
		if err == nil {
			c.ends[name] = tail.End
			err = c.AppendBoard(ctx, name, tail.End, lines)
		}
		if !errors.Is(err, store.ErrBoardChanged) {
			return err
		}
	}
}

// ListBoards implements [store.Boards].
func (s *Store) ListBoards(ctx context.Context) ([]string, error) {
	return shared.PersistAtLength(ctx, func(ctx context.Context) ([]string, error) {
		return s.backend.subjectsUnder(ctx, s.backend.bucket("boards"), s.backend.boardSubject(""))
	})
}

// subjectsUnder returns, sorted, the last word of each subject of a stream that has a prefix.
func (b *backend) subjectsUnder(ctx context.Context, streamName, prefix string) (names []string, err error) {
	// A new handle, because asking for a stream's state rewrites the handle's copy.
	stream, err := b.js.Stream(ctx, streamName)
	if err != nil {
		return nil, b.explain(err)
	}
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(prefix+"*"))
	if err != nil {
		return nil, b.explain(err)
	}
	for _, subject := range slices.Sorted(maps.Keys(info.State.Subjects)) {
		names = append(names, strings.TrimPrefix(subject, prefix))
	}
	return names, nil
}

// restoreBoards gives NATS the lines that only the data folder has. It also copies those that others wrote, or a row
// would come back from here without the line that withdrew it.
func (s *Store) restoreBoards(ctx context.Context, copies *boardCopies) error {
	copies.comparing.Lock()
	defer copies.comparing.Unlock()
	names, err := copies.ListBoards(ctx)
	for _, name := range names {
		restoring, cancel := context.WithTimeout(ctx, copyTime)
		failure := store.ErrBoardChanged
		for errors.Is(failure, store.ErrBoardChanged) {
			failure = s.restoreBoard(restoring, copies, name)
		}
		cancel()
		if failure != nil {
			return failure
		}
	}
	return err
}

func (c *boardCopies) compact(ctx context.Context) error {
	c.comparing.Lock()
	defer c.comparing.Unlock()
	return c.compactor.Run(ctx)
}

// restoreBoard compares only what is new on both sides, unless one of them has lost something.
func (s *Store) restoreBoard(ctx context.Context, copies *boardCopies, name string) error {
	// The copy is read first, so that a line which is being written is not taken for a lost one.
	was := copies.compared[name]
	local, err := copies.ReadBoard(ctx, name, was.copy)
	if err != nil {
		return err
	}
	stored, err := s.ReadBoard(ctx, name, was.stored)
	if err != nil {
		return err
	}
	missing := linesNotIn(stored.Lines, local.Lines)
	if was != (comparison{}) && (stored.Whole || local.Whole || len(missing) > 0) {
		delete(copies.compared, name)
		return s.restoreBoard(ctx, copies, name)
	}
	uncopied := linesNotIn(local.Lines, stored.Lines)
	if was == (comparison{}) {
		missing, uncopied = neededBy(stored.Lines, missing), neededBy(local.Lines, uncopied)
	}
	if len(uncopied) > 0 {
		if err := copies.add(ctx, name, uncopied); err != nil {
			return err
		}
	}
	if len(missing) > 0 {
		return s.publishLines(ctx, name, &stored.End, missing)
	}
	// Lines that were written meanwhile have yet to be compared.
	added, err := copies.ReadBoard(ctx, name, local.End)
	if err == nil && bytes.Equal(added.Lines, uncopied) {
		copies.compared[name] = comparison{added.End, stored.End}
	}
	return err
}

// neededBy returns what a whole log gains from some lines, in compact form. So a withdrawn name is never copied back.
func neededBy(log, lines []byte) []byte {
	if len(lines) == 0 {
		return nil
	}
	has, _ := boardlog.Compact(log, boardlog.Remembered)
	both, _ := boardlog.Compact(slices.Concat(log, lines), boardlog.Remembered)
	return linesNotIn(has, both)
}

// linesNotIn returns, once each, those of some lines that a log lacks.
func linesNotIn(log, lines []byte) (lacking []byte) {
	has := map[string]bool{}
	for line := range bytes.Lines(log) {
		has[string(line)] = true
	}
	for line := range bytes.Lines(lines) {
		if !has[string(line)] {
			has[string(line)], lacking = true, append(lacking, line...)
		}
	}
	return lacking
}
