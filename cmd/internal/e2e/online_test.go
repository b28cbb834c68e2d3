package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
)

// oddName must arrive everywhere as the text that it is.
const oddName = `<b>Zoë</b>&amp;🏁名`

// The host races over WebTransport and the guest over WebSocket.
func TestRoomToRematch(t *testing.T) {
	t.Parallel()
	home := serve(t)
	host := open(t, "the host", home, device{})
	host.write("#name", oddName)
	host.createRoom("#create-room")
	host.pickRing()

	guest := open(t, "the guest", home, device{scripts: []string{noWebTransport}})
	guest.write("#name", "Guest")
	guest.write("#join-code", " "+strings.ToLower(host.text("#room-code")))
	guest.shows("#members", oddName)
	guest.shows("#tracks", "Test Ring")
	host.shows("#members", "Guest")
	host.click("#start-race")

	players := map[string]*page{"webtransport": host, "websocket": guest}
	pullAway(host, guest)
	for transport, p := range players {
		p.on("results")
		p.key("ArrowUp", false)
		if got := eval[string](p, "retick().transport"); got != transport {
			t.Errorf("%s raced over %s", p.name, got)
		}
	}
	if a, b := host.text("#standings"), guest.text("#standings"); a != b || !strings.Contains(a, oddName) {
		t.Errorf("the host's results are\n%s\nand the guest's\n%s", a, b)
	}
	file := verify(t, guest.download("#download"))
	for _, p := range players {
		// A page that is starved of time catches up by a snapshot, and so may skip some checksums.
		p.computed(file, len(file.Checksums)/2)
		p.until(`retick().checksum == "%016x"`, file.LastChecksum().Sum)
	}
	droveToTheFlag(t, file, 0, 1)
	link := host.text("#share-link")

	host.click("#rematch")
	guest.underWay()
	host.click("#race-menu")
	host.click("#quit")
	guest.until("retick().leads")
	host.close()
	guest.close()

	viewer := open(t, "the viewer", link, device{})
	viewer.shows("#verdict", fmt.Sprintf("Verified: all %d checksums match", len(file.Checksums)))
	viewer.until("retick().tick > 0")
	viewer.press("End")
	viewer.until(`retick().checksum == "%016x"`, file.LastChecksum().Sum)
}

// computed checks that the page computed at least so many of a file's checksums, and none differently.
func (p *page) computed(file *replay.Replay, least int) {
	p.t.Helper()
	p.until("Object.keys(retick().checksums).length >= %d", least)
	sums := eval[map[core.Tick]string](p, "retick().checksums")
	for tick, sum := range sums {
		if recorded, _ := file.ChecksumAt(tick); sum != fmt.Sprintf("%016x", recorded) {
			p.t.Errorf("at tick %d %s computed %s, and the file has %016x", tick, p.name, sum, recorded)
		}
	}
	if desyncs := eval[int](p, "retick().desyncs"); desyncs > 0 {
		p.t.Errorf("%s had %d desyncs", p.name, desyncs)
	}
}

// droveToTheFlag checks that seats finished, and that their players both steered and opened the throttle.
func droveToTheFlag(t *testing.T, file *replay.Replay, seats ...int) {
	t.Helper()
	player, err := replay.NewPlayer(sim.Game.Rules, file)
	must(t, err)
	state, steered := sim.Game.State(player.Match()), map[int]bool{}
	for !player.Done() {
		must(t, player.Step())
		for _, seat := range seats {
			racer := &state.Racers[seat]
			steered[seat] = steered[seat] || !racer.Bot && racer.Input.Throttle > 0 && racer.Input.Steer != 0
		}
	}
	for _, seat := range seats {
		if !steered[seat] || state.Racers[seat].Status != sim.Flagged {
			t.Errorf("seat %d steered: %v, and ended with status %d", seat, steered[seat], state.Racers[seat].Status)
		}
	}
}

func TestARaceOutlastsEveryInterruption(t *testing.T) {
	onTour(t)
	s := serveAlone(t)
	player := open(t, "the player", s.url, device{})
	// Twenty laps outlast the interruptions, and the leader ends the race after them.
	player.choose(`[name="laps"]`, "20")
	link := player.createRoom("#create-room")
	companionLeaves := player.addCompanion(s.url)
	player.click("#start-race")
	player.until("retick().racing")
	const inOwnSeat = `(r => r.link == "connected" && r.racers[0].racer == 0 && !r.racers[0].bot)(retick())`
	drivesOn := func() {
		t.Helper()
		player.until(inOwnSeat)
		player.key("ArrowUp", true)
		player.until(inOwnSeat + " && retick().racers[0].throttle == 255")
		player.key("ArrowUp", false)
		player.until("retick().racers[0].throttle == 0")
	}
	drivesOn()

	spectator := open(t, "the spectator", link+"?watch", device{})
	spectator.until("retick().racing && retick().racers.length == 0")
	spectator.shows("#spectating", "Player 1")

	player.reload()
	loaded := eval[float64](player, "performance.now()")
	player.until(inOwnSeat)
	t.Logf("back in the seat %.0f ms after loading", eval[float64](player, "performance.now()")-loaded)
	drivesOn()

	player.setHidden(true)
	spectator.until("retick().watched.bot")
	behind := eval[int](spectator, "retick().tick") + 2*sim.TickRate
	spectator.until("retick().tick > %d", behind)
	player.setHidden(false)
	player.until("retick().tick > %d", behind)
	drivesOn()

	for _, p := range []*page{player, spectator} {
		p.expectErrors("net::ERR_", "WebTransport", "WebSocket")
	}
	epoch := eval[int](player, "retick().epoch")
	s.kill()
	player.shows("#banner", "Reconnecting")
	must(t, s.restart())
	player.until(`retick().epoch > %d && document.querySelector("#banner").hidden`, epoch)
	drivesOn()
	resumed := eval[int](player, "retick().tick")
	spectator.until("retick().tick > %d", resumed+2*sim.TickRate)

	companionLeaves()
	player.until(`retick().leads`)
	spectator.visit(link)
	spectator.shows("#race-note", "a seat in the next race")
	spectator.until("Object.keys(retick().checksums).length > 0")

	player.press("Escape")
	player.click("#end-race")
	player.on("results")
	file := verify(t, player.download("#download"))
	if int(file.Ticks) < resumed {
		t.Errorf("the replay has %d ticks, and the race went on at tick %d", file.Ticks, resumed)
	}
	player.computed(file, 1)
	spectator.computed(file, 1)

	player.click("#back-to-room")
	player.shows("#room-count", "2 / 8")
	player.click(`#members li:nth-child(2) button`)
	spectator.shows("#problem", "Out of the room")
}
