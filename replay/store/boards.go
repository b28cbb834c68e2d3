package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/retick/retick/replay/store/internal/durable"
)

const boardsDir, boardExtension = "boards", ".log"

// BoardReplayPrefix starts the id of each replay that a board holds, and of no other. Prune and FindReplay pass over
// such a replay, since it lasts exactly as long as its row.
const BoardReplayPrefix = "0"

// ErrBoardChanged says that a board's log has grown, or has been rewritten, since it was read.
var ErrBoardChanged = errors.New("the board has changed since it was read")

// Boards is the part of a [Store] that keeps a log for each board. A log is lines of text, which may stand in any
// order and be repeated. A server whose store lacks it has no boards.
type Boards interface {
	// ReadBoard returns what follows a place in a log. A log that does not exist is empty.
	ReadBoard(ctx context.Context, name string, from LogPlace) (LogTail, error)
	// AppendBoard adds whole lines to a log that still ends at a place, or returns ErrBoardChanged. After any other
	// error some of them may have been added.
	AppendBoard(ctx context.Context, name string, end LogPlace, lines []byte) error
	// ReplaceBoard puts whole lines in the place of all that comes before a place in a log, and keeps what follows. It
	// returns ErrBoardChanged if the log no longer has that place. After any other error the log may have both.
	ReplaceBoard(ctx context.Context, name string, before LogPlace, lines []byte) error
	// ListBoards returns the names of the logs, sorted.
	ListBoards(ctx context.Context) ([]string, error)
	// RemoveReplay deletes a finished replay, and succeeds if there is none.
	RemoveReplay(ctx context.Context, id string) error
}

// LogPlace is a place in a log. The zero value is its start.
type LogPlace struct {
	// Mark tells the place from one at the same Offset of a log that has been replaced.
	Offset, Mark uint64
}

// LogTail is the end of a log.
type LogTail struct {
	// Lines each end in a newline. One whose write was cut short may be among them.
	Lines []byte
	End   LogPlace
	// Whole says that Lines are the whole log: it was read from its start, or no longer has the place that was asked for.
	Whole bool
}

// CheckBoardName is [CheckName] for a log, whose name may have hyphens too.
func CheckBoardName(name string) error { return CheckName(strings.ReplaceAll(name, "-", "x")) }

// BoardsIn returns the boards of a data folder. A server may be running on the folder.
func BoardsIn(dir string) Boards { return folderBoards(dir) }

type folderBoards string

const (
	// markedBytes is how much of a file before a place makes its mark.
	markedBytes = 64
	lockRetry   = 2 * time.Millisecond
)

func (f folderBoards) boardPath(name string) string {
	return filepath.Join(string(f), boardsDir, name+boardExtension)
}

func markOf(before []byte) uint64 {
	return uint64(crc32.ChecksumIEEE(before[max(len(before)-markedBytes, 0):]))
}

func (f folderBoards) ReadBoard(_ context.Context, name string, from LogPlace) (LogTail, error) {
	tail, _, err := f.readBoard(name, from)
	return tail, err
}

// readBoard also says whether the file ends in part of a line.
func (f folderBoards) readBoard(name string, from LogPlace) (_ LogTail, torn bool, _ error) {
	if err := CheckBoardName(name); err != nil {
		return LogTail{}, false, err
	}
	file, err := os.Open(f.boardPath(name))
	if errors.Is(err, fs.ErrNotExist) {
		return LogTail{Whole: true}, false, nil
	} else if err != nil {
		return LogTail{}, false, err
	}
	defer file.Close()
	marked := min(from.Offset, markedBytes)
	start := from.Offset - marked
	if _, err := file.Seek(int64(start), io.SeekStart); err != nil {
		return LogTail{}, false, err
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return LogTail{}, false, err
	}
	if from.Offset > 0 && (uint64(len(data)) < marked || markOf(data[:marked]) != from.Mark) {
		return f.readBoard(name, LogPlace{})
	}
	end := max(bytes.LastIndexByte(data, '\n')+1, int(marked))
	return LogTail{Lines: data[marked:end], End: LogPlace{start + uint64(end), markOf(data[:end])}, Whole: from.Offset == 0}, end < len(data), nil
}

// change calls write with what follows a place, and keeps others out meanwhile: the operator's command writes beside a
// running server.
func (f folderBoards) change(ctx context.Context, name string, from LogPlace, write func(tail LogTail, torn bool) error) error {
	lock := flock.New(filepath.Join(string(f), boardsDir, "lock"))
	defer func() { _ = lock.Close() }()
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}
	tail, torn, err := f.readBoard(name, from)
	if err != nil {
		return err
	}
	return write(tail, torn)
}

func (f folderBoards) AppendBoard(ctx context.Context, name string, end LogPlace, lines []byte) error {
	return f.change(ctx, name, end, func(tail LogTail, torn bool) error {
		if tail.End != end {
			return ErrBoardChanged
		}
		if torn {
			lines = append([]byte{'\n'}, lines...)
		}
		return durable.Append(f.boardPath(name), lines)
	})
}

func (f folderBoards) ReplaceBoard(ctx context.Context, name string, before LogPlace, lines []byte) error {
	return f.change(ctx, name, before, func(tail LogTail, _ bool) error {
		if tail.Whole {
			return ErrBoardChanged
		}
		return durable.Replace(filepath.Join(string(f), tempDir), f.boardPath(name), slices.Concat(lines, tail.Lines))
	})
}

func (f folderBoards) ListBoards(context.Context) (names []string, err error) {
	entries, err := os.ReadDir(filepath.Join(string(f), boardsDir))
	if errors.Is(err, fs.ErrNotExist) {
		// No server that keeps boards has run on it.
		_, err = os.Stat(string(f))
	}
	for _, entry := range entries {
		if name, isLog := strings.CutSuffix(entry.Name(), boardExtension); isLog && CheckBoardName(name) == nil {
			names = append(names, name)
		}
	}
	return names, err
}

func (f folderBoards) RemoveReplay(_ context.Context, id string) error {
	if err := CheckName(id); err != nil {
		return fmt.Errorf("cannot remove a replay: %w", err)
	}
	return durable.Remove(filepath.Join(string(f), replaysDir, id+".rtk"))
}
