// Package soak plays a game over a simulated network in virtual time, and checks that the host, every session and
// a rerun of the replay agree. With chaos, the seed picks the faults and their rates: loss, outages, frozen
// processes, rejoins, seats that change hands, injected desyncs and crashes of the host. Then the network heals, and
// everyone must be back in their seat with the same state.
//
// [Test] soaks a game in one line of a Go test. [Run] is one soak, with figures.
package soak
