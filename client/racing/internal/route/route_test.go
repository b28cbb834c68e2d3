package route_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/internal/route"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room/message"
)

var links = map[string]route.Route{
	"/":                       route.Title{},
	"/?utm_source=chat":       route.Title{},
	"/r/bcdf/":                route.Room{Code: "BCDF"},
	"/r/BC%20DF?watch":        route.Room{Code: "BCDF", Role: message.RoleSpectator},
	"/r/BCDF?screen":          route.Room{Code: "BCDF", Role: message.RoleScreen},
	"/w/abc":                  route.Replay{ID: "abc"},
	"/w/abc?tick=600&racer=2": route.Replay{ID: "abc", Tick: 600, Racer: 2},
	"/?track=oval&laps=1&seed=18446744073709551615&rain&assist=OFF": route.Solo{
		Race: picks.Race{Track: "oval", Laps: 1, Bots: "pro", Format: "race", Rain: true}, Seed: new(uint64(1<<64 - 1)),
	},
	"/?laps=1&flying&assist=0":       route.Solo{Race: picks.Race{Laps: 1, Bots: "pro", Format: "race", FlyingStart: true}},
	"/?laps=1&flying-start&assist=0": route.Solo{Race: picks.Race{Laps: 1, Bots: "pro", Format: "race", FlyingStart: true}},
	"/?championship":                 route.Title{},
	"/?class=circuit&format=short&minutes=2&vehicle=Truck&setup=grip": route.Solo{
		Race: picks.Race{Class: "circuit", Laps: 3, Bots: "pro", Format: "short", Minutes: 2, Assist: true}, Vehicle: new(sim.Truck), Trim: new(sim.GripTrim),
	},
}

func TestLinks(t *testing.T) {
	for link, want := range links {
		if got, err := route.Parse("http://localhost" + link); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s leads to %+v, %v", link, got, err)
		}
	}
}

func TestBadLinksNameTheCause(t *testing.T) {
	for link, cause := range map[string]string{
		"/r/BCD": "four letters", "/?laps=many": "laps", "/?seed=-1": "seed", "/w/a?tick=99999999999": "tick", "/?laps=1&rain=maybe": "rain",
		"/?track=esses&vehicle=bus": "bus",
	} {
		if _, err := route.Parse("http://localhost" + link); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives %v", link, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for link := range links {
		f.Add("http://localhost" + link)
	}
	f.Fuzz(func(t *testing.T, link string) {
		found, err := route.Parse(link)
		room, ok := found.(route.Room)
		if err != nil || !ok {
			return
		}
		if again, err := route.Parse("http://localhost" + online.Link{Code: room.Code, Role: room.Role}.Path()); err != nil || again != found {
			t.Errorf("%+v is read back as %+v, %v", found, again, err)
		}
	})
}
