package builds

import (
	"errors"
	"fmt"

	"github.com/retick/retick/replay/builds/sandbox"
)

// ErrCrashed is a job's error if the rules end without an answer, as when they run out of memory.
var ErrCrashed = sandbox.ErrCrashed

// ErrNoRules is a job's error in a build whose pages came without [RulesFile].
var ErrNoRules = errors.New("its build was kept without rules that a server can run")

// ErrNoneReruns is the error of a search that has tried every build.
var ErrNoneReruns = errors.New("none of the builds that are kept reruns it")

// ErrNoRoom is the error for a build that would take the store past its limit.
var ErrNoRoom = errors.New("the store has no room for it")

// UnknownError is the error for a build that is not kept.
type UnknownError struct{ ID string }

func (e *UnknownError) Error() string {
	return fmt.Sprintf("it was made by build %s of the game, which this server never had or has withdrawn", e.ID)
}

// DamagedError is the error for a kept build that cannot be read.
type DamagedError struct {
	ID    string
	Cause error
}

func (e *DamagedError) Error() string {
	return fmt.Sprintf("the kept copy of build %s is damaged: %v", e.ID, e.Cause)
}

// Unplayable tells a build that is not to be had from a store that is out of reach.
func Unplayable(err error) bool {
	return errors.As(err, new(*UnknownError)) || errors.As(err, new(*DamagedError)) || errors.Is(err, ErrNoRules)
}
