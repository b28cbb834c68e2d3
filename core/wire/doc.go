// Package wire is the one way in which Retick reads and writes msgpack. The msgpack library trusts the lengths that
// its input declares, so that five bytes can make it allocate a gigabyte, and it has no limit on nesting. [Unmarshal]
// checks both before the library sees anything.
package wire
