// Package runner is the game's side of the gate. A game has one small main
// package that calls [Main] and imports nothing but its rules. The gate compiles
// that package for each target and feeds it replays.
package runner
