//go:build unix

package server_test

import (
	"net/http"
	"testing"

	"github.com/retick/retick/replay/store/cluster"
	"github.com/retick/retick/replay/store/cluster/testdata/natstest"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/server"
)

func twoNodes(t *testing.T, onResult server.ResultFunc) (a, b *rig) {
	nats := natstest.StartCluster(t, 1)
	newNode := func() *rig {
		r := &rig{t: t, dir: t.TempDir(), http: &http.Client{Transport: &http.Transport{}}}
		r.adjust = func(config *server.Config) {
			shared, err := cluster.Open(t.Context(), cluster.Options{URL: nats.Address(0), Node: r.url})
			must(t, err)
			t.Cleanup(func() { must(t, shared.Close()) })
			config.Store, config.NodeURL, config.APIKey, config.OnResult = shared, r.url, apiKey, onResult
		}
		r.start()
		return r
	}
	return newNode(), newNode()
}

func TestAnyNodeAnswersTheBackendForAll(t *testing.T) {
	t.Parallel()
	var results backend
	a, b := twoNodes(t, results.take)
	p := newParty(t)
	made := a.call(http.MethodPost, "/api/rooms", `{"setup":{"ticks":9000},"players":[{"identity":"ada"}]}`).created(t)
	b.call(http.MethodGet, "/api/rooms", "").want(t, http.StatusOK, made.Code, a.url, `"silent":[]`)
	join := func(code string) *play.Client {
		client := play.Join(play.Config{Rules: tally.Game.Rules, Dial: b.dialer(transport.WebSocket), Code: code, Token: made.Tokens[0]})
		p.clients = append(p.clients, client)
		p.untilTick(client, 1)
		return client
	}
	join(made.Code)
	save := b.call(http.MethodPost, "/api/rooms/"+made.Code+"/save", "").created(t).Save
	code := join(save).Code()
	a.call(http.MethodGet, "/api/rooms/"+code, "").want(t, http.StatusOK, b.url, "playing")
	a.call(http.MethodDelete, "/api/rooms/"+code, "").want(t, http.StatusNoContent)
	a.call(http.MethodDelete, "/api/saves/"+save, "").want(t, http.StatusNoContent)
	p.until("both results", results.has(2))
}

func TestAnIdleRoomLeavesADrainingNodeWhileAnotherPlaysOn(t *testing.T) {
	t.Parallel()
	a, b := twoNodes(t, nil)
	p := newParty(t)
	playing := p.join(a.dialer(transport.WebSocket), "", tally.Setup{Ticks: endless})
	idle := p.join(a.dialer(transport.WebSocket), "", tally.Setup{})
	playing.Start()
	p.untilTick(playing, 1)
	go func() { _ = a.Drain(t.Context()) }()
	p.until("the room to move", func() bool { return b.hasMetric("retick_players 1") && idle.Status() == roomlink.Connected })
}
