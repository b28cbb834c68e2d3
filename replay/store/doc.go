// Package store keeps what a server must not lose: the record and the journal
// of each live room, and finished replays. [Folder] keeps them on one machine's
// disk, and the cluster package shares them among machines.
//
// Every write is durable when it returns, so a server makes them off the tick.
//
// A game that uses the serve command calls none of this. [Record], [CheckName]
// and [AsideName] are for those who write another [Store].
package store
