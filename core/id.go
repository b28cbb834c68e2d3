package core

// ID names one thing in a state, such as a bullet, for as long as it lives. Zero is none.
type ID uint64

// IDs makes the ids of one maker's things, and lives in the state. Give each seat its own, and one to the world.
//
// With one counter for all, a rewind that slips in another player's shot renumbers every bullet after it, and each
// takes over the sound and the trail of its neighbour. A maker's own count is changed only by what that maker does.
type IDs struct {
	maker, made uint32
}

// NewIDs returns the ids of a maker, such as a seat. No two makers share an id.
func NewIDs(maker int) IDs { return IDs{maker: uint32(maker)} }

// Next returns a new id. They rise, and come round again only after 2³² − 1 of them.
func (s *IDs) Next() ID {
	s.made = max(s.made+1, 1)
	return ID(s.maker)<<32 | ID(s.made)
}

// Maker returns the maker that was given to [NewIDs].
func (id ID) Maker() int { return int(int32(id >> 32)) }
