package netconn

import (
	"context"
	"net/http"

	"github.com/coder/websocket"

	"github.com/retick/retick/transport"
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
	return socket{kind: transport.WebSocket, stream: stream, abort: func() {
		// Without the closing handshake a browser logs an error. The library bounds the wait.
		_ = stream.Close()
	}}
}
