// Package netconn runs a [transport.Conn] over real sockets, at both ends:
// [Dialer] for a client, and [AcceptWebSocket] and [WebTransportServer] for the
// server. Each connection has writers of its own, so a peer that stops reading
// costs it stale datagrams and then the connection, and never makes a sender wait.
package netconn
