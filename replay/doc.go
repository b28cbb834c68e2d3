// Package replay writes, reads, plays and verifies .rtk files. A replay is a match's spec, its sealed frames and its
// checksums; it needs nothing else but the game's rules to rerun.
//
// A [Writer] appends a chunk each second, so that a crash leaves a readable file, and [Compact] rewrites a finished
// one in larger chunks. [Parse] checks a file's bytes, a [Player] steps and seeks it, and [Verify] reruns all of it.
// The package works on bytes and writers, so it runs the same in a browser.
package replay
