// Package dialing dials for a loop that must not block.
package dialing

import (
	"context"
	"time"

	"github.com/retick/retick/transport"
)

const timeout = 15 * time.Second

// Result is a connection and the credential to present on it, or else an error.
type Result struct {
	Conn       transport.Conn
	Credential string
	Err        error
}

// Attempt is one dial at a time. The zero value has none under way.
type Attempt struct {
	answer chan Result
	cancel context.CancelFunc
}

// UnderWay reports whether a dial has been started, and its result not yet taken.
func (a *Attempt) UnderWay() bool { return a.answer != nil }

// Start calls dial, in a goroutine unless inPlace is set. It calls ready, unless nil, once the result can be taken.
func (a *Attempt) Start(inPlace bool, dial func(context.Context) Result, ready func()) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	answer := make(chan Result, 1)
	a.answer, a.cancel = answer, cancel
	run := func() {
		if answer <- dial(ctx); ready != nil {
			ready()
		}
	}
	if inPlace {
		run()
	} else {
		go run()
	}
}

// Take returns the result once, if it has come.
func (a *Attempt) Take() (Result, bool) {
	select {
	case result := <-a.answer:
		a.cancel()
		a.answer = nil
		return result, true
	default:
		return Result{}, false
	}
}

// Abandon cancels a dial that is under way, and closes its connection if one still comes.
func (a *Attempt) Abandon() {
	answer := a.answer
	if answer == nil {
		return
	}
	a.cancel()
	a.answer = nil
	go func() {
		if result := <-answer; result.Err == nil {
			result.Conn.Close()
		}
	}()
}
