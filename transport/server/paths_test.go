package server_test

import (
	"context"
	"maps"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/native"
	"github.com/retick/retick/transport/server"
)

func TestAProxyThatIsNotNamedIsReportedAtItsFirstRequest(t *testing.T) {
	named := func(c *server.Config) {
		c.PublicURL, c.Proxies = "https://race.test", []netip.Prefix{netip.MustParsePrefix("10.0.0.0/31")}
	}
	inVirtualTime(t, named, func(t *testing.T, v *virtualRig) {
		for _, c := range []struct {
			from    string
			headers []string
			logged  string
		}{
			{"192.0.2.1", nil, ""},
			{"10.0.0.1", []string{"X-Forwarded-For", "192.0.2.1"}, ""},
			{"10.0.0.1", nil, ""},
			{"10.0.0.2", []string{"X-Forwarded-For", "192.0.2.1"}, `name it with --proxy" proxy=10.0.0.2`},
			{"10.0.0.2", []string{"X-Forwarded-For", "192.0.2.2"}, ""},
			{"10.0.0.3", []string{"Forwarded", "for=192.0.2.1"}, `name it with --proxy" proxy=10.0.0.3`},
			{"10.0.0.1", []string{"X-Forwarded-For", "192.0.2.1, 10.0.0.4"}, `name it with --proxy" proxy=10.0.0.4`},
			{"10.0.0.1", []string{"Host", "race.test"}, `have it set that header" proxy=10.0.0.1`},
			{"10.0.0.0", []string{"Referer", "https://race.test/"}, `have it set that header" proxy=10.0.0.0`},
		} {
			before := v.timesLogged("\n")
			v.http = v.from(c.from)
			v.get("/", c.headers...).want(t, http.StatusOK)
			synctest.Wait()
			if lines := v.timesLogged("\n") - before; lines != min(len(c.logged), 1) || !v.logged(c.logged) {
				t.Errorf("from %s with %v: %d lines, and the log is\n%s", c.from, c.headers, lines, &v.log)
			}
		}
	})
}

func TestAProxyThatPassesTheHeaderOnUntouchedIsNotBelieved(t *testing.T) {
	named := func(c *server.Config) {
		c.PublicURL, c.Proxies, c.Limits.WrongCodesPerMinute = "https://race.test", []netip.Prefix{netip.MustParsePrefix("10.0.0.0/31")}, 1
	}
	inVirtualTime(t, named, func(t *testing.T, v *virtualRig) {
		guessTwice := func(proxy, second string) {
			t.Helper()
			time.Sleep(2 * time.Minute)
			v.http = v.from(proxy)
			v.get("/connect?room=BCDF", "X-Forwarded-For", "192.0.2.1").want(t, http.StatusOK, "There is no room")
			v.get("/connect?room=BCDF", "X-Forwarded-For", "192.0.2.2").want(t, http.StatusOK, second)
		}
		// A probe of the pages, and an operator on the proxy's machine, prove nothing.
		v.http = v.from("10.0.0.1")
		v.get("/", "Host", "race.test")
		v.get("/connect?room=")
		guessTwice("10.0.0.1", "There is no room")

		v.get("/connect?room=", "Referer", "https://race.test/").want(t, http.StatusOK)
		guessTwice("10.0.0.1", "wrong room codes")
		guessTwice("10.0.0.0", "There is no room")
		time.Sleep(time.Hour)
		guessTwice("10.0.0.1", "There is no room")
	})
}

// This is not parallel, as it changes the process's table of types.
func TestOurFilesHaveOurTypesWhateverTheSystemSays(t *testing.T) {
	pages, types := maps.Clone(testPages), map[string]string{
		".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".wasm": "application/wasm",
		".html": "text/html; charset=utf-8", ".svg": "image/svg+xml", ".png": "image/png",
	}
	for extension := range types {
		pages["file"+extension] = &fstest.MapFile{}
		systems := mime.TypeByExtension(extension)
		must(t, mime.AddExtensionType(extension, "application/x-wrong"))
		defer func() { must(t, mime.AddExtensionType(extension, systems)) }()
	}
	r := newRig(t, func(c *server.Config) {
		harmless.configure(c)
		c.Pages = pages
	})
	paths := map[string]string{"/": ".html", "/qr/r/BCDF": ".svg", "/previews/" + r.upload(script{Ticks: 1}.recorded(t)).body + ".png": ".png"}
	for extension := range types {
		paths["/file"+extension] = extension
	}
	for path, extension := range paths {
		if got := r.get(path).want(t, http.StatusOK).header.Get("Content-Type"); got != types[extension] {
			t.Errorf("%s is %s", path, got)
		}
	}
}

// narrowPath stands between one client and a server, and drops what an IPv6 packet of 1,280 bytes cannot carry.
func narrowPath(t *testing.T, host string) (_ *net.UDPConn, dropped *atomic.Int32) {
	const payload = 1280 - 40 - 8
	near, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	t.Cleanup(func() { _ = near.Close() })
	far, err := net.ResolveUDPAddr("udp4", host)
	must(t, err)
	dropped = new(atomic.Int32)
	go func() {
		var client *net.UDPAddr
		for packet := make([]byte, 1<<16); ; {
			size, from, err := near.ReadFromUDP(packet)
			if err != nil {
				return
			}
			to := client
			if from.Port != far.Port {
				client, to = from, far
			}
			if size > payload {
				dropped.Add(1)
			} else {
				_, _ = near.WriteToUDP(packet[:size], to)
			}
		}
	}()
	return near, dropped
}

func TestWebTransportWorksWhereTheMTUIs1280(t *testing.T) {
	t.Parallel()
	r, p := newRig(t, nil), newParty(t)
	path, dropped := narrowPath(t, r.host)
	// The server offers WebTransport at the address that it was asked by.
	toServer := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, r.host)
	}}
	dial := native.Dialer(path.LocalAddr().String(), native.Options{Only: transport.WebTransport, HTTP: &http.Client{Transport: toServer}})
	client := p.join(dial, "", tally.Setup{Ticks: 30})
	must(t, client.Err())
	// A large message fills packets, in both directions.
	client.SetPicks(client.View().Picks, noise(50_000))
	p.until("the asset", func() bool { return len(client.Assets()) == 1 })
	client.Start()
	r.verified(p.result(client))
	if dropped.Load() > 0 {
		t.Errorf("%d packets were too large", dropped.Load())
	}
}
