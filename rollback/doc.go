// Package rollback is Retick's netcode. A [Host] seals one frame each tick and steps the rules over it. A [Session]
// is a player's or a spectator's side: it sends inputs, predicts, and rewinds when a sealed frame differs from its
// guess.
//
// Both are pure state machines. They do no I/O, start no goroutine and read no clock: packets go in through Receive,
// and Advance returns the packets to send. Times are durations since any fixed moment of the caller's choosing.
// Neither is safe for concurrent use.
//
// A connection between them must carry datagrams, which may be lost, and reliable messages in order. A connection
// with messages alone may carry both.
package rollback
