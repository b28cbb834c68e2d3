// Package shared is the logic of a store that several servers share: who holds a room, and when another may take it.
// It runs on a [Backend], which is NATS in a server and a simulation in the chaos test.
package shared

import (
	"context"
	"errors"
	"time"
)

// A Backend's errors, besides store.ErrNotFound.
var (
	// ErrUnanswered means that the call may or may not have had its effect, and is worth repeating.
	ErrUnanswered = errors.New("NATS did not answer in time")
	// ErrOvertaken means that a write expected an older sequence or revision.
	ErrOvertaken = errors.New("somebody else has written first")
)

// Table names a map of keys to values.
type Table string

// The tables.
const (
	// Nodes gives each live server's URL by its id. A key lasts for one lease.
	Nodes Table = "nodes"
	// Rooms gives, by code, the server that last set out to take a room. It is an index: the room's fence has the truth.
	Rooms Table = "rooms"
	// Digests gives a replay's id by the SHA-256 of its bytes, in hex.
	Digests Table = "digests"
)

// Shelf names a set of whole files.
type Shelf string

// The shelves.
const (
	Replays Shelf = "replays"
	Builds  Shelf = "builds"
	Aside   Shelf = "aside"
)

// AnyName stands for all of a room's files.
const AnyName = ">"

// Message is one entry in a room's log, and part of one of its files.
type Message struct {
	Name string
	Data []byte
	// Writer is the lease's token and a count of its messages.
	Writer string
	// A write too large for one message takes several. First is set on the first, and Last on the last.
	First bool
	Last  Mode
	// Alone makes the message remove the file's earlier ones.
	Alone bool
	// Sequence grows with each message that the backend takes.
	Sequence uint64
}

// Mode is what a write does to its file.
type Mode string

// The modes.
const (
	Append  Mode = "append"
	Replace Mode = "replace"
)

// Object describes a replay.
type Object struct {
	Name, Digest string
	Stored       time.Time
	// Removed is set if it has been pruned or withdrawn.
	Removed bool
}

// Backend is the storage under a [Store]. Each method makes one attempt, and any goroutine may call it.
type Backend interface {
	// Set returns a revision, which grows with each write to the table.
	Set(ctx context.Context, table Table, key, value string) (revision uint64, err error)
	Get(ctx context.Context, table Table, key string) (string, error)
	// Unset removes a key, if it is at that revision or the revision is zero.
	Unset(ctx context.Context, table Table, key string, revision uint64) error
	Entries(ctx context.Context, table Table) (map[string]string, error)

	// Add adds a message if the room's last has the sequence after, which is zero for none.
	Add(ctx context.Context, code string, message Message, after uint64) (sequence uint64, err error)
	Last(ctx context.Context, code, name string) (Message, error)
	Messages(ctx context.Context, code, name string) ([]Message, error)
	Names(ctx context.Context, code string) ([]string, error)
	// Purge removes a file's messages with a sequence below the one given.
	Purge(ctx context.Context, code, name string, below uint64) error
	// MaxData is the most that a message can carry.
	MaxData() int

	Put(ctx context.Context, shelf Shelf, name string, data []byte, stored time.Time) error
	// Read, Describe, Renew, Remove and List are for the replays. Describe and List include those removed.
	Read(ctx context.Context, name string) ([]byte, error)
	Describe(ctx context.Context, name string) (Object, error)
	Renew(ctx context.Context, name string) error
	Remove(ctx context.Context, name string) error
	List(ctx context.Context) ([]Object, error)
	// Used is the size of all the shelves.
	Used(ctx context.Context) (int64, error)

	// Mend makes whatever is missing of the tables, the log and the shelves, and says whether anything was.
	Mend(ctx context.Context) (mended bool, err error)
	Close()
}

// Copies are a server's own copies of replays, on a disk that it syncs.
type Copies interface {
	Put(id string, data []byte) error
	// Get returns store.ErrNotFound if there is none.
	Get(id string) ([]byte, error)
	// List gives when each was stored.
	List() (map[string]time.Time, error)
	Remove(id string) error
}
