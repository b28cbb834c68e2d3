package store

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"
)

// The names of a room's files. Any other name is a journal's replay id.
const (
	Record = "record"
	// Notes are what servers tell each other of a room that may have crashed one of them.
	Notes = "notes"
)

// The errors that callers tell apart.
var (
	ErrNotFound  = errors.New("not in the store")
	ErrTaken     = errors.New("a room has that code already")
	ErrLeaseLost = errors.New("this server no longer holds the room")
)

// HeldError says that a room is running elsewhere.
type HeldError struct {
	// Node is the URL of the server that holds it, or empty if there is none to send a player to.
	Node string
}

func (e *HeldError) Error() string {
	if e.Node == "" {
		return "the room cannot be taken at the moment"
	}
	return "the room is held by " + e.Node
}

// Store is a directory of rooms and a shelf of replays. It is safe for concurrent use.
type Store interface {
	// Create makes an empty room and holds it, or returns ErrTaken.
	Create(ctx context.Context, code string) (Lease, error)
	// Claim takes over a room that nobody holds. It returns ErrNotFound or a *HeldError otherwise.
	Claim(ctx context.Context, code string) (Lease, error)
	// Unheld lists the codes of the rooms that Claim would take.
	Unheld(ctx context.Context) ([]string, error)
	// Nodes lists the URLs of the live servers that share the store. It is empty for one that cannot be shared.
	Nodes(ctx context.Context) ([]string, error)

	// PutReplay stores a finished replay, whole or not at all. An id that is in use keeps the replay it has.
	PutReplay(ctx context.Context, id string, data []byte) error
	// Replay returns a finished replay, or ErrNotFound.
	Replay(ctx context.Context, id string) ([]byte, error)
	// Prune deletes the finished replays stored before cutoff, and says how many.
	Prune(ctx context.Context, cutoff time.Time) (int, error)
	// Used is about how many bytes the store takes up. It fails if the store is out of reach.
	Used(ctx context.Context) (int64, error)

	// Close lets go of every room, for this server or another to claim.
	Close() error
}

// Lease is the right to write one room's files, for one goroutine at a time.
// Once the room has been taken over, every write returns ErrLeaseLost.
type Lease interface {
	// Read returns a file, or ErrNotFound.
	Read(ctx context.Context, name string) ([]byte, error)
	// Append adds to a file, which it creates if need be. After an error the
	// file may end in any part of data.
	Append(ctx context.Context, name string, data []byte) error
	// Replace sets a file's contents, whole or not at all. With no data it removes the file.
	Replace(ctx context.Context, name string, data []byte) error
	// SetAside moves a file out of the room, to be kept for the operator.
	SetAside(ctx context.Context, name string) error
	// Publish is PutReplay, after which it deletes the journal of that id.
	Publish(ctx context.Context, id string, data []byte) error
	// Check returns ErrLeaseLost if the room has been taken over. Any goroutine may call it.
	Check(ctx context.Context) error
	// Delete removes the room and frees its code. Any file in it but the record and the notes is set aside.
	// After an error the room is still held, and Delete may be called again.
	Delete(ctx context.Context) error
	// Release gives up the room and leaves its files.
	Release()
}

const maxNameLength = 64

// CheckName accepts the codes, ids and names that a store can hold: 1 to 64
// ASCII letters and digits. Its error is ErrNotFound, as no other is ever there.
func CheckName(name string) error {
	// On Windows, a name such as CON is a device in every folder.
	valid := filepath.IsLocal(name) && len(name) <= maxNameLength
	for _, c := range name {
		valid = valid && ('a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9')
	}
	if !valid {
		return fmt.Errorf("%.80q is not a valid name: %w", name, ErrNotFound)
	}
	return nil
}
