package server_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"image"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/andybalholm/brotli"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/preview"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/server"
)

var (
	loopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")}
	quiet    = slog.New(slog.DiscardHandler)
)

func recorded(t *testing.T, ticks core.Tick) []byte {
	spec, err := tally.Game.Spec(1, 1, tally.Setup{Ticks: ticks})
	must(t, err)
	match, err := tally.Game.Start(spec)
	must(t, err)
	var file bytes.Buffer
	writer, err := replay.NewWriter(&file, match)
	must(t, err)
	for frame := match.NewFrame(); !match.Over(); {
		must(t, match.Step(&frame))
		must(t, writer.Record(&frame, match))
	}
	must(t, writer.Finish())
	return file.Bytes()
}

func TestLinksGiveTheirPages(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	for path, want := range map[string]string{
		"/": "index", "/?track=oval": "index", "/r/bcdf": "Join room BCDF", "/r/BCDF/?watch": "index", "/r/x": "index",
		"/w/missing": "index", "/pad/BCDF": ">pad<", "/pad": ">pad<", "/qr/pad/BCDF": "<svg", "/healthz": "ok",
	} {
		r.get(path).want(t, http.StatusOK, want)
	}
	for _, path := range []string{"/missing.js", "/replays/missing.rtk", "/replays/..%2flock", "/previews/missing.png", "/qr/x/BCDF", "/qr/r/a.b"} {
		r.get(path).want(t, http.StatusNotFound)
	}
	if r.get("/qr/pad/BCDF?screen=3").body == r.get("/qr/pad/BCDF").body {
		t.Error("the QR code's link has lost its query")
	}
	r.get("/qr/pad/BCDF?"+strings.Repeat("x", 1000)).want(t, http.StatusBadRequest, "too long")
	page := r.get("/").want(t, http.StatusOK, `<meta name="public-url" content="`+r.url+`">`)
	if policy := page.header.Get("Content-Security-Policy"); !strings.Contains(policy, "'wasm-unsafe-eval'") || strings.Contains(policy, "'unsafe-") {
		t.Errorf("policy: %s", policy)
	}
}

func TestFilesAreCompressedAndCacheable(t *testing.T) {
	t.Parallel()
	program := bytes.Repeat([]byte("a program "), 10_000)
	squeeze := func(data []byte) []byte {
		var out bytes.Buffer
		w := brotli.NewWriterLevel(&out, 0)
		_, err := w.Write(data)
		must(t, errors.Join(err, w.Close()))
		return out.Bytes()
	}
	pages := maps.Clone(testPages)
	maps.Copy(pages, fstest.MapFS{
		"ready.wasm": {Data: program}, "ready.wasm.br": {Data: squeeze(program)},
		"stale.wasm": {Data: program}, "stale.wasm.br": {Data: squeeze([]byte("an older program"))}, ".secret": {},
	})
	r := newRig(t, func(c *server.Config) { c.Pages = pages })
	r.get("/.secret").want(t, http.StatusNotFound)
	if r.get("/ready.wasm", "Accept-Encoding", "br").body != string(squeeze(program)) {
		t.Error("the precompressed file was not used")
	}
	for accept, encoding := range map[string]string{"gzip, deflate, BR": "br", "gzip, br;q=0": "gzip", "": ""} {
		got := r.get("/stale.wasm", "Accept-Encoding", accept)
		var body io.Reader = strings.NewReader(got.body)
		switch encoding {
		case "br":
			body = brotli.NewReader(body)
		case "gzip":
			body, _ = gzip.NewReader(body)
		}
		plain, err := io.ReadAll(body)
		if h := got.header; err != nil || !bytes.Equal(plain, program) || h.Get("Content-Encoding") != encoding || h.Get("Content-Type") != "application/wasm" ||
			h.Get("X-Decoded-Length") != strconv.Itoa(len(program)) || h.Get("Content-Length") != strconv.Itoa(len(got.body)) {
			t.Errorf("accepting %q: %v, error %v", accept, h, err)
		}
		r.get("/stale.wasm", "Accept-Encoding", accept, "If-None-Match", got.header.Get("ETag")).want(t, http.StatusNotModified)
	}
}

func TestAnUploadIsVerifiedAndThenUnfurls(t *testing.T) {
	t.Parallel()
	var described atomic.Int32
	r := newRig(t, func(c *server.Config) {
		c.PublicURL = "https://race.test"
		c.Preview = func(*replay.Replay) (preview.Preview, error) {
			described.Add(1)
			return preview.Preview{Title: `"><script>é`, Image: image.NewGray(image.Rect(0, 0, 2, 2))}, nil
		}
	})
	good := recorded(t, 200)
	flipped := bytes.Clone(good)
	flipped[len(flipped)/2] ^= 1
	for _, bad := range [][]byte{nil, []byte("text"), good[:len(good)-1], flipped} {
		r.ask(http.MethodPost, "/replays", bad).want(t, http.StatusUnprocessableEntity, "did not verify")
	}
	if stored, _ := os.ReadDir(filepath.Join(r.dir, "replays")); len(stored) > 0 {
		t.Fatalf("stored: %v", stored)
	}

	id := r.ask(http.MethodPost, "/replays", good).want(t, http.StatusCreated).body
	r.get("/replays/"+strings.ToUpper(id)+".rtk").want(t, http.StatusOK, string(good))
	r.get("/previews/"+id+".png").want(t, http.StatusOK, "PNG")
	r.get("/w/"+id).want(t, http.StatusOK, `content="&#34;&gt;&lt;script&gt;é"`, `"og:image" content="https://race.test/previews/`+id+`.png"`)
	if described.Load() != 1 {
		t.Errorf("the replay was described %d times", described.Load())
	}
}

func TestPastAnUploadLimitTheRefusalSaysWhich(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		limits server.Limits
		status int
		text   string
	}{
		{server.Limits{UploadBytes: 100}, http.StatusRequestEntityTooLarge, "larger than the server's limit"},
		{server.Limits{VerifyTime: time.Nanosecond}, http.StatusRequestEntityTooLarge, "longer to verify"},
		{server.Limits{UploadsPerHour: 1}, http.StatusTooManyRequests, "1 uploads an hour"},
		{server.Limits{RequestsPerMinute: 1}, http.StatusTooManyRequests, "1 requests a minute"},
		{server.Limits{StoredBytesPerDay: 4 << 10}, http.StatusTooManyRequests, "4 KiB of replays a day"},
		{server.Limits{StoreBytes: 5000}, http.StatusInsufficientStorage, "size limit"},
	} {
		r := newRig(t, func(config *server.Config) { config.Limits = c.limits })
		r.ask(http.MethodPost, "/replays", recorded(t, 100))
		r.ask(http.MethodPost, "/replays", recorded(t, 101)).want(t, c.status, c.text)
	}
}

func TestOldReplaysAreDeletedOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	id := r.ask(http.MethodPost, "/replays", recorded(t, 1)).body
	lastYear := time.Now().AddDate(-1, 0, 0)
	must(t, os.Chtimes(filepath.Join(r.dir, "replays", id+".rtk"), lastYear, lastYear))
	r.stop()
	r.start()
	r.get("/replays/"+id+".rtk").want(t, http.StatusOK)
	// Stopping waits for the tidying that began with the start.
	r.stop()
	_, err := os.Stat(filepath.Join(r.dir, "replays", id+".rtk"))
	must(t, err)
	r.adjust = func(c *server.Config) { c.KeepReplays = 24 * time.Hour }
	r.start()
	newParty(t).until("the deletion", func() bool { return r.get("/replays/"+id+".rtk").status == http.StatusNotFound })
}

func TestOnlyOurOwnPagesMayConnect(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(c *server.Config) { c.PublicURL, c.Origins = "https://race.test", []string{"https://friend.test"} })
	upgrade := []string{"Connection", "Upgrade", "Upgrade", "websocket", "Origin"}
	for origin, allowed := range map[string]bool{
		r.url: true, "https://race.test": true, "https://friend.test": true,
		"https://other.test": false, "https://race.test.other.test": false, "http://localhost:1": false, "null": false,
	} {
		// With no key the upgrade itself fails, which is as far as this needs to go.
		if status := r.get("/play", append(upgrade, origin)...).status; (status != http.StatusForbidden) != allowed {
			t.Errorf("playing from %s: %d", origin, status)
		}
		if status := r.ask(http.MethodPost, "/replays", recorded(t, 1), "Origin", origin).status; (status == http.StatusCreated) != allowed {
			t.Errorf("uploading from %s: %d", origin, status)
		}
	}
}

func TestBehindATunnelOnlyWebSocketIsOffered(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(c *server.Config) { c.PublicURL = "https://race.test" })
	r.get("/connect?room=").want(t, http.StatusOK, `"webtransport":""`)
	if client := newParty(t).join(r.dialer(""), "", tally.Setup{}); client.Transport() != "websocket" {
		t.Errorf("connected over %q: %v", client.Transport(), client.Err())
	}
}

func TestAPortInUseGetsAPlainMessage(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	_, port, _ := net.SplitHostPort(r.host)
	if _, err := server.Listen(port); err == nil || !strings.Contains(err.Error(), "port "+port+" is in use") {
		t.Errorf("got %v", err)
	}
}

func TestASilentSocketIsClosed(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(c *server.Config) { c.Limits.HandshakeTime = 50 * time.Millisecond })
	conn, err := net.Dial("tcp", r.host)
	must(t, err)
	defer conn.Close()
	must(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	_, err = io.ReadAll(conn)
	must(t, err)
}

func FuzzParseOrigin(f *testing.F) {
	for _, typed := range []string{" HTTPS://Race.Test:443/ ", "race.test", "https://race.test\r\n"} {
		if origin, err := server.ParseOrigin(typed); origin != "https://race.test" {
			f.Errorf("%q gives %q, error %v", typed, origin, err)
		}
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		if origin, err := server.ParseOrigin(typed); err == nil && strings.ContainsAny(origin, " \r\n;\"<") {
			t.Errorf("%q gives %q, which could break out of a header", typed, origin)
		}
	})
}
