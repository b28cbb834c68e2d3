package netconn

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"

	"github.com/retick/retick/transport"
)

// maxStreams covers the session's request, its one stream and HTTP/3's own.
const maxStreams = 8

func quicConfig() *quic.Config {
	return &quic.Config{
		EnableDatagrams:                  true,
		EnableStreamResetPartialDelivery: true,
		RequireStreamCreditRelease:       true,
		MaxIncomingStreams:               maxStreams,
		MaxIncomingUniStreams:            maxStreams,
		MaxConnectionReceiveWindow:       2 << 20,
		// The default of 1,280 is before the IP and UDP headers, so it does not pass a path whose MTU is 1,280.
		InitialPacketSize: 1200,
		// Packets here are small, and the larger probes only get lost.
		DisablePathMTUDiscovery: true,
	}
}

// Safari is reported to refuse a session unless all three are set.
func sessionConfig() *webtransport.Config {
	return &webtransport.Config{MaxIncomingStreams: maxStreams, MaxIncomingUniStreams: maxStreams, MaxIncomingData: 1 << 40}
}

// WebTransportServer accepts WebTransport sessions, one to a QUIC connection,
// under a self-signed certificate that it rotates.
type WebTransportServer struct {
	options      WebTransportOptions
	certificates rotatingCertificate
	sessions     webtransport.Server

	mu         sync.Mutex
	transports []*quic.Transport
}

// WebTransportOptions configure a [WebTransportServer]. Every field but Other must be set.
type WebTransportOptions struct {
	// Handler gets each request, checks its origin and calls Accept.
	Handler http.Handler
	// Admit is asked about each new QUIC connection before its handshake. If it
	// agrees, release is called when the connection ends.
	Admit func(remote net.Addr) (release func(), ok bool)
	// Handshake is the time that a QUIC connection has to become a Conn.
	Handshake time.Duration
	// Other appends the answer, if any, to a packet that is not QUIC's.
	Other func(dst, packet []byte, from netip.AddrPort) []byte
}

type quicPeerKey struct{}

type quicPeer struct {
	conn     *quic.Conn
	deadline *time.Timer
}

// NewWebTransportServer makes a server with no socket yet.
func NewWebTransportServer(options WebTransportOptions) *WebTransportServer {
	s := &WebTransportServer{options: options}
	s.sessions = webtransport.Server{
		Config:      sessionConfig(),
		CheckOrigin: func(*http.Request) bool { return true },
		H3: &http3.Server{
			Handler:        options.Handler,
			MaxHeaderBytes: 16 << 10,
			ConnContext: func(ctx context.Context, conn *quic.Conn) context.Context {
				deadline := time.AfterFunc(options.Handshake, func() { _ = conn.CloseWithError(0, "no session in time") })
				context.AfterFunc(conn.Context(), func() { deadline.Stop() })
				return context.WithValue(ctx, quicPeerKey{}, quicPeer{conn, deadline})
			},
		},
	}
	return s
}

// CertificateHashes returns what a client pins: the SHA-256 sums, in base64, of
// the present certificate and the next.
func (s *WebTransportServer) CertificateHashes() ([]string, error) {
	return s.certificates.hashes(time.Now())
}

// Listen starts accepting on a UDP socket, which the caller closes after Close.
func (s *WebTransportServer) Listen(socket net.PacketConn) error {
	t := &quic.Transport{
		Conn: socket,
		// A retry costs a round trip, and keeps a forged address from using up its owner's allowance.
		VerifySourceAddress: func(net.Addr) bool { return true },
		ConnContext: func(ctx context.Context, client *quic.ClientInfo) (context.Context, error) {
			release, ok := s.options.Admit(client.RemoteAddr)
			if !ok {
				return nil, errors.New("too many connections")
			}
			context.AfterFunc(ctx, release)
			return ctx, nil
		},
	}
	config := quicConfig()
	config.HandshakeIdleTimeout = s.options.Handshake / 2
	listener, err := t.Listen(&tls.Config{
		NextProtos: []string{http3.NextProtoH3},
		// A resumed session would skip the check of the pinned hash.
		SessionTicketsDisabled: true,
		GetCertificate:         func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return s.certificates.at(time.Now()) },
	}, config)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.transports = append(s.transports, t)
	if s.options.Other != nil {
		go s.answerOthers(t)
	}
	go func() {
		for {
			conn, err := listener.Accept(context.Background())
			if err != nil {
				return
			}
			go func() {
				_ = s.sessions.ServeQUICConn(conn) // One peer's failure is its own.
				_ = conn.CloseWithError(0, "")
			}()
		}
	}()
	return nil
}

// answerOthers lasts until the transport is closed.
func (s *WebTransportServer) answerOthers(t *quic.Transport) {
	var packet [1500]byte
	var answer []byte
	for {
		size, from, err := t.ReadNonQUICPacket(context.Background(), packet[:])
		if err != nil {
			return
		}
		if udp, ok := from.(*net.UDPAddr); ok {
			if answer = s.options.Other(answer[:0], packet[:size], udp.AddrPort()); len(answer) > 0 {
				_, _ = t.WriteTo(answer, from) // It is asked again.
			}
		}
	}
}

// Accept upgrades a request that the Handler was given.
func (s *WebTransportServer) Accept(w http.ResponseWriter, r *http.Request, limits Limits) (*Conn, error) {
	peer, _ := r.Context().Value(quicPeerKey{}).(quicPeer)
	session, err := s.sessions.Upgrade(w, r)
	if err != nil {
		return nil, err
	}
	stream, err := session.AcceptStream(peer.conn.Context())
	if err != nil {
		return nil, err
	}
	if !peer.deadline.Stop() {
		_ = session.CloseWithError(0, "")
		return nil, errors.New("the connection is late, or has a session already")
	}
	return start(webTransport(peer.conn, session, stream), &limits), nil
}

// Close ends every connection and stops accepting.
func (s *WebTransportServer) Close() error {
	err := s.sessions.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.transports {
		err = errors.Join(err, t.Close())
	}
	return err
}

func webTransport(conn *quic.Conn, session *webtransport.Session, stream *webtransport.Stream) socket {
	return socket{kind: transport.WebTransport, stream: stream, datagrams: session, abort: func() {
		_ = conn.CloseWithError(quic.ApplicationErrorCode(http3.ErrCodeNoError), "")
	}}
}
