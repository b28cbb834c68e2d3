package room_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/pad"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// crowd is people who do anything that a client lets them, at any time.
type crowd struct {
	*world
	random  *rand.Rand
	links   []*roomlink.Link
	clients map[*roomlink.Link]*play.Client
	roles   map[*roomlink.Link]message.Role
}

func (c *crowd) arrive(role message.Role, token string) {
	var link *roomlink.Link
	if role == message.RolePad {
		link = c.pad(pad.Config{Token: token, Screen: message.MemberID(c.random.IntN(3))}).Link
	} else {
		client := c.join(play.Config{Role: role, Token: token, Players: entrants(c.random.IntN(3))})
		link, c.clients[client.Link] = client.Link, client
	}
	if c.random.IntN(3) == 0 {
		link.SetConditions(netsim.Conditions{Latency: 60 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05, Reorder: 0.02})
	}
	c.links, c.roles[link] = append(c.links, link), role
}

func (c *crowd) act() {
	c.links = slices.DeleteFunc(c.links, func(link *roomlink.Link) bool {
		if err := link.Err(); err != nil && !slices.Contains([]transport.Cause{message.Full, message.NoScreen, message.Replaced, message.Removed}, causeOf(err)) {
			c.t.Fatalf("an honest client was closed: %v", err)
		}
		return link.Status() == roomlink.Closed
	})
	if len(c.links) < 3 {
		c.arrive(message.Role(c.random.IntN(2)), "")
		return
	}
	anyone := c.links[c.random.IntN(len(c.links))]
	leader := c.links[max(slices.IndexFunc(c.links, (*roomlink.Link).Leads), 0)]
	actions := []func(){
		func() { c.arrive(message.Role(c.random.IntN(4)), "") },
		func() { c.arrive(message.RolePad, "") },
		func() { c.arrive(c.roles[anyone], anyone.Token()) },
		func() { anyone.SetPlayers(entrants(c.random.IntN(4))...) },
		func() { leader.Remove(anyone.Me()) },
		func() { leader.SetPicks(setupBytes(tally.Setup{Ticks: core.Tick(1 + c.random.IntN(400))})) },
		anyone.Leave, leader.Start, leader.Start, leader.StartLesson, leader.Stop,
		func() { c.unplug(anyone) },
		func() { c.plug(anyone) },
		func() { c.devices[anyone].hidden = !c.devices[anyone].hidden },
		func() { c.disk.failing = c.random.IntN(4) == 0 },
		func() { c.idle(time.Duration(c.random.IntN(8)) * time.Second) },
		func() {
			if c.disk.record != nil && !c.disk.failing {
				c.crash()
				if err := c.restore(); err != nil && !errors.Is(err, room.ErrJournal) {
					c.t.Fatal(err)
				}
			}
		},
	}
	actions[c.random.IntN(len(actions))]()
	c.run(time.Duration(c.random.IntN(30)) * frame)
}

func checkView(t testing.TB, view *message.View) {
	t.Helper()
	for _, member := range view.Members {
		if len(view.AppendPlayersOn(nil, member.ID)) > room.MaxPlayersOnScreen || member.ID == view.Leader && member.Role == message.RoleSpectator {
			t.Fatalf("member %d of %+v", member.ID, view)
		}
	}
	for i, player := range view.Players {
		_, hasMember := view.Member(player.Member)
		twin := slices.ContainsFunc(view.Players[:i], func(other message.Player) bool {
			return other.Name == player.Name || other.Seat == player.Seat && player.Seat != message.NoSeat
		})
		if !hasMember || twin || i >= view.MaxPlayers {
			t.Fatalf("player %d of %+v", player.ID, view)
		}
	}
}

func TestWhateverACrowdDoesTheRoomComesRight(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := &crowd{
				world:  newWorld(t, withLobby(feedingLobby{room.DefaultLobby{Rules: tally.Game.Rules, Seats: int(seed % 3 * 3)}})),
				random: rand.New(rand.NewPCG(seed, 1)), clients: map[*roomlink.Link]*play.Client{}, roles: map[*roomlink.Link]message.Role{},
			}
			for range 80 {
				c.act()
				c.neverPanicked()
				if c.disk.deleting {
					return // Everyone left at once.
				}
				for _, link := range c.links {
					checkView(t, link.View())
					if result := link.View().Result(); result != nil && result.Replay != "" {
						if parsed, err := replay.Parse(c.disk.replays[result.Replay]); err != nil || parsed.LastChecksum().Sum != result.Checksum {
							t.Fatalf("a link that was shown is dead or wrong: %v", err)
						}
					}
				}
			}
			c.heal()
		})
	}
}

// heal mends every fault, and requires a match on which everyone agrees.
func (c *crowd) heal() {
	c.disk.failing = false
	for _, d := range c.devices {
		d.offline, d.hidden = false, false
	}
	// A recovered match may be waiting for those who are gone, and only after its end do they give way.
	c.arrive(message.RoleScreen, "")
	c.run(45 * time.Second)
	for _, link := range c.links {
		own, _ := link.View().Member(link.Me())
		if screen, _ := link.View().Member(own.Screen); own.Role == message.RolePad && !screen.Connected {
			link.Leave() // It has nothing to look at, and holds a place.
		} else if link.Leads() {
			link.Stop()
		}
	}
	c.run(time.Second)
	c.arrive(message.RolePlayer, "")
	c.run(3 * time.Second)
	c.links = slices.DeleteFunc(c.links, func(link *roomlink.Link) bool { return link.Status() == roomlink.Closed })
	index := slices.IndexFunc(c.links, (*roomlink.Link).Leads)
	if index < 0 {
		c.t.Fatalf("none of %d leads", len(c.links))
	}
	leader := c.links[index]
	for range 2 { // Stopping a lesson can start a room that is full.
		leader.Stop()
		c.run(2 * time.Second)
	}
	c.start(leader, 120)
	c.run(4 * time.Second)
	state := c.verified(leader)
	for _, link := range c.links {
		equal(c.t, "a member's view", fmt.Sprintf("%q", message.Encode(link.View())), fmt.Sprintf("%q", message.Encode(leader.View())))
		if client := c.clients[link]; client != nil {
			c.agrees(client)
			for _, seat := range client.Seats() {
				equal(c.t, "ticks that a seat was present", state.Seats[seat].Present, 120)
			}
		}
	}
	if errors.Is(errors.Join(c.reports...), room.ErrDesync) {
		c.t.Errorf("reports: %v", c.reports)
	}
}
