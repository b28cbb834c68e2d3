package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// admitTime is how long the game may take over a credential.
const admitTime = 5 * time.Second

// Purpose is what a client wants to be admitted for.
type Purpose string

// The purposes.
const (
	ToPlay Purpose = "play"
	// ToShow is a screen's, which may have players of its own.
	ToShow   Purpose = "screen"
	ToPad    Purpose = "pad"
	ToWatch  Purpose = "watch"
	ToUpload Purpose = "upload"
	ToQueue  Purpose = "queue"
	// ToRank is to put a time on a board, or to withdraw it.
	ToRank Purpose = "rank"
)

// Applicant is a client that asks to be admitted. Printing or logging one leaves out its credential.
type Applicant struct {
	// Credential is empty if the client has none.
	Credential string `json:"-"`
	Purpose    Purpose
	// Room is the code of the room that it joins. It is empty if it makes one, or wants none.
	Room string
	// Mode is the queue's, with ToQueue.
	Mode string
	// Address is the client's, or for IPv6 that of its /64.
	Address netip.Addr
}

func (a Applicant) String() string {
	return fmt.Sprintf("{purpose %s, room %q, address %v}", a.Purpose, a.Room, a.Address)
}

// AdmitFunc says who an applicant is. It is called from many goroutines, never on a room's, and has five seconds.
// To admit a guest, return the zero identity. To say no, return [Refuse]. Any other error is logged, and the client is
// told that it could not be checked. A member who comes back to a room with its token is not asked about again.
type AdmitFunc func(context.Context, Applicant) (room.Identity, error)

// Refuse returns the error with which an [AdmitFunc] turns an applicant away. The player is shown the sentence.
func Refuse(sentence string) error {
	return &transport.Refusal{Cause: message.NotAdmitted, Message: sentence}
}

var errUnchecked = &transport.Refusal{Cause: message.Unchecked, Message: "The game cannot check who you are at the moment. Try again soon."}

func (s *Server) identify(ctx context.Context, applicant Applicant) (room.Identity, *transport.Refusal) {
	if s.config.Admit == nil {
		return room.Identity{}, nil
	}
	who, err := callHook(ctx, s, s.admitting, applicant.Credential, func(ctx context.Context) (room.Identity, error) {
		if len(applicant.Credential) > message.MaxCredential {
			return room.Identity{}, Refuse(fmt.Sprintf("A credential may have at most %d bytes.", message.MaxCredential))
		}
		return s.config.Admit(ctx, applicant)
	})
	if err == nil {
		if err = who.Check(); err == nil {
			return who, nil
		}
	}
	if refusal, refused := errors.AsType[*transport.Refusal](err); refused {
		s.metrics.refusals.WithLabelValues("admission").Inc()
		s.logLater(slog.LevelDebug, "refused an applicant", "purpose", applicant.Purpose, "reason", without(applicant.Credential, refusal))
		return room.Identity{}, &transport.Refusal{Cause: message.NotAdmitted, Message: fmt.Sprintf("%.300s", refusal.Message)}
	}
	if ctx.Err() == nil {
		s.metrics.refusals.WithLabelValues("admission failed").Inc()
		s.logLater(slog.LevelError, "cannot check a credential", "purpose", applicant.Purpose, "error", without(applicant.Credential, err))
	}
	return room.Identity{}, errUnchecked
}

// without prints a value with a secret taken out, also as an HTTP client's error would quote it in a URL.
func without(secret string, value any) string {
	if secret == "" {
		return fmt.Sprint(value)
	}
	const mark, quotes = "[credential]", `"`
	quoted := strings.Trim(fmt.Sprintf("%q", secret), quotes)
	return strings.NewReplacer(secret, mark, url.QueryEscape(secret), mark, url.PathEscape(secret), mark, quoted, mark).Replace(fmt.Sprint(value))
}

// Identify admits the sender of a request by its "Authorization: Bearer" header, for a game's own routes. With no
// Config.Admit everyone is a guest. The error is a *transport.Refusal.
func (s *Server) Identify(r *http.Request, purpose Purpose) (room.Identity, error) {
	who, refusal := s.identify(r.Context(), Applicant{Credential: bearer(r), Purpose: purpose, Address: s.client(r).Addr()})
	if refusal != nil {
		return who, refusal
	}
	return who, nil
}

func bearer(r *http.Request) string {
	if scheme, credential, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(credential)
	}
	return ""
}

// refuseApplicant answers a request with an error of [Server.Identify].
func refuseApplicant(w http.ResponseWriter, err error) {
	if refusalFor(err).Cause == message.Unchecked {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	http.Error(w, err.Error(), http.StatusUnauthorized)
}

// arrival is a connection on its way into a room.
type arrival struct {
	conn transport.Conn
	who  room.Identity
}

// admitConn reads a connection's Hello, and admits it before any room is made for it. The target is nil for a new room.
func (s *Server) admitConn(conn transport.Conn, address netip.Prefix, target *runner) (arrival, error) {
	if s.config.Admit == nil {
		return arrival{conn: conn}, nil
	}
	data, err := s.firstMessage(conn)
	if err != nil {
		return arrival{}, err
	}
	hello, refusal := room.ReadHello(data)
	if refusal != nil {
		return arrival{}, refusal
	}
	a := arrival{conn: &rewound{conn, data}}
	applicant := Applicant{Credential: hello.Credential, Purpose: purposeOf(hello), Address: address.Addr()}
	if target != nil {
		// A match goes on though its players' tickets have expired, or the backend is down.
		known := false
		if err := target.ask(context.Background(), func(r *room.Room) { a.who, known = r.Recognises(hello) }); err != nil || known {
			return a, err
		}
		applicant.Room = target.code
	}
	if a.who, refusal = s.identify(context.Background(), applicant); refusal != nil {
		return arrival{}, refusal
	}
	return a, nil
}

func purposeOf(hello *message.Hello) Purpose {
	return [...]Purpose{
		message.RolePlayer: ToPlay, message.RoleScreen: ToShow, message.RolePad: ToPad, message.RoleSpectator: ToWatch,
	}[hello.Role]
}

func (s *Server) firstMessage(conn transport.Conn) ([]byte, error) {
	wake, deadline := make(chan struct{}, 1), time.After(s.limits.HandshakeTime)
	conn.Notify(wake)
	for {
		for packet, ok := conn.Poll(); ok; packet, ok = conn.Poll() {
			if packet.Reliable {
				return append([]byte{}, packet.Data...), nil
			}
		}
		if err := conn.Err(); err != nil {
			return nil, err
		}
		select {
		case <-wake:
		case <-deadline:
			return nil, &transport.Refusal{Cause: transport.Unavailable, Message: "The server heard no hello."}
		case <-s.stopping:
			return nil, errRestarting
		}
	}
}

// rewound is a connection whose first message is read again.
type rewound struct {
	transport.Conn
	first []byte
}

func (c *rewound) Poll() (transport.Packet, bool) {
	if first := c.first; first != nil {
		c.first = nil
		return transport.Packet{Data: first, Reliable: true, At: time.Now()}, true
	}
	return c.Conn.Poll()
}
