package pad

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/internal/closing"
	"github.com/retick/retick/client/internal/roompage"
	"github.com/retick/retick/client/lobby"
	"github.com/retick/retick/transport/play/pad"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/room/roomcode"
)

const placeKey = "pad.place"

// idleTime is how long a phone may lie untouched between matches before the room stops waiting for it.
const idleTime = time.Minute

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
	// Reload loads the page again. MoveBack, unless nil, undoes the MoveTo that led here.
	Reload, MoveBack func()
	// Greets says that the pad has a page that a guest sees once in each room. Set Greeted when they leave it: that is
	// kept with the seat, and until then the phone does not lead.
	Greets, Greeted bool

	hidden           bool
	kept             place
	updated, touched time.Time
	toast            roompage.Toast
	typedCode        string
	// closedResult is the number of the match whose result the guest has closed.
	closedResult uint32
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
	p.Lobby, p.closedResult = lobby.New(p.Link), 0
	p.SetAway(p.hidden)
	p.Touch()
}

// Touch says that someone is using the phone. A room waits for no phone that has been put down.
func (p *Phone) Touch() {
	if p.touched = time.Now(); p.Pad != nil {
		p.tellIdle()
	}
}

func (p *Phone) tellIdle() {
	p.SetIdle(p.hidden || p.Greets && !p.Greeted || time.Since(p.touched) > idleTime)
}

func (p *Phone) rejoin() { p.Join(p.Config.Code, p.Config.Screen, "") }

// Update sends and receives. It reads the clock itself. Call it after each touch, and when Wait says.
func (p *Phone) Update() {
	now := time.Now()
	p.Pad.Update(now.Sub(p.updated))
	if p.updated = now; p.Playing() {
		p.touched = now
	}
	p.tellIdle()
	// A hidden tab may be one that a newer scan is about to replace.
	if here := (place{p.Code(), p.Token(), p.Greeted}); here != p.kept && p.Status() == roomlink.Connected && !p.hidden {
		p.kept = here
		storage.Save(p.Store, placeKey, here)
	}
	if p.Err() != nil && p.kept.Token != "" && closing.Explain(p.Err()).Forget {
		p.forget()
	}
}

// Hidden reports whether the page is out of sight.
func (p *Phone) Hidden() bool { return p.hidden }

// SetHidden says whether the page is out of sight. The seat is away meanwhile. A phone that gave up on the server tries
// again when it is back in sight.
func (p *Phone) SetHidden(hidden bool) {
	if p.hidden = hidden; p.Pad == nil {
		return
	}
	p.SetAway(hidden)
	p.Touch()
	if _, gaveUp := errors.AsType[*roomlink.UnreachableError](p.Err()); gaveUp && !hidden {
		p.rejoin()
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

// Say shows a text for a moment, in [Phone.Toast].
func (p *Phone) Say(text string) { p.toast.Say(text) }

// Toast returns what is being said for a moment, such as the room's reason for turning a request down.
func (p *Phone) Toast() string {
	if p.Lobby != nil {
		p.Say(p.Lobby.TakeDenied())
	}
	return p.toast.Text()
}

// Result returns that of the match which this phone has just played in, until the guest or the leader closes it.
func (p *Phone) Result() *message.Result {
	me, _ := p.Player()
	if result := p.View().Result(); result != nil && p.View().Matches != p.closedResult && slices.Contains(result.Players, me.ID) {
		return result
	}
	return nil
}

// CloseResult goes back to the room, and takes everyone along if the phone leads.
func (p *Phone) CloseResult() {
	if p.closedResult = p.View().Matches; p.Leads() {
		p.Stop()
	}
}

// Command sends a command, and says so if it cannot. Outside a match it does nothing, so that a lesson can have the button.
func (p *Phone) Command(data []byte) {
	if err := p.SendCommand(data); err != nil && !errors.Is(err, pad.ErrNotPlaying) {
		p.Say("That was not sent: " + err.Error() + ".")
	}
}
