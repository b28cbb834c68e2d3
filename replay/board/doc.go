// Package board describes a game's boards of best times or scores. A server takes a score only from a replay that it
// has rerun itself, so every row comes with the run that proves it.
//
// A game writes a [Find] and gives it to its server. Its client reads a [Standing] and publishes runs through
// client/online. A board proves that the rules give that score for those inputs, and not who or what made them.
package board
