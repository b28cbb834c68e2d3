package server

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"net/netip"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay/board"
	"github.com/retick/retick/replay/preview"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/quick"
)

// Config is what a server is given. Rules and Store are required. Each URL is
// a scheme and a host, as [ParseOrigin] returns it.
type Config struct {
	Rules *core.Rules
	// Lobby is a room.DefaultLobby if nil.
	Lobby room.Lobby
	// Netcode is passed to the host of each match.
	Netcode rollback.HostOptions
	// Pages holds index.html and whatever it loads. NAME.br beside a file is its brotli form. They are the server's
	// build, which it names in each replay and keeps in the store, if that is a [store.Builds].
	Pages fs.FS
	// Watching is for the author's loop: pages reload when the server is replaced, and only its last few builds are kept.
	Watching bool
	// Title names the game in link previews. It defaults to the rules' name.
	Title string
	// Preview, if set, describes a stored replay for its link.
	Preview preview.Func
	// Workers, from [NewWorkers], verify uploads and make previews. Without them that is done in the server's process,
	// where rules that never return cost a core, and a fatal error is a crash, once for each such replay.
	Workers *Workers

	// Modes are the kinds of quick match. With none there is no queue.
	Modes []quick.Mode
	// Boards, if set, finds the game's boards. The Store must then be a [store.Boards].
	Boards board.Find

	// Admit, if set, decides who may play, watch, queue and upload. See [Tickets].
	Admit AdmitFunc
	// OnResult and Webhook, if set, are each given every match that ends in a room of this server.
	OnResult ResultFunc
	Webhook  *Webhook
	// APIKey, of 32 characters or more, turns on the HTTP API under /api/ for those who have it.
	APIKey string
	// Routes is called once by New, and adds the game's own routes. They come after the server's and before the files of
	// Pages, and are under the limit on requests. See [Server.Identify] and [Server.RequireKey].
	Routes func(*Server, *http.ServeMux)

	Store store.Store
	// KeepReplays, if set, is the age at which stored replays are deleted. It is an hour at least.
	KeepReplays time.Duration

	// TLS, if set, serves HTTPS. WebTransport has a certificate of its own.
	TLS *tls.Config
	// PublicURL is what players type, when a proxy, a tunnel or a load balancer is in between.
	PublicURL string
	// NodeURL is this server's own address, when it shares its store with others.
	NodeURL string
	// LANURL is the plain-HTTP address for phones on the same network. With it,
	// TLS is on offer; without it, HTTP is redirected to TLS.
	LANURL string
	// Origins are other sites whose pages may connect.
	Origins []string
	// Proxies are the addresses whose X-Forwarded-For header is believed.
	Proxies []netip.Prefix

	// Direct lets players host rooms on their own devices. The server introduces them, answers STUN on its UDP port, and
	// relays for those who have no direct path.
	Direct bool
	// ICEServers are more for direct rooms: "stun:HOST:PORT" or "turn:USER:PASSWORD@HOST:PORT". Every device is told them.
	ICEServers []string

	Limits Limits
	// Log defaults to slog.Default. It is never given a token or a credential.
	Log *slog.Logger
}

func (c *Config) check() error {
	if c.Rules == nil || c.Store == nil {
		return errors.New("a server needs Rules and a Store")
	}
	for _, text := range c.ICEServers {
		if _, err := parseICEServer(text); err != nil {
			return err
		}
	}
	if c.KeepReplays > 0 && c.KeepReplays < time.Hour {
		return fmt.Errorf("KeepReplays is %v, and must be an hour at least", c.KeepReplays)
	}
	return nil
}
