package server_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/internal/meeting"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/server"
)

func withDirect(config *server.Config) { config.Direct = true }

// directParty has devices with no lines, which are relayed.
type directParty struct {
	t     *testing.T
	rooms []direct.Room
}

func (p *directParty) join(config direct.Config, connect direct.Connect) direct.Room {
	config.Play.Rules = tally.Game.Rules
	r := direct.Join(config, connect)
	p.t.Cleanup(func() { <-r.Close() })
	p.rooms = append(p.rooms, r)
	p.until("an answer", func() bool { return r.Client().Status() != roomlink.Connecting })
	return r
}

func (p *directParty) until(what string, done func() bool) {
	p.t.Helper()
	for began, last := time.Now(), time.Now(); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > 30*time.Second {
			p.t.Fatal("waiting for " + what)
		}
		elapsed := time.Since(last)
		last = last.Add(elapsed)
		for _, r := range p.rooms {
			r.Update(elapsed)
		}
	}
}

func TestADirectRoomIsRelayedThroughARestartAndLeavesNothingOnTheServer(t *testing.T) {
	t.Parallel()
	r, p := newRig(t, withDirect), &directParty{t: t}
	ada := p.join(direct.Config{Play: play.Config{Dial: r.dialer(transport.WebTransport)}}, nil)
	code := ada.Client().Code()
	bo := p.join(direct.Config{Play: play.Config{Dial: r.dialer(transport.WebSocket), Code: strings.ToLower(code)}}, nil)
	_, err := r.dialer("")(t.Context(), code)
	if refusal, _ := errors.AsType[*transport.Refusal](err); refusal == nil || refusal.Cause != direct.Cause {
		t.Errorf("an ordinary dial got %v", err)
	}

	r.stop()
	p.until("the loss of the server", func() bool { return ada.Status().ServerLost && bo.Status().ServerLost })
	r.start()
	picks, err := wire.Marshal(tally.Setup{Ticks: 30})
	must(t, err)
	ada.Client().SetPicks(picks)
	ada.Client().Start()
	p.until("the result", func() bool { return bo.Client().View().Result() != nil })
	id := bo.Client().View().Result().Replay
	hosts, _ := ada.Replay(id)
	if guests, err := bo.Replay(id); err != nil || !bytes.Equal(hosts, guests) || bo.Status().Path != transport.Relayed {
		t.Errorf("the guest has another replay or path: %v, %v", err, bo.Status())
	}
	if got := r.ask("GET", "/replays/"+id+".rtk", nil); got.status != 404 {
		t.Errorf("the server has the replay: %d", got.status)
	}
	must(t, filepath.WalkDir(r.dir, func(path string, _ fs.DirEntry, err error) error {
		if strings.Contains(path, code) {
			t.Errorf("the server stored %s", path)
		}
		return err
	}))
}

func TestDirectPlayIsOffUnlessAGameHasIt(t *testing.T) {
	r := newRig(t, nil)
	got := (&directParty{t: t}).join(direct.Config{Play: play.Config{Dial: r.dialer("")}}, nil).Client().Err()
	if got == nil || !strings.Contains(got.Error(), "does not offer direct play") {
		t.Errorf("got %v", got)
	}
}

func TestADirectRoomCountsAgainstTheLimitsAndTakesNoOtherRoomsCode(t *testing.T) {
	r := newRig(t, func(c *server.Config) { c.Direct, c.Limits.RoomsPerAddress = true, 2 })
	dial, p := r.dialer(transport.WebSocket), &directParty{t: t}
	hosted := play.Join(play.Config{Rules: tally.Game.Rules, Dial: dial})
	defer hosted.Close()
	p.until("a room", func() bool { hosted.Update(time.Millisecond); return hosted.Code() != "" })
	p.join(direct.Config{Play: play.Config{Dial: dial}}, nil)
	for ask, want := range map[meeting.Ask]string{
		{}: "limit of 2 rooms", {Code: hosted.Code(), Again: true}: "another room's", {Code: "../..", Again: true}: "not a room code",
	} {
		if _, err := dial(t.Context(), ask.String()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: %v", ask, err)
		}
	}
}

func TestDevicesAreToldOfTheServersOwnSTUNAndTheOperators(t *testing.T) {
	r := newRig(t, func(c *server.Config) {
		c.Direct, c.ICEServers = true, []string{"turn:ada:p%40ss@turn.invalid:3478?transport=tcp"}
	})
	told, p := make(chan []direct.ICEServer, 16), &directParty{t: t}
	connect := func(config direct.LineConfig) (direct.Line, error) {
		told <- config.Servers
		return nil, context.Canceled
	}
	config := direct.Config{Play: play.Config{Dial: r.dialer(transport.WebSocket)}, ShowAddress: true}
	config.Play.Code = p.join(config, connect).Client().Code()
	p.join(config, connect)
	p.until("an offer", func() bool { return len(told) > 0 })
	want := []direct.ICEServer{{URL: "stun:" + r.host}, {URL: "turn:turn.invalid:3478?transport=tcp", Username: "ada", Password: "p@ss"}}
	if got := <-told; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}

	socket, err := net.Dial("udp", strings.Replace(r.host, "localhost", "127.0.0.1", 1))
	must(t, err)
	defer socket.Close()
	request, answer := []byte("\x00\x01\x00\x00\x21\x12\xa4\x42twelve bytes"), make([]byte, 100)
	_, err = socket.Write(request)
	must(t, errors.Join(err, socket.SetDeadline(time.Now().Add(10*time.Second))))
	size, err := socket.Read(answer)
	if want := meeting.AnswerSTUN(nil, request, socket.LocalAddr().(*net.UDPAddr).AddrPort()); err != nil || !bytes.Equal(answer[:size], want) {
		t.Errorf("STUN answered %x: %v", answer[:size], err)
	}
}

func TestABadICEServerIsRefusedWithoutItsPassword(t *testing.T) {
	folder, err := store.OpenFolder(t.TempDir())
	must(t, err)
	defer folder.Close()
	for _, text := range []string{"example.com", "turn:example.com", "stun:a:secret@example.com", "turn:a:secret%@example.com", "https://a:secret@example.com"} {
		_, err := server.New(nil, server.Config{Rules: tally.Game.Rules, Store: folder, ICEServers: []string{text}})
		if err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestADirectRoomIsForAdmittedPlayersAndReportsNoResult(t *testing.T) {
	r := newRig(t, func(c *server.Config) {
		c.Direct = true
		c.Admit = func(_ context.Context, a server.Applicant) (room.Identity, error) {
			if a.Credential != "a ticket" {
				return room.Identity{}, server.Refuse("Sign in first.")
			}
			return room.Identity{}, nil
		}
		c.OnResult = func(context.Context, room.Finished) error {
			t.Error("the server was given a result")
			return nil
		}
	})
	p, config := &directParty{t: t}, direct.Config{Play: play.Config{Dial: r.dialer(transport.WebSocket)}}
	stranger := config
	config.Play.Credential = func(context.Context) (string, error) { return "a ticket", nil }
	ada := p.join(config, nil)
	for _, stranger.Play.Code = range []string{"", ada.Client().Code()} {
		if err := p.join(stranger, nil).Client().Err(); err == nil || err.Error() != "Sign in first." {
			t.Errorf("a stranger got %v", err)
		}
	}
	ada.Client().Start()
	ada.Client().Stop()
	p.until("a result", func() bool { return ada.Client().View().Result() != nil })
	r.stop()
}
