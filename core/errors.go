package core

import (
	"errors"
	"fmt"
	"runtime/debug"
)

var (
	// ErrOtherGame means that a match is not of the game that was asked to run it.
	ErrOtherGame = errors.New("belongs to another game")
	// ErrNeedsNewerVersion means that a match was made by a later build than this one.
	ErrNeedsNewerVersion = errors.New("needs a newer version")
)

// PanicError is a panic in a game's rules. The match's state is undefined after one.
type PanicError struct {
	Tick  Tick
	Value string
	Stack []byte
}

func (e *PanicError) Error() string {
	return fmt.Sprintf("the rules panicked at tick %d: %s", e.Tick, e.Value)
}

// catchPanic is deferred around every call into the rules.
func catchPanic(tick Tick, err *error) {
	if value := recover(); value != nil {
		*err = &PanicError{Tick: tick, Value: fmt.Sprint(value), Stack: debug.Stack()}
	}
}
