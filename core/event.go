package core

// EventKind is a game's own number for a kind of event.
type EventKind uint16

// Event is something that happened in a step, such as a bump or a lap. Sounds and particles hang on events;
// results do not, because catching up may skip some.
type Event struct {
	Kind EventKind
	// Subject is who or what it happened to.
	Subject uint16
	// Key tells this event from others of its kind and subject: the lap number, or a count of bumps. It should not
	// be the tick, so that an event which a rewind moves is still known as the same one.
	Key uint32
	// Entity is the thing in the state that it happened to, such as a bullet, if that has an id.
	Entity ID
	// Values are the game's own details, such as how hard a bump was.
	Values [2]int32
	// Milestone marks an event whose key names one happening, such as the end of lap 2. A session waits 10 s, not
	// 200 ms, for a rewind to bring it back, so a long setback does not repeat it. Leave it off where the key is a
	// count, of bumps say: one that was wrongly predicted would silence the next.
	Milestone bool
	// Tick is set by [Frame.Emit].
	Tick Tick
}

// EventID is equal for two events that are the same happening.
type EventID uint64

// ID returns the event's identity: its kind, subject, key and entity.
func (e Event) ID() EventID {
	// mix takes zero to zero, and spreads any other entity over all the bits.
	return (EventID(e.Kind)<<48 | EventID(e.Subject)<<32 | EventID(e.Key)) ^ EventID(mix(uint64(e.Entity)))
}
