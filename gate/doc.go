// Package gate proves that a game is deterministic. [Run] compiles the game's
// runner for eight targets, reruns recorded matches on each, and compares every
// checksum with the recorded one. It narrows a mismatch to the first tick that
// differs, and names the fields.
//
// The other checks are in its sub-packages: vet is the static check, rewind the
// sync test and soak the network test. Package gatetest runs the gate or the
// sync test from one line of a Go test.
package gate
