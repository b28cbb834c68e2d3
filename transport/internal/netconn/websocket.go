package netconn

import (
	"context"
	"io"
	"net/http"
	"slices"

	"github.com/coder/websocket"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/link"
)

// AcceptWebSocket upgrades a request, or answers it with an error. The caller
// must have checked its origin.
func AcceptWebSocket(w http.ResponseWriter, r *http.Request, limits Limits) (*Conn, error) {
	ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return nil, err
	}
	return start(webSocket(ws), &limits), nil
}

func webSocket(ws *websocket.Conn) socket {
	stream := websocket.NetConn(context.Background(), ws, websocket.MessageBinary)
	return socket{kind: transport.WebSocket, stream: slicedStream{stream}, abort: func() {
		// Without the closing handshake a browser logs an error. The library bounds the wait.
		_ = stream.Close()
	}}
}

// slicedStream writes WebSocket messages of at most link.SliceBytes.
type slicedStream struct{ io.ReadWriter }

func (s slicedStream) Write(data []byte) (written int, err error) {
	for slice := range slices.Chunk(data, link.SliceBytes) {
		n, err := s.ReadWriter.Write(slice)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
