package server

import "github.com/retick/retick/transport/internal/meeting"

// CallerFor marks a connection that has dialled a direct room, as its upgrade would.
func CallerFor(conn roomConn, code string) roomConn {
	if ask, isDirect := meeting.ParseAsk(code); isDirect {
		return directCaller{roomConn: conn, ask: ask}
	}
	return conn
}
