// Package browser runs a [transport.Conn] over a browser's own WebTransport and
// WebSocket, through syscall/js alone, so that net/http stays out of the
// download. It is empty unless built for js/wasm.
//
// Packets are taken in by callbacks that never block, so they keep arriving in
// a hidden tab.
package browser
