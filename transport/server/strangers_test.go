package server_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/server"
)

func TestAPrivateServerAnswersOnlyToPrivateNames(t *testing.T) {
	t.Parallel()
	private, public := newRig(t, nil), newRig(t, func(c *server.Config) { c.PublicURL = "https://race.test" })
	for host, status := range map[string]int{
		"localhost:1": http.StatusOK, "[::1]:1": http.StatusOK, "192.168.1.9": http.StatusOK, "Desk.local": http.StatusOK, "desk": http.StatusOK,
		"other.test": http.StatusForbidden, "localhost.other.test:1": http.StatusForbidden, "other.test.": http.StatusForbidden,
	} {
		private.get("/connect?room=", "Host", host, "Origin", "http://"+host).want(t, status)
		public.get("/", "Host", host).want(t, http.StatusOK)
	}
}

func TestOtherSitesCannotTryCodesThroughTheirVisitors(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	r.get("/connect?room=BCDF", "Origin", "null").want(t, http.StatusForbidden)
	r.get("/connect?room=BCDF", "Sec-Fetch-Site", "cross-site").want(t, http.StatusForbidden)
	r.get("/connect?room=BCDF", "Sec-Fetch-Site", "same-origin").want(t, http.StatusOK)
	newRig(t, func(c *server.Config) { c.NodeURL = "https://a.race.test" }).get("/connect?room=BCDF", "Origin", "null").want(t, http.StatusOK)
}

func TestAnAllowedSiteCanReadWhatItUploaded(t *testing.T) {
	t.Parallel()
	const friend = "https://friend.test"
	r := newRig(t, func(c *server.Config) { c.Origins = []string{friend} })
	upload := r.ask(http.MethodPost, "/replays", recorded(t, 1), "Origin", friend).want(t, http.StatusCreated)
	for _, got := range []answer{
		r.ask(http.MethodOptions, "/replays", nil, "Origin", friend).want(t, http.StatusNoContent),
		upload, r.get("/replays/"+upload.body+".rtk", "Origin", friend).want(t, http.StatusOK),
	} {
		if got.header.Get("Access-Control-Allow-Origin") != "*" {
			t.Errorf("status %d with %v", got.status, got.header)
		}
	}
}

func TestADialThatIsTurnedAwaySaysWhy(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(c *server.Config) { c.Limits.RequestsPerMinute = 1 })
	r.get("/")
	_, err := r.dialer("")(t.Context(), "")
	wantRefusal(t, err, transport.Limited, "1 requests a minute")
}

func TestDownloadsThatAreNotReadHoldBoundedMemory(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(c *server.Config) { c.Limits.BufferMiBPerAddress = 16 })
	// It is more than the sockets' own buffers can take.
	must(t, os.WriteFile(filepath.Join(r.dir, "replays", "large.rtk"), make([]byte, 24<<20), 0o600))
	id := r.ask(http.MethodPost, "/replays", recorded(t, 1)).body
	unread, err := r.http.Get(r.url + "/replays/large.rtk")
	must(t, err)
	r.get("/replays/"+id+".rtk").want(t, http.StatusTooManyRequests, "16 MiB of data in transit")
	must(t, unread.Body.Close())
	newParty(t).until("the memory to be freed", func() bool { return r.get("/replays/"+id+".rtk").status == http.StatusOK })
}

func TestOneSiteCannotTryCodesFromAllItsNetworks(t *testing.T) {
	inVirtualTime(t, func(c *server.Config) { c.Limits.WrongCodesPerMinute = 1 }, func(t *testing.T, v *virtualRig) {
		guess := func(site, network int) answer {
			v.http = v.from(fmt.Sprintf("2001:db8:%x:%x::1", site, network))
			return v.get("/connect?room=BCDF")
		}
		// One network that keeps trying takes no more than its own share.
		for range 20 {
			guess(1, 0)
		}
		for network := 1; network < 10; network++ {
			guess(1, network).want(t, http.StatusOK, "There is no room")
		}
		guess(1, 10).want(t, http.StatusOK, "10 wrong room codes a minute")
		guess(2, 0).want(t, http.StatusOK, "There is no room")
	})
}

func TestPagesNeverIncludeTheDataFolderOrAKey(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	id := r.upload(recorded(t, 1)).body
	r.stop()
	// The server was started in its pages' folder, and so made its data folder there.
	pages := filepath.Dir(r.dir)
	_, err := server.SelfSignedTLS(filepath.Join(pages, "own.pem"), []string{"localhost"}, quiet)
	must(t, errors.Join(err, os.Mkdir(filepath.Join(pages, "rooms"), 0o700), os.WriteFile(filepath.Join(pages, "rooms", "hall.json"), nil, 0o600)))
	r.adjust = func(c *server.Config) { c.Pages = os.DirFS(pages) }
	r.start()
	r.get("/rooms/hall.json").want(t, http.StatusOK)
	for _, path := range []string{"/own.pem", "/" + filepath.Base(r.dir) + "/replays/" + id + ".rtk"} {
		r.get(path).want(t, http.StatusNotFound)
	}
}

func TestLinesThatAStalledLogMissedAreCounted(t *testing.T) {
	resume := make(chan struct{}, 1)
	var out bytes.Buffer
	stalled := slog.New(slog.NewTextHandler(&out, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		<-resume
		return a
	}}))
	r := newRig(t, func(c *server.Config) {
		c.Log, c.Store = stalled, unreadable{c.Store}
	})
	const lines = 1100
	for range lines {
		r.get("/replays/some.rtk").want(t, http.StatusServiceUnavailable)
	}
	close(resume)
	r.stop()
	if want := fmt.Sprint("dropped=", lines-strings.Count(out.String(), "cannot read a replay"), "\n"); !strings.Contains(out.String(), want) {
		t.Errorf("the log lacks %s", want)
	}
}

type unreadable struct{ store.Store }

func (unreadable) Replay(context.Context, string) ([]byte, error) { return nil, os.ErrPermission }
