package server_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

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
