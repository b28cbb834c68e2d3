package roomlink

import (
	"context"
	"fmt"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

const (
	// credentialTime leaves a Hello the time to arrive before the room stops waiting for it.
	credentialTime = 8 * time.Second
	// returningTime is short, because a member's token will do as long as the room remembers it.
	returningTime = time.Second
)

// Credential returns what tells a game's server who the player is, such as a ticket from the game's backend. It is
// called for each connection and upload, away from the game's loop, so it can fetch a fresh one. It must return when
// ctx ends. Its error is shown to the player.
type Credential func(ctx context.Context) (string, error)

// Get calls a Credential, which may be nil, and checks the answer. The error is a *transport.Refusal.
func (c Credential) Get(ctx context.Context) (string, error) {
	if c == nil {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, credentialTime)
	defer cancel()
	credential, err := c(ctx)
	switch {
	case err != nil && ctx.Err() != nil:
		return "", &transport.Refusal{Cause: message.Unchecked, Message: "Signing in took too long."}
	case err == nil && len(credential) > message.MaxCredential:
		err = fmt.Errorf("the credential has %d bytes, and may have %d", len(credential), message.MaxCredential)
	case err == nil:
		return credential, nil
	}
	return "", &transport.Refusal{Cause: message.Unchecked, Message: fmt.Sprintf("You could not be signed in: %v", err)}
}

// forHello does not let a backend that is down keep a member from its match.
func (c Credential) forHello(ctx context.Context, returning bool) (string, error) {
	if !returning {
		return c.Get(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, returningTime)
	defer cancel()
	credential, _ := c.Get(ctx)
	return credential, nil
}
