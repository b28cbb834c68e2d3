package online

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/room/quick"
	"github.com/retick/retick/transport/room/roomcode"
)

const defaultServer = "http://localhost:8080"

// Link is where a client goes: to a replay, to the room with a code, to a quick or a solo match, or else to a server's home.
type Link struct {
	// Server is an origin, such as https://example.com.
	Server string
	Code   string
	Role   message.Role
	// Replay is the id of one that the server holds, and Tick a moment of it.
	Replay string
	Tick   core.Tick
	Solo   bool
	// Quick is a mode of quick match, and Party the secret of friends who enter it together.
	Quick, Party string
	// Direct makes a room that this device hosts. It does not go with a Code, so no link can show a guest's address.
	Direct bool
}

// ParseLink reads a link. It ignores parameters that it does not know, which chat programs add. The word "solo" is a
// link too, for a command line. After an error the link still has its Server, if the text names one.
func ParseLink(text string) (Link, error) {
	if text = strings.TrimSpace(text); text == "solo" {
		return Link{Server: defaultServer, Solo: true}, nil
	}
	unknown := fmt.Errorf("%q is not a link to a game's server, such as http://localhost:8080 or http://localhost:8080/r/CODE", text)
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" {
		return Link{}, unknown
	}
	l, query := Link{Server: (&url.URL{Scheme: address.Scheme, Host: address.Host}).String()}, address.Query()
	switch kind, name, _ := strings.Cut(strings.Trim(address.Path, "/"), "/"); {
	case name == "" && (kind == "" || kind == "index.html"):
		l.Solo, l.Quick, l.Party = query.Has("solo"), query.Get("quick"), query.Get("party")
		l.Direct = query.Has("direct")
	case kind == "r":
		if query.Has("watch") {
			l.Role = message.RoleSpectator
		} else if query.Has("screen") {
			l.Role = message.RoleScreen
		}
		l.Code, err = roomcode.Parse(name)
	case kind == "w" && name != "":
		l.Replay = name
		l.Tick, err = parseTick(query)
	default:
		err = unknown
	}
	return l, err
}

func parseTick(query url.Values) (core.Tick, error) {
	tick, err := strconv.ParseUint(strings.TrimSpace(query.Get("tick")), 10, 31)
	if err != nil && query.Has("tick") {
		return 0, fmt.Errorf("the link's tick must be a whole number within range, not %.40q", query.Get("tick"))
	}
	return core.Tick(tick), nil
}

// Path returns the link without its server.
func (l Link) Path() string {
	switch {
	case l.Replay != "" && l.Tick != 0:
		return fmt.Sprintf("/w/%s?tick=%d", url.PathEscape(l.Replay), l.Tick)
	case l.Replay != "":
		return "/w/" + url.PathEscape(l.Replay)
	case l.Code != "" && l.Role == message.RoleSpectator:
		return "/r/" + l.Code + "?watch"
	case l.Code != "" && l.Role == message.RoleScreen:
		return "/r/" + l.Code + "?screen"
	case l.Code != "":
		return "/r/" + l.Code
	case l.Quick != "" && l.Party != "":
		return "/?quick=" + url.QueryEscape(l.Quick) + "&party=" + url.QueryEscape(l.Party)
	case l.Quick != "":
		return "/?quick=" + url.QueryEscape(l.Quick)
	case l.Solo:
		return "/?solo"
	case l.Direct:
		return "/?direct"
	default:
		return "/"
	}
}

// Follow goes where a link leads, in place of where the client is.
func (c *Client) Follow(text string) {
	link, err := ParseLink(text)
	c.turnTo(link.Server)
	switch {
	case err != nil:
		c.problem = &Problem{Heading: "That link does not work", Err: err, speaksForItself: true}
	case link.Replay != "":
		c.Watch(Recording{ID: link.Replay}, link.Tick)
	case link.Quick != "":
		c.QuickMatch(quick.Wish{Mode: link.Quick, Party: link.Party})
	case link.Solo:
		c.Solo()
	case link.Direct:
		c.JoinDirect(play.Config{}, true)
	case link.Code == "" && c.options.TitlePage:
		c.Leave()
	default:
		c.Join(play.Config{Code: link.Code, Role: link.Role})
	}
}

// turnTo makes a server the client's, unless it is "". The first stays the trusted one.
func (c *Client) turnTo(server string) {
	c.trusted, c.server = cmp.Or(c.trusted, server), cmp.Or(server, c.server)
}

// PublicLink returns a link to a path on the server that works from other devices, which this one's own address may not.
func (c *Client) PublicLink(path string) string {
	return c.options.Platform.PublicLink(c.server, path)
}

// QRCode returns the URL of a picture of the PublicLink to a room, a pad or a replay.
func (c *Client) QRCode(path string) string {
	if c.page.Hosted {
		return c.server + "/qr?link=" + url.QueryEscape(c.PublicLink(path))
	}
	return c.server + "/qr" + path
}
