package browser

import (
	"context"
	"encoding/base64"
	"syscall/js"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/link"
)

const (
	// maxUnsentDatagrams is how many may wait in the browser, and staleMilliseconds for how long.
	maxUnsentDatagrams = 16
	staleMilliseconds  = 200
)

type webTransport struct {
	session, stream, datagrams js.Value
	unsentBytes                int
}

func dialWebTransport(ctx context.Context, route link.Route) (_ transport.Conn, err error) {
	s := &webTransport{}
	defer func() {
		if err != nil && s.session.Truthy() {
			s.close()
		}
	}()
	defer catch(&err)

	var pins []any
	for _, hash := range route.CertificateHashes {
		sum, err := base64.StdEncoding.DecodeString(hash)
		if err != nil {
			return nil, err
		}
		pins = append(pins, map[string]any{"algorithm": "sha-256", "value": toArray(sum)})
	}
	s.session = js.Global().Get("WebTransport").New(route.WebTransport, map[string]any{"serverCertificateHashes": pins})
	s.session.Get("closed").Call("catch", ignore)
	if _, err := await(ctx, s.session.Get("ready")); err != nil {
		return nil, err
	}
	stream, err := await(ctx, s.session.Call("createBidirectionalStream"))
	if err != nil {
		return nil, err
	}
	s.stream = stream.Get("writable").Call("getWriter")

	datagrams := s.session.Get("datagrams")
	datagrams.Set("outgoingMaxAge", staleMilliseconds)
	// At the default of one, each write waits for the last to be acknowledged on the page's thread. A page that draws
	// few frames then sends about one datagram a frame, and the rest queue. The setting has two names.
	datagrams.Set("outgoingHighWaterMark", maxUnsentDatagrams)
	datagrams.Set("outgoingMaxBufferedDatagrams", maxUnsentDatagrams)
	writable := datagrams.Get("writable")
	if datagrams.Get("createWritable").Truthy() {
		writable = datagrams.Call("createWritable")
	}
	s.datagrams = writable.Call("getWriter")

	c := newConn(transport.WebTransport, s)
	pump(c, stream.Get("readable"), false)
	pump(c, datagrams.Get("readable"), true)
	// The server learns of the stream from its first bytes.
	c.writeFrame(link.Pong, nil)
	return c, nil
}

// pump reads a stream to its end with one pair of callbacks.
func pump(c *conn, readable js.Value, datagram bool) {
	reader := readable.Call("getReader")
	var onRead, onEnd js.Func
	end := func(js.Value, []js.Value) any {
		onRead.Release()
		onEnd.Release()
		// The reliable stream may yet hold the reason.
		if !datagram {
			c.stop(errLost)
		}
		return nil
	}
	onEnd = js.FuncOf(end)
	onRead = js.FuncOf(func(this js.Value, args []js.Value) any {
		if args[0].Get("done").Bool() {
			return end(this, args)
		}
		c.receive(args[0].Get("value"), datagram)
		reader.Call("read").Call("then", onRead, onEnd)
		return nil
	})
	reader.Call("read").Call("then", onRead, onEnd)
}

func (s *webTransport) write(frames []byte) {
	size := len(frames)
	s.unsentBytes += size
	settle(s.stream.Call("write", toArray(frames)), func(js.Value, error) { s.unsentBytes -= size })
}

func (s *webTransport) backlog() int { return s.unsentBytes }

func (s *webTransport) sendDatagram(data []byte) {
	// The desired size is null once the session has failed, and negative while writes wait.
	if room := s.datagrams.Get("desiredSize"); !room.IsNull() && room.Int() > -maxUnsentDatagrams {
		s.datagrams.Call("write", toArray(data)).Call("catch", ignore)
	}
}

func (s *webTransport) close() {
	var alreadyClosed error
	defer catch(&alreadyClosed)
	s.session.Call("close")
}
