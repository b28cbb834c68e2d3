package examples

import (
	"bufio"
	"encoding/json"
	"flag"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/menu"
)

var shipping = flag.Bool("shipping", false, "play a whole match of Arena with tickets, a backend and a server that is killed")

// shipped is Arena's server and the example backend, which hosts its pages, as processes.
type shipped struct {
	reader
	serve, page string
	log         *os.File
	server      *exec.Cmd
	// results are the backend's lines. deliveries has the id of each webhook that it has taken, whose answer then waits
	// for an acknowledgement.
	results, deliveries chan string
	acknowledge         chan struct{}
}

func freeAddress(t *testing.T, host string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return host + ":" + port
}

func ship(t *testing.T) *shipped {
	t.Setenv("RETICK_TICKET_KEY", "a secret of thirty-two bytes or more")
	t.Setenv("RETICK_WEBHOOK_SECRET", "whsec_dGhpcnR5LXR3byBieXRlcyBvciBtb3JlIG9mIHNlY3JldA==")
	scratch, server, backend := t.TempDir(), freeAddress(t, "localhost"), freeAddress(t, "127.0.0.1")
	s := &shipped{
		reader: reader{t: t, dir: ".", cache: scratch}, page: "http://" + backend + "/play/",
		results: make(chan string, 16), deliveries: make(chan string, 16), acknowledge: make(chan struct{}),
	}
	s.enter("go build -tags retick_release -o '" + scratch + "/' ./arena ./backend")
	s.enter("'" + scratch + "/arena' pages --server http://" + server + " '" + scratch + "/pages'")

	manual, err := os.ReadFile("../docs/shipping.md")
	must(t, err)
	index, err := os.ReadFile(scratch + "/pages/index.html")
	must(t, err)
	signIn := regexp.MustCompile("(?s)```js\n(.*?)```").FindSubmatch(manual)
	if signIn == nil {
		t.Fatal("the manual has no script that signs in")
	}
	must(t, os.WriteFile(scratch+"/pages/signin.js", signIn[1], 0o644))
	must(t, os.WriteFile(scratch+"/pages/index.html", []byte(strings.Replace(string(index), "</head>", `<script src="signin.js"></script></head>`, 1)), 0o644))

	process := s.shell("exec '" + scratch + "/backend' -listen " + backend + " -pages '" + scratch + "/pages'")
	out, err := process.StdoutPipe()
	must(t, err)
	must(t, process.Start())
	t.Cleanup(func() { _ = process.Wait() })
	go func() {
		for lines := bufio.NewScanner(out); lines.Scan(); {
			s.results <- lines.Text()
		}
	}()

	relay := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: backend})
	relay.ModifyResponse = func(response *http.Response) error {
		s.deliveries <- response.Status + " " + response.Request.Header.Get("webhook-id")
		select {
		case <-s.acknowledge:
		case <-response.Request.Context().Done():
		}
		return nil
	}
	webhook := httptest.NewServer(relay)
	t.Cleanup(webhook.Close)
	s.log, err = os.Create(scratch + "/log")
	must(t, err)
	s.serve = "exec '" + scratch + "/arena' serve --log-level debug --data '" + scratch + "/data' --listen " + server +
		" --allow-origin http://" + backend + " --webhook " + webhook.URL + "/results"
	s.start()
	t.Cleanup(func() { s.kill(); _ = s.log.Close() })
	return s
}

func (s *shipped) start() {
	s.server = s.shell(s.serve)
	s.server.Stderr = io.MultiWriter(s.log, s.t.Output())
	out, err := s.server.StdoutPipe()
	must(s.t, err)
	must(s.t, s.server.Start())
	_, err = bufio.NewReader(out).ReadString('\n')
	must(s.t, err)
}

func (s *shipped) kill() {
	_ = s.server.Process.Kill()
	_ = s.server.Wait()
}

func (s *shipped) stored(pattern string) []string {
	names, err := filepath.Glob(filepath.Join(s.cache, "data", pattern))
	must(s.t, err)
	return names
}

func next(t *testing.T, what string, from <-chan string) string {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(patience):
		t.Fatalf("waiting for %s", what)
		return ""
	}
}

// The server is killed twice: the moment that the match's replay is on disk, and again when the backend has taken the
// result and the server has not heard so.
func TestTwoTicketedStrangersMeetAndTheBackendGetsTheResultOnce(t *testing.T) {
	if !*shipping {
		t.Skip("it needs -shipping")
	}
	s, browser := ship(t), startBrowser(t)
	players := []tab{openTab(t, browser, s.page, fewFrames), openTab(t, browser, s.page, fewFrames)}
	for _, p := range players {
		p.shows("#title", "Arena")
	}
	for _, p := range players {
		p.eval(`document.querySelector("#quick-duel").click()`)
	}
	for _, p := range players {
		p.shows("#match", "Menu")
		p.hold("KeyF")
	}
	for began := time.Now(); len(s.stored("replays/*.rtk")) == 0; time.Sleep(time.Millisecond) {
		if time.Since(began) > 3*time.Minute {
			t.Fatal("the match has not ended")
		}
	}
	s.kill()
	t.Logf("killed with %d results in the outbox, and %d sent", len(s.stored("rooms/webhook*")), len(s.deliveries))
	s.start()
	first := next(t, "the webhook", s.deliveries)
	s.kill()
	close(s.acknowledge)
	s.start()
	if again := next(t, "the webhook again", s.deliveries); again != first || !strings.HasPrefix(first, "200") {
		t.Errorf("the webhook came as %q and then as %q", first, again)
	}
	waitFor(t, "the outbox to empty", func() bool { return len(s.stored("rooms/webhook*")) == 0 })

	var match struct {
		room.Finished
		Results menu.Outcome `json:"results"`
	}
	line := next(t, "the result", s.results)
	t.Log(line)
	must(t, json.Unmarshal([]byte(line), &match))
	if len(s.results) > 0 || match.Ending != room.EndedByRules || match.Reference != "duel" || match.Seats[0].Identity == match.Seats[1].Identity {
		t.Errorf("the backend has %d more results after that one", len(s.results))
	}
	for _, p := range players {
		p.shows("#results", match.Results.Headline)
		for _, seat := range match.Seats[:2] {
			p.shows("#results", "Player "+seat.Identity[:4])
		}
		if link := p.eval(`document.querySelector("#replay-link").value`); link != s.page+"?replay="+match.Replay {
			t.Errorf("the replay's link is %s", link)
		}
	}
	players[0].shoot("shipped-results")
	for _, name := range append(s.stored("replays/*.rtk"), s.log.Name()) {
		const ticketsBegin = "eyJhbGciOi"
		if data, err := os.ReadFile(name); err != nil || strings.Contains(string(data), ticketsBegin) {
			t.Errorf("%s has a ticket in it, or: %v", name, err)
		}
	}
}

func TestATicketedPlayerUploadsAndSavesFromAHostedPage(t *testing.T) {
	onTour(t)
	s, browser := ship(t), startBrowser(t)
	close(s.acknowledge)
	ada, bob := openTab(t, browser, s.page, fewFrames), openTab(t, browser, s.page, fewFrames)
	bob.shows("#title", "Arena")
	bob.eval(`window.signIn = retickCredential, retickCredential = () => "forged"`)
	bob.press("Create a room")
	bob.shows("#problem", "Your ticket cannot be read")
	bob.shoot("shipped-refused")
	bob.eval(`retickCredential = signIn`)
	bob.press("Try again")
	bob.shows("#room", "1 of 4")

	for _, label := range []string{"Play solo", "Start", "Menu", "End the match", "Get a link"} {
		ada.press(label)
	}
	ada.until(`document.querySelector("#replay-link")`)
	ada.eval(`location = ` + "`" + bob.eval(`document.querySelector("#room-link").value`) + "`")
	bob.shows("#room", "2 of 4")
	ada.press("Ready")
	bob.shows("#room .players li:nth-child(2)", "ready")
	bob.until(`!document.querySelector("#room .players").textContent.includes("not ready")`)
	for _, label := range []string{"Start", "Menu", "Save for another day"} {
		bob.press(label)
	}
	ada.shows("#results", "The match was saved")
	ada.shoot("shipped-saved")
	link := ada.eval(`document.querySelector("#saved-link").value`)
	ada.press("Leave")
	bob.press("Leave")
	s.kill()
	s.start()

	bob.shows("#saves", "Player")
	bob.shoot("shipped-title")
	bob.eval(`document.querySelector("#saves button").click()`)
	bob.shows("#room", "goes on when everyone is back")
	bob.shoot("shipped-waiting")
	ada.eval("localStorage.clear(), location = `" + link + "`")
	bob.shows("#match", "Menu")
	ada.shows("#match", "Menu")
}
