package quick

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/page"
	"github.com/retick/retick/transport/internal/queuewire"
	"github.com/retick/retick/transport/room/message"
)

const (
	dialTime = 15 * time.Second
	// A search dials again after redialWait. It gives up once it has had no queue for patience, or for firstPatience if
	// the server has never answered.
	redialWait, firstPatience, patience = 500 * time.Millisecond, 3 * time.Second, 30 * time.Second
	secretLength                        = 16
)

// NewParty returns a secret for [Wish.Party].
func NewParty() string { return strings.ToLower(rand.Text()[:secretLength]) }

// SearchConfig is what NewSearch is given. Rules, Dial and the wish's Mode are required.
type SearchConfig struct {
	Rules *core.Rules
	Dial  transport.Dial
	Wish  Wish
	// Name is the player's, if the wish has no Players.
	Name string
	// Credential, if set, is called for each dial. To end the search, its error is a *transport.Refusal.
	Credential func(context.Context) (string, error)
	// ID, from a search that a reload interrupted, brings back the seat that it may have been given meanwhile.
	ID string
}

// Search is one device's wait for a match. It is not safe for concurrent use.
type Search struct {
	config   SearchConfig
	progress Progress
	err      error
	over     bool

	conn      transport.Conn
	dialing   chan dialed
	cancel    context.CancelFunc
	connected bool
	// answered is set once the server has been heard from at all.
	answered                      bool
	now, lostAt, nextDial, toldAt time.Duration
}

type dialed struct {
	conn transport.Conn
	err  error
}

// NewSearch returns a search that dials on its first Update.
func NewSearch(config SearchConfig) *Search {
	if config.ID == "" {
		config.ID = NewParty()
	}
	return &Search{config: config}
}

// Wish returns what is being looked for.
func (s *Search) Wish() Wish { return s.config.Wish }

// ID returns the secret that names the search.
func (s *Search) ID() string { return s.config.ID }

// Connected reports whether the queue has the search at the moment.
func (s *Search) Connected() bool { return s.connected }

// Progress returns how the search stands. Once it has a Room, join that with its Token.
func (s *Search) Progress() Progress {
	p := s.progress
	p.BotsIn = max(p.BotsIn-(s.now-s.toldAt), 0)
	return p
}

// Err says why the search has ended with no match, in a sentence for the player. It is a *transport.Refusal if the
// server said no.
func (s *Search) Err() error { return s.err }

// Begin makes a party that is gathering look for a match.
func (s *Search) Begin() {
	if s.conn != nil {
		_ = s.conn.SendMessage([]byte{queuewire.BeginSearch}) // A failure ends the connection, which the next update sees.
	}
}

// Close leaves the queue.
func (s *Search) Close() {
	s.hangUp()
	if answer := s.dialing; answer != nil {
		s.cancel()
		go func() {
			if result := <-answer; result.err == nil {
				result.conn.Close()
			}
		}()
	}
	s.dialing, s.over = nil, true
}

func (s *Search) hangUp() {
	if s.conn != nil {
		s.conn.Close()
	}
	s.conn, s.connected = nil, false
}

// Update dials if it must, and reads what has arrived. Give it the time since its last call.
func (s *Search) Update(elapsed time.Duration) {
	if s.now += max(elapsed, 0); s.over {
		return
	}
	if s.conn == nil && s.dialing == nil && s.now >= s.nextDial {
		ctx, cancel := context.WithTimeout(context.Background(), dialTime)
		answer := make(chan dialed, 1)
		s.dialing, s.cancel = answer, cancel
		go func() {
			conn, err := s.config.enter(ctx)
			answer <- dialed{conn, err}
		}()
	}
	select {
	case result := <-s.dialing:
		s.cancel()
		if s.dialing = nil; result.err != nil {
			s.lose(result.err)
		} else {
			s.conn = result.conn
		}
	default:
	}
	for s.conn != nil && s.read() {
	}
}

func (c SearchConfig) enter(ctx context.Context) (_ transport.Conn, err error) {
	rules := c.Rules
	entry := queuewire.Entry[Wish]{Wish: c.Wish, Search: c.ID, Hello: message.Hello{
		Game: rules.Name, Revision: rules.Revision, Schema: rules.Fingerprint(rules.Revision), TickRate: rules.TickRate, Build: page.Build(), Name: c.Name,
	}}
	if c.Credential != nil {
		if entry.Hello.Credential, err = c.Credential(ctx); err != nil {
			return nil, err
		}
	}
	conn, err := c.Dial(ctx, Code)
	if err == nil {
		_ = conn.SendMessage(queuewire.Encode(&entry)) // A failure ends the connection.
	}
	return conn, err
}

// read reports whether there was a message.
func (s *Search) read() bool {
	packet, ok := s.conn.Poll()
	if !ok {
		if err := s.conn.Err(); err != nil {
			s.lose(err)
		}
		return false
	}
	progress, refusal := queuewire.Decode[Progress](packet.Data)
	if refusal != nil {
		s.lose(refusal)
		return false
	}
	s.progress, s.toldAt, s.connected, s.answered = progress, s.now, true, true
	if progress.Room != "" {
		s.Close()
	} else {
		_ = s.conn.SendMessage([]byte{queuewire.StillHere}) // A failure ends the connection.
	}
	return true
}

func (s *Search) lose(err error) {
	// A queue that takes the search and at once gives it up again does not renew the patience.
	if s.connected && s.now-s.nextDial > firstPatience {
		s.lostAt = s.now
	}
	s.hangUp()
	refusal, refused := errors.AsType[*transport.Refusal](err)
	if s.answered = s.answered || refused; !refused {
		err = fmt.Errorf("The server cannot be reached: %w", err)
	}
	s.nextDial = s.now + redialWait
	if lost := s.now - s.lostAt; refused && refusal.Cause != transport.Unavailable || lost > patience || !s.answered && lost > firstPatience {
		s.err, s.over = err, true
	}
}
