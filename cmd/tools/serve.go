package tools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/replay/board"
	"github.com/retick/retick/replay/preview"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport/native"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/quick"
	"github.com/retick/retick/transport/server"
)

// ServeConfig is what the serve command needs. With none of it, the server has rooms and replays but no pages.
type ServeConfig struct {
	// Title names the game to players. It defaults to the game's name.
	Title string
	// Client is the game's main package for the browser: an import path, or a folder relative to the server's main
	// package. The server compiles it as it starts, and serves it as game.wasm with a default page that loads it.
	Client string
	// Programs are more main packages to compile with Client, by file name.
	Programs map[string]string
	// BuildFlags are passed to `go build` for Client and Programs, such as -tags=touch.
	BuildFlags []string
	// Pages holds index.html and whatever it loads. With a Client, its files replace the default ones of the same
	// names, and nothing is compiled if game.wasm is among them.
	Pages fs.FS
	// Lobby is a room.DefaultLobby if nil.
	Lobby   room.Lobby
	Netcode rollback.HostOptions
	// Direct lets players host rooms on their own devices, and adds --ice-server and --no-direct. The client opts in
	// too, with online.Options.Direct.
	Direct bool
	// Modes are the kinds of quick match.
	Modes []quick.Mode
	// Boards, if set, finds the game's boards, and adds the boards command.
	Boards board.Find
	// Preview describes a replay for its link.
	Preview preview.Func
	// Admit decides who may play, in place of --ticket-key. OnResult is given each match that ends, beside --webhook.
	// Routes adds HTTP routes of the game's own. See [server.Config].
	Admit    server.AdmitFunc
	OnResult server.ResultFunc
	Routes   func(*server.Server, *http.ServeMux)
	// Cluster, if set, adds --nats and opens the store for it. Pass cluster.Connect. It is a hook so that other games
	// do not link NATS.
	Cluster func(ctx context.Context, url, game, node string, replicas int) (store.Store, error)
}

func serveCommand(config Config) *cobra.Command {
	var flags serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve pages, rooms and replays",
		Long: "Serve the game's pages, rooms and replays on one port number, TCP and UDP. Only this machine can connect " +
			"unless --listen, --lan or --domain says otherwise.\n\nRooms and running matches are kept in the data folder, " +
			"and go on after a restart or a crash.",
		Example: "  serve\n  serve --watch\n  serve --lan\n  serve --domain race.example.com --data /var/lib/race\n" +
			"  serve --public-url https://race.example.com",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// Starting can take a minute, and a request that comes meanwhile must not be lost.
			var forget func()
			flags.drainAsked, forget = drainSignal()
			defer forget()
			err := serve(cmd, config, &flags)
			if errors.Is(err, errStuck) {
				return restart(cmd, err)
			}
			return err
		},
	}
	flags.declare(cmd, config)
	return cmd
}

func serve(cmd *cobra.Command, game Config, flags *serveFlags) (err error) {
	config, err := flags.config(cmd, game)
	if err != nil {
		return cli.Usage(err)
	}
	if config.Watching = flags.watch; flags.watch && os.Getenv(watchedVariable) == "" {
		return watch(cmd, game, flags)
	}
	// In a worker this does not return, so it comes before any file or port.
	if startsAgain(cmd) {
		config.Workers = server.NewWorkers(config.Rules, config.Preview)
	}
	if err := flags.backend.apply(&config, cmd.Flag(pagesFlag).Value.String()); err != nil {
		return cli.Usage(err)
	}
	native.TuneForSmallPackets()
	defer func() {
		if config.Store != nil {
			err = errors.Join(err, config.Store.Close())
		}
	}()
	// Before the port, so that a second server on the same folder is told the real trouble.
	if flags.nats == "" {
		folder, err := store.OpenFolder(flags.data)
		if err != nil {
			return err
		}
		config.Store = folder
	}
	sockets, err := server.Listen(flags.address())
	if err != nil {
		return err
	}
	defer func() { _ = sockets.Close() }()
	url, err := flags.secure(&config, sockets)
	if err != nil {
		return err
	}
	if flags.nats != "" {
		if err := flags.joinCluster(cmd.Context(), game, &config, sockets, url); err != nil {
			return err
		}
	}
	if config.Pages, err = servedPages(cmd, game); err != nil {
		return err
	}
	s, err := server.New(sockets, config)
	if err != nil {
		return err
	}
	var admin net.Listener
	if flags.metrics != "" {
		if admin, err = net.Listen("tcp", flags.metrics); err != nil {
			return fmt.Errorf("--metrics: %w", err)
		}
		web := &http.Server{Handler: s.Admin(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
		defer func() { _ = web.Close() }()
		go func() {
			if err := web.Serve(admin); !errors.Is(err, http.ErrServerClosed) {
				config.Log.Error("metrics are no longer served", "error", err)
			}
		}()
	}
	if err := announce(cmd, url, config, admin); err != nil {
		return err
	}
	return runServer(cmd, s, flags)
}

func (f *serveFlags) joinCluster(ctx context.Context, game Config, config *server.Config, sockets *server.Sockets, url string) error {
	if config.NodeURL == "" {
		if sockets.Everywhere() && f.domain == "" {
			return cli.Usage(errors.New("--nats needs --node-url: the address at which players reach this server and no other"))
		}
		config.NodeURL = url
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	shared, err := game.Serve.Cluster(ctx, f.nats, game.Rules.Name, config.NodeURL, f.replicas)
	if err != nil {
		return err
	}
	config.Store = shared
	if shared, ok := shared.(store.Shared); ok {
		return shared.UseFolder(ctx, f.data, config.Log)
	}
	return nil
}

// announce prints this machine's own address first, for a script that asked for port 0.
func announce(cmd *cobra.Command, url string, config server.Config, admin net.Listener) error {
	cli.Printf(cmd, "Serving %s\n", url)
	if admin != nil {
		cli.Printf(cmd, "Metrics at http://%s/metrics\n", admin.Addr())
	}
	if config.PublicURL != "" {
		cli.Printf(cmd, "Players open %s\n", config.PublicURL)
	}
	if config.LANURL == "" {
		return nil
	}
	code, err := server.TerminalQR(config.LANURL)
	cli.Printf(cmd, "On this network, open %s or scan:\n\n%s\n", config.LANURL, code)
	cli.Printf(cmd, "Motion sensors need https%s. The browser warns once about its certificate.\n", config.LANURL[len("http"):])
	return err
}

func newLogger(cmd *cobra.Command, level slog.Level, asJSON bool) *slog.Logger {
	options := &slog.HandlerOptions{Level: level}
	if asJSON {
		return slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), options))
	}
	return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), options))
}
