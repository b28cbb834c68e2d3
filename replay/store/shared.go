package store

import (
	"context"
	"log/slog"
)

// HoldsPath is where a server gives the answer of [Shared.Holds], with HOLDER/CODE after it. Status 204 is yes.
const HoldsPath = "/holds/"

// Shared is a [Store] that several servers use at once. Its leases are each a [SharedLease].
type Shared interface {
	Store
	// Holds says whether this server is the named holder, and still has the room. Before a server takes
	// the room of one that the store has lost touch with, it asks that one directly.
	Holds(holder, code string) bool
	// UseFolder gives the store this server's own data folder. The rooms and replays in it go into the store. From then
	// on it keeps a copy of each replay that this server stores, and the store gets back from it what it loses.
	UseFolder(ctx context.Context, dir string, log *slog.Logger) error
}

// Peers is a [Shared] store through which its servers know each other. Without it, a quick match is played on the server
// that has the queue.
type Peers interface {
	// Pass returns this server's secret, which only those who can read the store know.
	Pass() string
	// IsPass reports whether a secret is that of a live server.
	IsPass(ctx context.Context, pass string) bool
}

// SharedLease is a [Lease] that can be lost while its room is still running.
type SharedLease interface {
	Lease
	// Regain makes a lease that was lost good again, or returns ErrLeaseLost. If another server has had the room, wins
	// decides, from the stored record or from nil. Nothing that was written before can be relied on afterwards.
	Regain(ctx context.Context, wins func(record []byte) bool) error
}
