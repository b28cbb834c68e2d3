// Package track is a compiled race track: fixed-point data that the rules drive
// on and the client draws. Package trackbuild makes one; this package needs
// nothing from it.
//
// A track is a closed centreline, sampled at a [Station] every [Spacing] metres.
// Everything on it is placed by progress, the distance along the centreline from
// the start line, and offset, the distance to the left of the centreline
// (negative to the right). The world has X east, Y north and height up, in metres.
//
// [Builtin] and [Decode] return a track that has been validated and indexed. It
// never changes, so any number of races may share it.
package track
