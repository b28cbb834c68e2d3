package core

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"runtime/debug"
	"strings"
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
	// Place is the function, file and line that panicked, such as rules.step (rules.go:61), if that is known.
	Place string
	Stack []byte
}

func (e *PanicError) Error() string {
	text := fmt.Sprintf("the rules panicked at tick %d: %s", e.Tick, e.Value)
	if e.Place != "" {
		text += ", in " + e.Place
	}
	return text
}

// catchPanic is deferred around every call into the rules.
func catchPanic(tick Tick, err *error) {
	if value := recover(); value != nil {
		*err = panicError(tick, value)
	}
}

func panicError(tick Tick, value any) error {
	return &PanicError{Tick: tick, Value: fmt.Sprint(value), Place: panicPlace(), Stack: debug.Stack()}
}

// panicPlace finds, while a panic is being recovered, the innermost function outside the runtime and Retick's core.
func panicPlace() string {
	var callers [32]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers[:])])
	self, more := frames.Next()
	core := strings.TrimSuffix(self.Function, ".panicPlace")
	for more {
		var frame runtime.Frame
		frame, more = frames.Next()
		within := func(root string) bool {
			return strings.HasPrefix(frame.Function, root+".") || strings.HasPrefix(frame.Function, root+"/")
		}
		// A browser program may have been stripped of its libraries' line numbers.
		if frame.Line > 0 && !within("runtime") && !within("internal") && !within(core) {
			return fmt.Sprintf("%s (%s:%d)", path.Base(frame.Function), path.Base(frame.File), frame.Line)
		}
	}
	return ""
}
