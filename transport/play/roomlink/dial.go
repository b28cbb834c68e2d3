package roomlink

import (
	"context"
	"errors"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/dialing"
	"github.com/retick/retick/transport/internal/page"
	"github.com/retick/retick/transport/room/message"
)

const (
	// reloadWait is how long a page that is reloading waits to be replaced.
	reloadWait = 15 * time.Second
	// firstDials is how often a server that has never answered is tried.
	firstDials = 4
	// Dials come quickly for as long as a restarted server holds a match, then slowly for as long as a room lasts.
	firstWait, eagerWait, slowWait = 125 * time.Millisecond, time.Second, 4 * time.Second
	eagerTime, giveUpTime          = 30 * time.Second, 5 * time.Minute
)

// UnreachableError is a link's Err when the network, not the server, ended it.
type UnreachableError struct{ Last error }

func (e *UnreachableError) Error() string {
	if errors.Is(e.Last, context.DeadlineExceeded) {
		return "The server cannot be reached: it did not answer in time."
	}
	return "The server cannot be reached: " + e.Last.Error()
}

func (e *UnreachableError) Unwrap() error { return e.Last }

type dialer struct {
	attempt          dialing.Attempt
	failures         int
	lostAt, nextDial time.Duration
}

// connect starts a dial when one is due, and says hello when it has succeeded.
func (l *Link) connect() {
	if !l.attempt.UnderWay() && l.now >= l.nextDial {
		dial, code := l.config.Dial, l.config.Code
		credential, returning := Credential(l.config.Credential), l.Token() != ""
		l.attempt.Start(l.config.DialInPlace, func(ctx context.Context) (d dialing.Result) {
			if d.Conn, d.Err = dial(ctx, code); d.Err == nil {
				if d.Credential, d.Err = credential.forHello(ctx, returning); d.Err != nil {
					d.Conn.Close()
				}
			}
			return d
		}, nil)
	}
	if result, answered := l.attempt.Take(); result.Err != nil {
		l.lose(result.Err)
	} else if answered {
		l.conn, l.config.Hello.Credential = result.Conn, result.Credential
		l.send(message.Encode(&l.config.Hello), true)
	}
}

// lose decides, after a failed dial or a lost connection, whether and when to dial again.
func (l *Link) lose(err error) {
	wasDialing := l.conn == nil
	l.hangUp()
	if l.status == Connected {
		l.status, l.lostAt, l.failures = Reconnecting, l.now, 0
		l.changes++
	}
	wait := min(firstWait<<min(l.failures, 8), eagerWait)
	if l.now-l.lostAt > eagerTime {
		wait = slowWait
	}
	refusal, refused := errors.AsType[*transport.Refusal](err)
	switch {
	case !refused:
		err = &UnreachableError{err}
	case refusal.Cause == transport.Limited && wasDialing && l.status == Reconnecting:
		wait = slowWait // A party behind one router all dial at once.
	case refusal.Cause == message.Outdated && page.Reload():
		wait = reloadWait // The page that comes has the token, and is of the room's build.
	case refusal.Cause != transport.Unavailable:
		l.end(refusal)
		return
	}
	l.failures++
	l.nextDial = l.now + wait
	// A page reloaded while the server restarts has a seat to come back to, so it is as patient as one that was connected.
	isNew := l.status == Connecting && l.Token() == ""
	if isNew && !refused && l.failures >= firstDials || l.now-l.lostAt > giveUpTime {
		l.end(err)
	}
}
