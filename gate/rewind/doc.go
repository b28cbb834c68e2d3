// Package rewind is the sync test. It steps every tick of a match three times:
// straight on, again at once from a copy, and again some ticks later from a
// snapshot in a match that was loaded apart. All three must give the same state
// and events, and none may write to the match's constant data. That finds, on
// one machine and at the tick, what rollback would turn into a desync: a value
// kept outside the state, slices that share memory, and map order.
//
// In a Go test, use gatetest.Sync or gatetest.SyncReplays.
package rewind
