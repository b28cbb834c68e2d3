package browser

import (
	"context"
	"errors"
	"syscall/js"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/link"
)

// staleBacklog is how many unsent bytes make a further datagram not worth queueing.
const staleBacklog = 2 << 10

type webSocket struct {
	ws      js.Value
	onEvent js.Func
	frame   []byte
}

var webSocketEvents = [...]string{"open", "message", "close"}

func dialWebSocket(ctx context.Context, route link.Route) (_ transport.Conn, err error) {
	defer catch(&err)
	s := &webSocket{ws: js.Global().Get("WebSocket").New(route.WebSocket)}
	s.ws.Set("binaryType", "arraybuffer")
	var c *conn
	opened := make(chan error, 1)
	s.onEvent = js.FuncOf(func(_ js.Value, args []js.Value) any {
		switch event := args[0].Get("type").String(); {
		case event == "open":
			c = newConn(transport.WebSocket, s)
			opened <- nil
		case event == "message":
			c.receive(uint8Array.New(args[0].Get("data")), false)
		case c != nil:
			c.stop(errLost)
		default:
			opened <- errors.New("the WebSocket did not connect")
		}
		return nil
	})
	for _, event := range webSocketEvents {
		s.ws.Call("addEventListener", event, s.onEvent)
	}
	select {
	case err = <-opened:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if c == nil {
		s.close()
		return nil, err
	}
	return c, nil
}

func (s *webSocket) write(frames []byte) {
	const open = 1
	if s.ws.Get("readyState").Int() == open {
		s.ws.Call("send", toArray(frames))
	}
}

func (s *webSocket) backlog() int { return s.ws.Get("bufferedAmount").Int() }

func (s *webSocket) sendDatagram(data []byte) {
	if s.backlog() < staleBacklog {
		s.frame = link.AppendFrame(s.frame[:0], link.Datagram, data)
		s.write(s.frame)
	}
}

func (s *webSocket) close() {
	for _, event := range webSocketEvents {
		s.ws.Call("removeEventListener", event, s.onEvent)
	}
	s.onEvent.Release()
	s.ws.Call("close")
}
