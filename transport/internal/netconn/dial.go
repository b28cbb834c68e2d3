package netconn

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/coder/websocket"
	"github.com/quic-go/quic-go"
	"github.com/quic-go/webtransport-go"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/link"
)

const maxRouteBytes = 8 << 10

// ServerURL tidies a server's address as a person typed it. Without a scheme it is taken for http.
func ServerURL(typed string) string {
	server := strings.TrimRight(strings.TrimSpace(typed), "/")
	if !strings.Contains(server, "://") {
		return "http://" + server
	}
	return server
}

// Dialer dials rooms on the server at a URL such as "https://race.example.com". An empty kind tries both, and a
// nil client is the default one.
func Dialer(server string, only transport.Kind, client *http.Client) transport.Dial {
	server = ServerURL(server)
	if client == nil {
		client = http.DefaultClient
	}
	return link.Sockets{
		Route: func(ctx context.Context, code string) (link.Route, error) {
			return fetchRoute(ctx, client, server+link.ConnectPath+"?room="+url.QueryEscape(code))
		},
		WebTransport: dialWebTransport,
		WebSocket: func(ctx context.Context, route link.Route) (transport.Conn, error) {
			ws, _, err := websocket.Dial(ctx, route.WebSocket, &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // The library closes it.
			if err != nil {
				return nil, err
			}
			return start(webSocket(ws), nil), nil
		},
	}.Dialer(only)
}

func fetchRoute(ctx context.Context, client *http.Client, address string) (route link.Route, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return route, err
	}
	response, err := client.Do(request)
	if err != nil {
		return route, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		reason, _ := io.ReadAll(io.LimitReader(response.Body, maxRouteBytes)) // The status alone will do.
		return route, link.StatusError(response.StatusCode, response.Header.Get("Content-Type"), string(reason))
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxRouteBytes)).Decode(&route); err != nil {
		return route, fmt.Errorf("%s is not a Retick server: %w", request.URL.Host, err)
	}
	route.Resolve(response.Request.URL.String())
	return route, nil
}

func dialWebTransport(ctx context.Context, route link.Route) (transport.Conn, error) {
	var conn *quic.Conn
	dialer := webtransport.Transport{
		Config:          sessionConfig(),
		QUICConfig:      quicConfig(),
		TLSClientConfig: pinned(route.CertificateHashes),
		DialAddr: func(ctx context.Context, address string, t *tls.Config, q *quic.Config) (_ *quic.Conn, err error) {
			conn, err = quic.DialAddr(ctx, address, t, q)
			return conn, err
		},
	}
	_, session, err := dialer.Dial(ctx, route.WebTransport, nil) //nolint:bodyclose // The body is the session.
	if err != nil {
		return nil, err
	}
	stream, err := session.OpenStreamSync(ctx)
	if err != nil {
		_ = conn.CloseWithError(0, "")
		return nil, err
	}
	c := start(webTransport(conn, session, stream), nil)
	// The server learns of the stream from its first bytes.
	return c, c.queue(link.Pong, nil)
}

// pinned trusts exactly the certificates whose hashes the server published, as a browser does.
func pinned(hashes []string) *tls.Config {
	return &tls.Config{
		InsecureSkipVerify: true, //nolint:gosec // VerifyConnection checks the pin instead.
		VerifyConnection: func(state tls.ConnectionState) error {
			if !slices.Contains(hashes, certificateHash(state.PeerCertificates[0].Raw)) {
				return errors.New("the server's certificate is not the one it published")
			}
			return nil
		},
	}
}
