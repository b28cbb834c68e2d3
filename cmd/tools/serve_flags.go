package tools

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/transport/server"
)

const defaultPort = "8080"

type serveFlags struct {
	listen, data, metrics string
	lan, watch            bool
	drain                 time.Duration
	domain, cert, key     string
	acme                  server.ACME
	publicURL, nodeURL    string
	origins, proxies      []string
	iceServers            []string
	noDirect              bool
	nats                  string
	replicas              int
	keep, keepSaves       age
	backend               backendFlags
	logLevel              slog.Level
	logJSON               bool
	drainAsked            chan os.Signal

	limits                        server.Limits
	uploadMiB, storeMiB, dailyMiB int
}

func (f *serveFlags) declare(cmd *cobra.Command, config Config) {
	set := cmd.Flags()
	set.SortFlags = false
	set.StringVar(&f.listen, "listen", "", "the `address` for TCP and UDP; port 0 picks one (default localhost:8080; :8080 with --lan; :443 with --domain)")
	set.StringVar(&f.data, "data", defaultDataFolder(config), "the `folder` for rooms, replays, builds and certificates")
	set.String(pagesFlag, "", "serve the pages in this `folder` as they are, and compile nothing")
	set.BoolVar(&f.watch, "watch", false, "compile again and reload the pages whenever the source changes")
	set.DurationVar(&f.drain, "drain", 0, "when told to stop, first let the running matches end, for up to this long (SIGUSR1 does so in any case, by default for 1h)")
	set.BoolVar(&f.lan, "lan", false, "serve the local network too, with a QR code and self-signed HTTPS")
	set.StringVar(&f.domain, "domain", "", "get a certificate for this `name` from Let's Encrypt, accepting its terms")
	set.StringVar(&f.acme.Email, "acme-email", "", "an `address` for the certificate authority's notices")
	set.StringVar(&f.acme.Directory, "acme-directory", "", "the `URL` of another ACME authority")
	set.StringVar(&f.cert, "cert", "", "serve HTTPS with this PEM certificate `file`, reloaded when it changes")
	set.StringVar(&f.key, "key", "", "the certificate's key `file`")
	set.StringVar(&f.publicURL, "public-url", "", "the `URL` that players open, behind a proxy, a tunnel or a load balancer")
	set.StringSliceVar(&f.proxies, "proxy", nil, "believe X-Forwarded-For from this `network` (default loopback, with --public-url)")
	set.StringSliceVar(&f.origins, "allow-origin", nil, "let the pages of another site, at this `URL`, connect")
	if config.Serve.Direct {
		set.StringArrayVar(&f.iceServers, "ice-server", nil, "one more for direct rooms, at this `URL`: stun:HOST:PORT or turn:USER:PASSWORD@HOST:PORT (or set RETICK_ICE)")
		set.BoolVar(&f.noDirect, "no-direct", false, "let no player host a room")
	}
	if config.Serve.Cluster != nil {
		set.StringVar(&f.nats, "nats", "", "share rooms with other servers through the NATS JetStream at this `URL` (or set RETICK_NATS)")
		set.IntVar(&f.replicas, "nats-replicas", 0, "how many NATS servers keep each piece of data (default: as before, or 3 if there are as many)")
		set.StringVar(&f.nodeURL, "node-url", "", "with --nats, the `URL` at which players reach this server and no other")
	}
	f.backend.declare(set)
	set.StringVar(&f.metrics, "metrics", "", "serve Prometheus metrics at this private `address`, such as localhost:9090")
	set.Var(&f.keep, "keep-replays", "delete replays older than this, such as 180d or 36h (default never)")
	set.Var(&f.keepSaves, "keep-saves", "delete saved matches that nobody has opened for this long (default 90d)")
	set.TextVar(&f.logLevel, "log-level", slog.LevelInfo, "the least `level` to log: debug, info, warn or error")
	set.BoolVar(&f.logJSON, "log-json", false, "log in JSON")
	f.declareLimits(set)
}

func (f *serveFlags) declareLimits(set *pflag.FlagSet) {
	l, d := &f.limits, server.DefaultLimits()
	set.IntVar(&l.Rooms, "max-rooms", d.Rooms, "rooms on this server")
	set.IntVar(&l.RoomsPerAddress, "max-rooms-per-address", d.RoomsPerAddress, "rooms that one address has open")
	set.IntVar(&l.Connections, "max-connections", d.Connections, "connections to rooms")
	set.IntVar(&l.ConnectionsPerAddress, "max-connections-per-address", d.ConnectionsPerAddress, "connections from one address")
	set.IntVar(&l.RequestsPerMinute, "max-requests", d.RequestsPerMinute, "HTTP requests a minute from one address")
	set.IntVar(&l.JoinsPerMinute, "max-joins", d.JoinsPerMinute, "attempts a minute to make or join a room, from one address")
	set.IntVar(&l.Queued, "max-queued", d.Queued, "devices that wait for a quick match")
	set.IntVar(&l.SearchesPerMinute, "max-searches", d.SearchesPerMinute, "searches a minute for a quick match, from one address")
	set.IntVar(&l.WrongCodesPerMinute, "max-wrong-codes", d.WrongCodesPerMinute, "wrong room codes a minute from one address")
	set.IntVar(&l.UploadsPerHour, "max-uploads", d.UploadsPerHour, "uploads an hour from one address")
	set.IntVar(&f.uploadMiB, "max-upload-mib", d.UploadBytes>>20, "the size of an upload")
	set.IntVar(&f.storeMiB, "max-store-mib", int(d.StoreBytes>>20), "the size of all replays and kept builds; uploads stop at four fifths of it")
	set.IntVar(&f.dailyMiB, "max-daily-mib", int(d.StoredBytesPerDay>>20), "the replays that one address adds to the store in a day")
	set.IntVar(&l.Saves, "max-saves", d.Saves, "saved matches in the store")
	set.IntVar(&l.BufferMiB, "max-buffer-mib", d.BufferMiB, "memory for downloads and large messages in transit")
	set.IntVar(&l.BufferMiBPerAddress, "max-buffer-mib-per-address", d.BufferMiBPerAddress, "that memory for one address")
	set.DurationVar(&l.VerifyTime, "max-verify-time", d.VerifyTime, "the time that verifying an upload may take")
	set.DurationVar(&l.StepTime, "max-step-time", d.StepTime, "the time that the game's code may keep a room waiting")
	set.DurationVar(&l.Room.MatchLength, "max-match-time", d.Room.MatchLength, "the length of a match")
	set.DurationVar(&l.Room.EmptyTime, "max-empty-time", d.Room.EmptyTime, "the time that a room waits for players who have lost it")
}

// config checks the flags, and returns all of the server's configuration that needs no socket or disk.
func (f *serveFlags) config(cmd *cobra.Command, game Config) (config server.Config, err error) {
	if err := f.check(cmd.Flags()); err != nil {
		return config, err
	}
	if game.Serve.Cluster != nil {
		// The URL may hold a password, which a command line shows to every user.
		f.nats = cmp.Or(f.nats, os.Getenv("RETICK_NATS"))
	}
	if f.nats == "" && f.nodeURL != "" {
		return config, errors.New("--node-url is for a server with --nats")
	}
	f.limits.UploadBytes, f.limits.StoreBytes = min(f.uploadMiB, 1024)<<20, int64(f.storeMiB)<<20
	f.limits.StoredBytesPerDay, f.limits.SaveTime = int64(f.dailyMiB)<<20, time.Duration(f.keepSaves)
	config = server.Config{
		Rules: game.Rules, Title: game.Serve.Title, Pages: game.Serve.Pages, Lobby: game.Serve.Lobby,
		Netcode: game.Serve.Netcode, Preview: game.Serve.Preview, Modes: game.Serve.Modes, Boards: game.Serve.Boards,
		Admit: game.Serve.Admit, OnResult: game.Serve.OnResult, Routes: game.Serve.Routes,
		Limits: f.limits, KeepReplays: time.Duration(f.keep), Log: newLogger(cmd, f.logLevel, f.logJSON),
	}
	if config.Direct, config.ICEServers = game.Serve.Direct && !f.noDirect, f.iceServers; config.Direct && f.iceServers == nil {
		config.ICEServers = strings.Fields(os.Getenv("RETICK_ICE"))
	}
	origin := func(flag, text string) string {
		if text == "" {
			return ""
		}
		parsed, fault := server.ParseOrigin(text)
		if fault != nil && err == nil {
			err = fmt.Errorf("--%s: %w", flag, fault)
		}
		return parsed
	}
	config.PublicURL, config.NodeURL = origin("public-url", f.publicURL), origin("node-url", f.nodeURL)
	for _, text := range f.origins {
		config.Origins = append(config.Origins, origin("allow-origin", text))
	}
	_, f.domain, _ = strings.Cut(origin("domain", f.domain), "://")
	if strings.Contains(f.domain, ":") || net.ParseIP(f.domain) != nil || f.domain != "" && !strings.Contains(f.domain, ".") {
		return config, errors.New("--domain takes a name alone, such as race.example.com")
	}
	if err != nil {
		return config, err
	}
	if f.proxies == nil && config.PublicURL != "" {
		f.proxies = []string{"127.0.0.0/8", "::1"}
	}
	config.Proxies, err = parseNetworks(f.proxies)
	return config, err
}

func (f *serveFlags) check(set *pflag.FlagSet) (err error) {
	set.Visit(func(flag *pflag.Flag) {
		value := flag.Value.String()
		counts := strings.HasPrefix(flag.Name, "max-") || flag.Name == "nats-replicas"
		if counts && (value == "0" || value == "0s" || value[0] == '-') {
			err = fmt.Errorf("--%s must be above zero", flag.Name)
		}
	})
	switch {
	case f.drain < 0:
		return errors.New("--drain cannot be below zero")
	case f.watch && (set.Changed(pagesFlag) || f.drain > 0):
		return errors.New("--watch compiles the pages and restarts at once, so it does not go with --pages or --drain")
	case (f.cert == "") != (f.key == ""):
		return errors.New("--cert and --key go together")
	case f.domain != "" && f.cert != "":
		return errors.New("--domain gets a certificate of its own, so it does not go with --cert")
	case f.lan && (f.domain != "" || f.publicURL != ""):
		return errors.New("--lan does not go with --domain or --public-url")
	}
	return err
}

func parseNetworks(texts []string) (networks []netip.Prefix, err error) {
	for _, text := range texts {
		text = strings.TrimSpace(text)
		network, err := netip.ParsePrefix(text)
		if ip, notIP := netip.ParseAddr(text); notIP == nil {
			network, err = ip.Prefix(ip.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("--proxy: %q is not an IP address or a network such as 10.0.0.0/8", text)
		}
		networks = append(networks, network)
	}
	return networks, nil
}

func (f *serveFlags) address() string {
	open, port := f.lan || f.domain != "", defaultPort
	if f.domain != "" {
		port = "443"
	}
	if _, err := strconv.Atoi(f.listen); err == nil {
		port = f.listen
	} else if f.listen != "" {
		return f.listen
	}
	if open {
		return ":" + port
	}
	return "localhost:" + port
}

// secure sets up HTTPS and the local network's address, and returns the server's own URL.
func (f *serveFlags) secure(config *server.Config, sockets *server.Sockets) (url string, err error) {
	port := strconv.Itoa(sockets.Port())
	url = "http://" + sockets.Host()
	switch {
	case f.domain != "":
		f.acme.Domain, f.acme.Cache = f.domain, filepath.Join(f.data, "acme")
		config.TLS = f.acme.TLS(config.Log)
		return server.ParseOrigin(net.JoinHostPort(f.domain, port))
	case f.cert != "":
		if config.TLS, err = server.FileTLS(f.cert, f.key, config.Log); err != nil || !f.lan {
			return "https://" + sockets.Host(), err
		}
	}
	if !f.lan {
		return url, nil
	}
	host, _, _ := net.SplitHostPort(sockets.Host())
	hosts := []string{host}
	if sockets.Everywhere() {
		if hosts, err = lanAddresses(); err != nil {
			return "", err
		}
		if len(hosts) == 0 {
			return "", cli.Usage(errors.New("--lan: this machine is on no network; connect it, or name its address with --listen"))
		}
	}
	config.LANURL = "http://" + net.JoinHostPort(hosts[0], port)
	if len(hosts) > 1 {
		config.Log.Info("if phones cannot open the address, choose another with --listen", "addresses", hosts)
	}
	if config.TLS == nil {
		config.TLS, err = server.SelfSignedTLS(filepath.Join(f.data, "lan.pem"), append(hosts, "localhost", "127.0.0.1", "::1"), config.Log)
	}
	return url, err
}
