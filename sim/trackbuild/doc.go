// Package trackbuild makes compiled tracks from layouts and from recorded
// centrelines, and checks them in world space. docs/tracks.md describes both sources.
//
// It computes in floats, so one source may give slightly different bytes on two
// machines. That is why a race carries the compiled track and never its source,
// and why the rules must not import this package.
package trackbuild
