// Package runner is the game's side of the gate: a small main package calls
// [Main] and imports nothing but the rules. The gate compiles that package for
// each target and feeds it replays. For most games it also writes it.
package runner
