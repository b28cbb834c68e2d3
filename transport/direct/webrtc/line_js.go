package webrtc

import (
	"errors"
	"slices"
	"syscall/js"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/internal/meeting"
)

var (
	uint8Array = js.Global().Get("Uint8Array")
	ignore     = js.FuncOf(func(js.Value, []js.Value) any { return nil })
)

type line struct {
	direct.LineConfig
	peer, messages, datagrams js.Value
	// listening ends the handlers of events.
	listening js.Value
	handlers  []js.Func
	incoming  []byte
	outgoing  js.Value
}

func connect(config direct.LineConfig) (_ direct.Line, err error) {
	defer catch(func(thrown error) { err = thrown })
	class := js.Global().Get("RTCPeerConnection")
	if !class.Truthy() {
		return nil, errors.New("this browser has no WebRTC")
	}
	var servers []any
	for _, s := range config.Servers {
		servers = append(servers, map[string]any{"urls": s.URL, "username": s.Username, "credential": s.Password})
	}
	l := &line{
		LineConfig: config, peer: class.New(map[string]any{"iceServers": servers}),
		listening: js.Global().Get("AbortController").New(), outgoing: uint8Array.New(meeting.MaxParcel),
	}
	l.on(l.peer, "icecandidate", func(event js.Value) {
		if found := event.Get("candidate"); found.Truthy() && found.Get("candidate").Truthy() {
			l.say(found.Get("candidate").String())
		}
	})
	l.on(l.peer, "connectionstatechange", func(js.Value) {
		if l.peer.Get("connectionState").String() == "failed" {
			l.Packets.End(errLost)
		}
	})
	l.messages = l.channel(map[string]any{"negotiated": true, "id": messagesID}, true)
	l.datagrams = l.channel(map[string]any{"negotiated": true, "id": datagramsID, "ordered": false, "maxRetransmits": 0}, false)
	if l.Offers {
		l.describe()
	}
	return l, nil
}

// catch is deferred, and takes an exception from the browser.
func catch(take func(error)) {
	switch caught := recover().(type) {
	case nil:
	case js.Error:
		take(caught)
	default:
		panic(caught)
	}
}

func (l *line) on(target js.Value, event string, handle func(event js.Value)) {
	handler := js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	l.handlers = append(l.handlers, handler)
	target.Call("addEventListener", event, handler, map[string]any{"signal": l.listening.Get("signal")})
}

func (l *line) channel(options map[string]any, reliable bool) js.Value {
	channel := l.peer.Call("createDataChannel", "", options)
	channel.Set("binaryType", "arraybuffer")
	l.on(channel, "close", func(js.Value) { l.Packets.End(errLost) })
	l.on(channel, "message", func(event js.Value) {
		// Text would be taken for a length.
		data := event.Get("data")
		if data.Type() != js.TypeObject {
			l.Packets.End(transport.ErrMalformed)
			return
		}
		array := uint8Array.New(data)
		l.incoming = slices.Grow(l.incoming[:0], array.Length())[:array.Length()]
		js.CopyBytesToGo(l.incoming, array)
		if err := l.Packets.Deliver(l.incoming, reliable); err != nil {
			l.Packets.End(err)
		}
	})
	return channel
}

func (l *line) say(signal string) { _ = l.Signals.Deliver([]byte(signal), true) } // They are few and small.

// describe makes the offer or the answer. The browser does what it is asked in order, and a line that gets nowhere is
// given up by its device.
func (l *line) describe() {
	var told js.Func
	told = js.FuncOf(func(js.Value, []js.Value) any {
		told.Release()
		if own := l.peer.Get("localDescription"); own.Truthy() {
			l.say(own.Get("sdp").String())
		}
		return nil
	})
	l.peer.Call("setLocalDescription").Call("then", told, told)
}

func (l *line) Hear(signal string) {
	switch {
	case !isDescription(signal):
		l.peer.Call("addIceCandidate", map[string]any{"candidate": signal, "sdpMLineIndex": 0}).Call("catch", ignore)
	case l.Offers:
		l.peer.Call("setRemoteDescription", map[string]any{"type": "answer", "sdp": signal}).Call("catch", ignore)
	default:
		l.peer.Call("setRemoteDescription", map[string]any{"type": "offer", "sdp": signal}).Call("catch", ignore)
		l.describe()
	}
}

func isOpen(channel js.Value) bool { return channel.Get("readyState").String() == "open" }

func (l *line) Send(data []byte, reliable bool) {
	defer catch(l.Packets.End)
	channel := l.messages
	if !reliable {
		if channel = l.datagrams; !isOpen(l.messages) || !isOpen(channel) || channel.Get("bufferedAmount").Int() >= staleBacklog {
			return
		}
	}
	js.CopyBytesToJS(l.outgoing, data)
	channel.Call("send", l.outgoing.Call("subarray", 0, len(data)))
}

func (l *line) Close() {
	l.listening.Call("abort")
	for _, handler := range l.handlers {
		handler.Release()
	}
	l.peer.Call("close")
}
