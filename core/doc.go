// Package core is the contract between a game and the rest of Retick.
//
// A game is three structs (setup, state, input) and three functions (start, step, over), given to
// [NewGame]. From the types alone core derives saving, loading, the checksum, the snapshot and the field diff,
// for a state with maps, pointers and interfaces too. An [Option] says what a type cannot.
// A [Match] is one run of those rules. Netcode, replays and the gate all do the same thing with it: they step it
// over frames. They need no type parameters, because they see inputs only as packed bytes.
package core
