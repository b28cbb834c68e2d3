package message

import "github.com/retick/retick/core"

// Pause is a match's pause, from when it is asked for until its countdown has ended.
type Pause struct {
	By MemberID `msgpack:"by"`
	// Tick is the one at which everyone stands.
	Tick core.Tick `msgpack:"tick"`
	// Resuming is set during the countdown.
	Resuming bool `msgpack:"resuming,omitempty"`
	// LeftMillis is the time until the countdown starts by itself, or ends, as of when the view was sent.
	LeftMillis int64 `msgpack:"left_ms"`
}

// SetPaused asks to pause the running match, or to start the countdown that ends a pause.
type SetPaused struct {
	Paused bool `msgpack:"paused"`
}

// SetSpeed chooses the speed of the next matches, among the view's Speeds. Only the leader may send it.
type SetSpeed struct {
	Percent int `msgpack:"percent"`
}

// Kind implements Message.
func (*SetPaused) Kind() Kind { return KindSetPaused }

// Kind implements Message.
func (*SetSpeed) Kind() Kind { return KindSetSpeed }
