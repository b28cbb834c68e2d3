package browser

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"syscall/js"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/link"
	"github.com/retick/retick/transport/internal/page"
)

// Options adjust a [Dialer]. The zero value suits a player.
type Options struct {
	// Only forces one kind of connection. By default WebSocket steps in when
	// WebTransport is missing or does not connect.
	Only transport.Kind
	// Server is a URL such as "https://race.example.com". It defaults to the one that the page came from, or
	// was written for.
	Server string
}

// Dialer dials rooms. Each dial asks the server anew where the room is and what
// its certificate's hash is. A dial blocks, so call it from a goroutine of its
// own, never from a callback.
func Dialer(options Options) transport.Dial {
	sockets := link.Sockets{
		Route: func(ctx context.Context, code string) (link.Route, error) {
			query := js.Global().Get("URLSearchParams").New(map[string]any{"room": code}).Call("toString").String()
			return fetchRoute(ctx, strings.TrimRight(cmp.Or(options.Server, page.Server()), "/")+link.ConnectPath+"?"+query)
		},
		WebSocket: dialWebSocket,
	}
	if js.Global().Get("WebTransport").Truthy() {
		sockets.WebTransport = dialWebTransport
	}
	return sockets.Dialer(options.Only)
}

// errNoAnswer stands for a failed fetch, of which a browser says nothing that would help a player.
var errNoAnswer = errors.New("check your connection, or try again later")

// fetchRoute lets the browser parse the JSON, which keeps encoding/json out of the download.
func fetchRoute(ctx context.Context, address string) (route link.Route, err error) {
	defer catch(&err)
	abort := js.Global().Get("AbortController").New()
	defer func() {
		if ctx.Err() != nil {
			abort.Call("abort")
		}
	}()
	response, err := await(ctx, js.Global().Call("fetch", address, map[string]any{"cache": "no-store", "signal": abort.Get("signal")}))
	if err != nil {
		return route, cmp.Or(ctx.Err(), errNoAnswer)
	}
	if !response.Get("ok").Bool() {
		reason, err := await(ctx, response.Call("text"))
		if err != nil {
			return route, cmp.Or(ctx.Err(), errNoAnswer)
		}
		return route, link.StatusError(response.Get("status").Int(), response.Get("headers").Call("get", "Content-Type").String(), reason.String())
	}
	body, err := await(ctx, response.Call("json"))
	if ctx.Err() != nil {
		return route, ctx.Err()
	}
	if err != nil || body.Type() != js.TypeObject || body.Get("websocket").Type() != js.TypeString {
		return route, errors.New("it is not a Retick server")
	}
	route = link.Route{
		WebTransport: body.Get("webtransport").String(),
		WebSocket:    body.Get("websocket").String(),
		Cause:        transport.Cause(body.Get("cause").String()),
		Message:      body.Get("message").String(),
	}
	if hashes := body.Get("certificate_hashes"); hashes.Truthy() {
		for i := range hashes.Length() {
			route.CertificateHashes = append(route.CertificateHashes, hashes.Index(i).String())
		}
	}
	route.Resolve(response.Get("url").String())
	return route, nil
}
