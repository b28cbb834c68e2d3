// Package protocol holds the kinds, datagrams and messages that only a room and its links need to name. Package message
// has the rest, and encodes them all. docs/protocol.md gives the bytes.
package protocol

import "github.com/retick/retick/core"

// SetPicks changes the picks and the assets for the next match, and ends a series. Only the leader may send it.
type SetPicks struct {
	Picks  []byte      `msgpack:"picks"`
	Assets core.Assets `msgpack:"assets"`
	// KeepAssets stands for the assets that the room already has.
	KeepAssets bool `msgpack:"keep_assets"`
}

// Start begins a match, a rematch or the next of a series, or skips the lesson. Only the leader may send it.
type Start struct {
	// Lesson puts the lesson first, if the room has pads.
	Lesson bool `msgpack:"lesson"`
	// Skip asks to pass over the rest of a series, to its last match.
	Skip bool `msgpack:"skip"`
}

// Stop ends the running match early, or else goes back to the lobby. Only the leader may send it.
type Stop struct{}

// Save stores the running match and ends it, to go on another day. Only the leader may send it.
type Save struct{}

// SetIdle says whether a pad has been put down. The room then waits for nothing from it, and passes its lead on.
type SetIdle struct {
	Idle bool `msgpack:"idle"`
}

// Lesson says how many of the lesson's steps a pad has done.
type Lesson struct {
	Steps int `msgpack:"steps"`
	// Of is how many there are, which is the game's affair. Zero means message.LessonSteps.
	Of int `msgpack:"of,omitempty"`
}

// Leave gives up the sender's place and seats for good.
type Leave struct{}

// SetPaused asks to pause the running match, or to start the countdown that ends a pause.
type SetPaused struct {
	Paused bool `msgpack:"paused"`
}

// SetSpeed chooses the speed of the next matches, among the view's Speeds. Only the leader may send it.
type SetSpeed struct {
	Percent int `msgpack:"percent"`
}

// Assets gives every member but the pads the assets that go with the picks.
type Assets struct {
	Assets core.Assets `msgpack:"assets"`
}

// Match tells a member to load a match. It is sent again on each new connection.
type Match struct {
	// Number counts the room's matches, from 1.
	Number uint32 `msgpack:"number"`
	// Epoch counts the room's recoveries. A new one voids all that a session held.
	Epoch uint32 `msgpack:"epoch"`
	// Spec is left out for a pad.
	Spec *core.Spec `msgpack:"spec"`
	// RoomAssets says that the spec's assets are left out, and are those of the last Assets.
	RoomAssets bool `msgpack:"room_assets,omitempty"`
	// Seats are those of the member's own players, in their order.
	Seats []int `msgpack:"seats"`
	// TickRate, Deltas and PressMask, which is as long as an input, are all that a pad needs.
	TickRate  int               `msgpack:"tick_rate"`
	PressMask []byte            `msgpack:"press_mask"`
	Deltas    []core.DeltaField `msgpack:"deltas,omitempty"`
}

// Denied answers a request that the room did not carry out.
type Denied struct {
	Cause string `msgpack:"cause"`
	Text  string `msgpack:"text"`
}

func (*SetPicks) Kind() Kind  { return KindSetPicks }
func (*Start) Kind() Kind     { return KindStart }
func (*Stop) Kind() Kind      { return KindStop }
func (*Save) Kind() Kind      { return KindSave }
func (*SetIdle) Kind() Kind   { return KindSetIdle }
func (*Lesson) Kind() Kind    { return KindLesson }
func (*Leave) Kind() Kind     { return KindLeave }
func (*SetPaused) Kind() Kind { return KindSetPaused }
func (*SetSpeed) Kind() Kind  { return KindSetSpeed }
func (*Assets) Kind() Kind    { return KindAssets }
func (*Match) Kind() Kind     { return KindMatch }
func (*Denied) Kind() Kind    { return KindDenied }
