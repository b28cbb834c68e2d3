// Package transport is the contract between a connection and the code that
// plays over it. It does no I/O: sockets live in transport/native and
// transport/browser, and [Pipe] joins two ends in memory.
//
// A [Conn] carries datagrams, which may be lost, and messages, which arrive
// once and in order. No method of a Conn blocks, so a room's tick or a game's
// frame can call any of them.
package transport
