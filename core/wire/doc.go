// Package wire is the one way in which Retick reads and writes msgpack. The msgpack library trusts the lengths that
// its input declares, so that five bytes can make it allocate a gigabyte, and it has no limit on nesting. [Unmarshal]
// checks both before the library sees anything, and refuses the integers that it would wrap.
//
// [Marshal] and [Unmarshal] are for a game's own messages, such as its picks. The rest serves Retick's packages, and
// is not part of the promised API.
package wire
