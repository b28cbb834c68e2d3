package online

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/retick/retick/transport/room/roomcode"
)

// link is where a client goes: to a replay, to the room with a code, or else to a new room.
type link struct {
	server, code, replay string
	watch                bool
}

func parseLink(text string) (link, error) {
	text = strings.TrimSpace(text)
	unknown := fmt.Errorf("%q is not a link to a game's server, such as http://localhost:8080 or http://localhost:8080/r/CODE", text)
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" {
		return link{}, unknown
	}
	l := link{server: (&url.URL{Scheme: address.Scheme, Host: address.Host}).String()}
	switch kind, name, _ := strings.Cut(strings.Trim(address.Path, "/"), "/"); {
	case name == "" && (kind == "" || kind == "index.html"):
	case kind == "r":
		l.watch = address.Query().Has("watch")
		l.code, err = roomcode.Parse(name)
	case kind == "w" && name != "":
		l.replay = url.PathEscape(name)
	default:
		err = unknown
	}
	return l, err
}

// roomPath is the address of the room on its server.
func (l link) roomPath() string {
	if l.watch {
		return "/r/" + l.code + "?watch"
	}
	return "/r/" + l.code
}
