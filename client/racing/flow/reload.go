package flow

import (
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/transport/room"
)

// note is what the racing game adds to the client's record of a tab that is reloading. Ebitengine also reloads the page,
// when it loses its WebGL context.
type note struct {
	Solo    scene.Kept `msgpack:"solo"`
	Tag     string     `msgpack:"tag"`
	Summary summary    `msgpack:"summary"`
	Racer   int        `msgpack:"racer"`
}

func (f *Flow) keep() []byte {
	n := note{Racer: f.wantedRacer}
	if v := f.Visit; v != nil {
		if n.Tag, n.Summary = v.Tag, v.summary; v.Solo != nil {
			n.Solo, _ = v.Solo.Keep() // A page that is going away has nobody to tell of a failure.
		}
	}
	data, _ := wire.Marshal(n) // It is plain data.
	return data
}

// comeBack is the client's [online.OwnPages.Return].
func (f *Flow) comeBack(kept online.Kept) bool {
	var n note
	_ = wire.Unmarshal(kept.Note, &n) // Without it there is only less to come back to.
	n.Solo.Room = kept.Solo
	return f.returnTo(kept.Room, n)
}

func (f *Flow) returnTo(link online.Link, n note) bool {
	switch f.wantedRacer = n.Racer; {
	case link.Code != "":
		f.Join(link.Code, link.Role)
		f.Visit.Tag, f.Visit.summary = n.Tag, n.Summary
	case n.Solo.Room == nil:
	case f.screen.Loading != nil && f.screen.Loading():
		return false
	default:
		f.resume(n)
	}
	return true
}

// resume brings a solo room back, paused if it was in a race.
func (f *Flow) resume(n note) {
	var lobby room.Lobby
	planned, due := n.Tag != "" && f.screen.Lobby != nil, false
	if planned {
		if lobby, due = f.screen.Lobby(n.Tag); !due {
			lobby = nil
		}
	}
	solo, race, err := n.Solo.Resume(f.Client, lobby)
	switch {
	case err != nil:
		f.Complain("The race cannot go on", err)
	case planned && !due && (race.Running() || !n.Summary.Told):
		f.Client.Leave() // Another tab has driven it meanwhile.
	default:
		n.Summary.Told = n.Summary.Told && !due
		if f.enter(&Visit{Race: race, Solo: &solo, Tag: n.Tag, planned: planned, summary: n.Summary}); race.Running() {
			f.menu = "Paused"
		}
	}
}
