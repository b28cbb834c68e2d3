// Package load plays a server of your own with real clients: they dial, fill
// rooms, drive match after match, compare checksums and reconnect. At the end
// it downloads and verifies every replay that a client was shown, so a run
// across a crash proves that nothing was lost.
package load
