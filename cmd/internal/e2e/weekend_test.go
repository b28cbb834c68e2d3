package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
)

// finishSession ends the driver's own session, or race, once it is under way.
func (p *page) finishSession(session sim.Session) {
	p.t.Helper()
	p.until(`retick().page == "race" && retick().session == %q && retick().tick > 0`, session)
	p.click("#race-menu")
	p.click("#finish-session")
}

func endOf(t *testing.T, file *replay.Replay) (sim.Setup, []sim.Result) {
	t.Helper()
	player, err := replay.NewPlayer(sim.Game.Rules, file)
	must(t, err)
	must(t, player.Seek(file.Ticks))
	last, err := sim.RunOut(player.Match())
	must(t, err)
	return sim.CourseOf(player.Match()).Setup, last.Results()
}

func TestWeekendOnline(t *testing.T) {
	onTour(t)
	home := serve(t)
	host := open(t, "the host", home, device{})
	host.write("#name", "Host")
	host.pickRing()
	host.click(`#picks [name="class"][value="circuit"]`) // The ring opens in its own class, which is karts.
	host.shows("#tracks", "Esses")
	host.choose(`#picks [name="vehicle"]`, "2")
	host.choose(`#picks [name="minutes"]`, "20") // The leader ends each session, so none may run out first.
	link := host.createRoom("#create-room")
	host.choose(`#picks [name="format"]`, "full")
	guest := open(t, "the guest", link, device{})
	guest.write("#room-name", oddName)
	guest.choose(`#picks [name="vehicle"]`, "1")
	host.shows("#members", "racing truck")
	host.shows("#start-race", "Start weekend")
	host.inspect("weekend-room")
	host.click("#start-race")
	players := []*page{host, guest}

	for _, p := range players {
		p.finishSession(sim.Practice)
	}
	guest.shows("#next-trims", "Your setup")
	guest.choose("#next-trims select", "2")
	host.shows("#rematch", "On to Qualifying 1")
	links := []string{host.text("#share-link")}
	host.click("#rematch")

	// Neither sets a time, so both are out once the ring's six bots have.
	for _, p := range players {
		p.finishSession(sim.Qualifying1)
	}
	host.until("retick().lapsSet == 6")
	host.click("#skip-session")
	for _, p := range players {
		p.shows("#results-heading", "Out: you start")
		p.shows("#grid", oddName)
	}
	if a, b := host.text("#standings"), guest.text("#standings"); a != b {
		t.Errorf("the host's results are\n%s\nand the guest's\n%s", a, b)
	}
	links = append(links, host.text("#share-link"))
	_, qualified := endOf(t, verify(t, guest.download("#download")))
	host.click("#rematch")

	guest.shows("#race-note", "You are out of qualifying")
	guest.until("retick().watched.racer > 1")
	host.inspect("weekend-knocked-out")
	host.click("#skip-session")
	host.shows("#rematch", "On to Qualifying 3")
	links = append(links, host.text("#share-link"))
	_, secondPart := endOf(t, verify(t, guest.download("#download")))
	host.click("#skip-to-race")

	guest.finishSession(sim.RaceSession)
	host.underWay()
	host.key("ArrowUp", true)
	host.on("results")
	host.key("ArrowUp", false)
	links = append(links, host.text("#share-link"))
	if slices.Sort(links); len(slices.Compact(links)) != 4 || !strings.Contains(links[0], "/w/") {
		t.Errorf("the four sessions have the links %q", links)
	}

	guest.on("results")
	file := verify(t, guest.download("#download"))
	for _, p := range players {
		p.computed(file, 1)
	}
	setup, results := endOf(t, file)
	if a, b := setup.Driver(0), setup.Driver(1); a.Vehicle != uint8(sim.Shifter) || b.Vehicle != uint8(sim.Truck) || b.Trim != uint8(sim.SpeedTrim) {
		t.Errorf("they drove %+v and %+v", a, b)
	}
	for _, result := range results {
		if secondPart[result.GridPlace-1].Racer != result.Racer || result.GridPlace > 6 && qualified[result.GridPlace-1].Racer != result.Racer {
			t.Errorf("racer %d started in place %d, which it did not qualify in", result.Racer, result.GridPlace)
		}
		if result.Racer == 0 && !result.Finished || result.Racer == 1 && !result.Retired {
			t.Errorf("the host should finish and the guest retire: %+v", result)
		}
	}
}
