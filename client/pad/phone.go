package pad

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/lobby"
	"github.com/retick/retick/transport/play/pad"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/room/roomcode"
)

const placeKey = "pad.place"

// place is what makes a phone the same player when it comes back. All its tabs share it, since each scan opens a new one.
type place struct {
	Code    string `msgpack:"code"`
	Token   string `msgpack:"token"`
	Greeted bool   `msgpack:"greeted"`
}

// Phone is a controller's stay in a room, through reloads, new scans and a locked screen.
type Phone struct {
	// Pad and Lobby are nil until the first Join.
	*pad.Pad
	Lobby *lobby.Lobby
	// Config is what each Join starts from. It needs Game and Dial.
	Config pad.Config
	// Store should outlast the tab.
	Store *storage.Store
	// SetAddress is told the path that would bring a reload back to where the phone is.
	SetAddress func(path string)
	// Greeted is kept with the seat, for a page that a guest sees once in each room.
	Greeted bool

	hidden  bool
	kept    place
	updated time.Time
}

// Join enters the room with a code, as it was typed, at one of its screens or with zero at any. A token, unless empty,
// stands for the one that the phone has kept.
func (p *Phone) Join(typed string, screen message.MemberID, token string) {
	if p.Pad != nil {
		p.Close()
	}
	code, err := roomcode.Parse(typed)
	if p.kept = storage.Load(p.Store, placeKey, place{}); p.kept.Code != code {
		p.kept = place{}
	}
	if err == nil && screen != 0 {
		p.SetAddress("/pad/" + code + "?screen=" + strconv.FormatUint(uint64(screen), 10))
	} else if err == nil {
		p.SetAddress("/pad/" + code)
	}
	p.Config.Code, p.Config.Screen, p.Config.Token = typed, screen, cmp.Or(token, p.kept.Token)
	p.Pad, p.Greeted, p.updated = pad.Join(p.Config), p.kept.Greeted || token != "", time.Now()
	p.Lobby = lobby.New(p.Link)
	p.SetAway(p.hidden)
}

// Rejoin joins the same room again.
func (p *Phone) Rejoin() { p.Join(p.Config.Code, p.Config.Screen, "") }

// Update sends and receives. It reads the clock itself. Call it after each touch, and when Wait says.
func (p *Phone) Update() {
	now := time.Now()
	p.Pad.Update(now.Sub(p.updated))
	p.updated = now
	// A hidden tab may be one that a newer scan is about to replace.
	if here := (place{p.Code(), p.Token(), p.Greeted}); here != p.kept && p.Status() == roomlink.Connected && !p.hidden {
		p.kept = here
		storage.Save(p.Store, placeKey, here)
	}
	if p.Err() != nil && p.kept.Token != "" && lobby.Explain(p.Err()).Forget {
		p.forget()
	}
}

// SetHidden says whether the page is out of sight. The seat is away meanwhile. A phone that gave up on the server tries
// again when it is back in sight.
func (p *Phone) SetHidden(hidden bool) {
	if p.hidden = hidden; p.Pad == nil {
		return
	}
	p.SetAway(hidden)
	if _, gaveUp := errors.AsType[*roomlink.UnreachableError](p.Err()); gaveUp && !hidden {
		p.Rejoin()
	}
}

// Leave gives up the seat for good.
func (p *Phone) Leave() {
	p.Pad.Leave()
	p.forget()
	p.SetAddress("/pad")
}

func (p *Phone) forget() {
	p.kept = place{}
	p.Store.Remove(placeKey)
}

// Trouble says what keeps a phone that is in a room from playing, if anything does.
func (p *Phone) Trouble() string {
	me, _ := p.View().Member(p.Me())
	switch screen, _ := p.View().Member(me.Screen); {
	case p.Status() == roomlink.Reconnecting:
		return strings.TrimSpace("Connection lost. Trying again… " + p.View().Notice)
	case p.View().Deserted:
		return "The screen has gone. Open the room on it again, or scan a new code."
	case !screen.Connected:
		return "Waiting for your screen to come back…"
	default:
		return ""
	}
}
