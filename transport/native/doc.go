// Package native dials a server's rooms from a desktop program, over WebTransport
// or WebSocket. Package browser does the same in a page, and package server is
// the other end.
package native
