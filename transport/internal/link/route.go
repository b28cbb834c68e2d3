package link

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/retick/retick/transport"
)

// ConnectPath is where a server answers with a Route. Its query is room=CODE.
const ConnectPath = "/connect"

const (
	// routeTimeout is short so that a frozen machine does not hold up a redial.
	routeTimeout = 5 * time.Second
	// webTransportTimeout is what a network that drops UDP costs a player, once.
	webTransportTimeout = 3 * time.Second
	forcedTimeout       = 10 * time.Second
	// fallbackMemory is how long dials go straight to WebSocket after it had to step in.
	fallbackMemory = 5 * time.Minute
)

// ErrSilent ends a connection whose other end has stopped answering.
var ErrSilent = errors.New("the other side has gone silent")

// Route is a server's answer to "how do I reach this room?". A refusal comes
// with status 200 as well, since a browser logs any other as an error.
type Route struct {
	// WebTransport is an https URL, or empty if the server offers none.
	WebTransport string `json:"webtransport"`
	// CertificateHashes are the SHA-256 sums, in base64, of the certificates
	// that WebTransport may present.
	CertificateHashes []string `json:"certificate_hashes"`
	// WebSocket is a path on the host that answered. A proxy may hide its name from the server, but not from the client.
	WebSocket string `json:"websocket"`
	// Cause and Message are set in place of the rest when the server refuses.
	Cause   transport.Cause `json:"cause"`
	Message string          `json:"message"`
}

// StatusError is the error for an answer from ConnectPath whose status is not 200.
// A server gives its reason in plain text. A proxy's page of HTML is left out.
func StatusError(status int, contentType, body string) error {
	const tooManyRequests = 429
	reason, _, _ := strings.Cut(body, "\n")
	switch {
	case !strings.HasPrefix(contentType, "text/plain") || reason == "" || len(reason) > maxCloseBytes:
		return fmt.Errorf("it answered with status %d", status)
	case status == tooManyRequests:
		return &transport.Refusal{Cause: transport.Limited, Message: reason}
	}
	return fmt.Errorf("it answered with status %d: %s", status, reason)
}

// Resolve makes WebSocket a URL, given the one from which the route came after any redirects.
func (r *Route) Resolve(fetched string) {
	if end := strings.LastIndex(fetched, ConnectPath+"?"); end >= 0 {
		r.WebSocket = "ws" + strings.TrimPrefix(fetched[:end], "http") + r.WebSocket
	}
}

// Sockets are the three things that a platform does for a dial.
type Sockets struct {
	Route func(ctx context.Context, code string) (Route, error)
	// WebTransport is nil where the platform has none.
	WebTransport func(ctx context.Context, route Route) (transport.Conn, error)
	WebSocket    func(ctx context.Context, route Route) (transport.Conn, error)
}

// Dialer tries WebTransport and then WebSocket, or the one kind that only names.
func (s Sockets) Dialer(only transport.Kind) transport.Dial {
	var fellBackAt atomic.Int64
	return func(ctx context.Context, code string) (transport.Conn, error) {
		route, err := within(ctx, routeTimeout, s.Route, code)
		if err != nil {
			return nil, err
		}
		if route.Cause != "" {
			return nil, &transport.Refusal{Cause: route.Cause, Message: route.Message}
		}
		offered := s.WebTransport != nil && route.WebTransport != ""
		switch only {
		case "":
		case transport.WebSocket:
			offered = false
		case transport.WebTransport:
			if !offered {
				return nil, errors.New("WebTransport is not available between here and the server")
			}
			return within(ctx, forcedTimeout, s.WebTransport, route)
		default:
			return nil, fmt.Errorf("unknown transport %q: use %s or %s", only, transport.WebTransport, transport.WebSocket)
		}
		tried := offered && time.Since(time.Unix(fellBackAt.Load(), 0)) > fallbackMemory
		if tried {
			if conn, err := within(ctx, webTransportTimeout, s.WebTransport, route); err == nil {
				return conn, nil
			}
		}
		conn, err := within(ctx, forcedTimeout, s.WebSocket, route)
		if err == nil && tried {
			fellBackAt.Store(time.Now().Unix())
		}
		return conn, err
	}
}

func within[In, Out any](ctx context.Context, limit time.Duration, do func(context.Context, In) (Out, error), in In) (Out, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return do(ctx, in)
}
