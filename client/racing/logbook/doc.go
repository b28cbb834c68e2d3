// Package logbook is a career's save: its terms, the player's contracts, and a note of each session's order. So it opens
// at once. The replays of the sessions that were driven are kept beside it, and [Book.Verify] holds the notes to them.
package logbook
