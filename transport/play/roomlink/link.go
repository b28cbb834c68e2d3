package roomlink

import (
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/internal/wiring"
	"github.com/retick/retick/transport/room/message"
)

// Status is how a link stands.
type Status uint8

// The statuses.
const (
	// Connecting lasts until the room first answers.
	Connecting Status = iota
	Connected
	// Reconnecting means that the connection was lost and the link is dialling again.
	Reconnecting
	// Closed is final. Err says why, unless the member left.
	Closed
)

func (s Status) String() string {
	return [...]string{"connecting", "connected", "reconnecting", "closed"}[s]
}

// maxQueued is how many requests may wait for a connection. Older ones give way.
const maxQueued = 16

// Link is one member's link to a room. It is not safe for concurrent use.
type Link struct {
	config wiring.Config
	status Status
	err    error
	now    time.Duration
	dialer
	conn     transport.Conn
	welcomed bool
	shaper   shaper

	me       message.MemberID
	view     *message.View
	viewedAt time.Duration
	assets   core.Assets
	menu     []byte
	denied   *transport.Refusal
	changes  uint64
	queued   [][]byte
	scratch  []byte
}

// Status returns how the link stands.
func (l *Link) Status() Status { return l.status }

// Err says why the link is Closed, in a sentence for the player. It is a
// *transport.Refusal if the server or the room said no.
func (l *Link) Err() error { return l.err }

// View returns the room as it was last heard of. It is empty until the link is Connected.
func (l *Link) View() *message.View { return l.view }

// Changes counts changes to the status, the view and its pings, so that a page knows when to redraw.
func (l *Link) Changes() uint64 { return l.changes }

// Me returns this member's id in the view.
func (l *Link) Me() message.MemberID { return l.me }

// Leads reports whether this member is the room's leader, or the screen of a pad that is.
func (l *Link) Leads() bool { return l.view.Leads(l.me) }

// Code returns the room's code, once it is known.
func (l *Link) Code() string { return l.config.Code }

// Token returns the secret that brings this member back to its seats. Keep it for a reload, and again whenever it changes.
func (l *Link) Token() string { return l.config.Hello.Token }

// Assets returns the assets that go with the view's picks. A pad gets none.
func (l *Link) Assets() core.Assets { return l.assets }

// Menu returns the game's own list of what there is to pick from, once the link has been Connected.
func (l *Link) Menu() []byte { return l.menu }

// Transport says what the connection runs over, or "" if there is none.
func (l *Link) Transport() transport.Kind {
	if l.conn == nil {
		return ""
	}
	return l.conn.Kind()
}

// TakeDenied returns, once, the room's reason for not carrying out a request.
func (l *Link) TakeDenied() *transport.Refusal {
	denied := l.denied
	l.denied = nil
	return denied
}

// SetPicks asks for these picks and assets in the next match. It is for the leader.
func (l *Link) SetPicks(picks []byte, assets ...[]byte) {
	l.request(&protocol.SetPicks{Picks: picks, Assets: assets})
}

// SetPicksOnly is SetPicks with the assets that the room already has.
func (l *Link) SetPicksOnly(picks []byte) {
	l.request(&protocol.SetPicks{Picks: picks, KeepAssets: true})
}

// SetPlayers renames, adds or takes away this device's own players, and changes their picks.
func (l *Link) SetPlayers(players ...message.Entrant) {
	l.config.Hello.Players = players
	l.request(&message.SetPlayers{Players: players})
}

// Start asks for a match: the first, a rematch, or the next of a series. It also skips the lesson. It is for the leader.
func (l *Link) Start() { l.request(&protocol.Start{}) }

// StartLesson is Start with the lesson first, if the room has pads.
func (l *Link) StartLesson() { l.request(&protocol.Start{Lesson: true}) }

// SkipAhead is Start, but asks the game to pass over the rest of a series, to its last match.
func (l *Link) SkipAhead() { l.request(&protocol.Start{Skip: true}) }

// Stop ends the running match early, or else goes back to the lobby. It is for the leader.
func (l *Link) Stop() { l.request(&protocol.Stop{}) }

// SaveMatch stores the running match and ends it. Its result then has the id to go on from. It is for the leader.
func (l *Link) SaveMatch() { l.request(&protocol.Save{}) }

// Remove puts a member out of the room. It is for the leader.
func (l *Link) Remove(id message.MemberID) { l.request(&message.Remove{Member: id}) }

// RemovePlayer takes one player away, and their device too unless it is a screen or has another. The view's MayRemove
// says who may.
func (l *Link) RemovePlayer(id message.PlayerID) { l.request(&message.Remove{Player: id}) }

// SetIdle says whether a pad has been put down. The room then waits for nothing from it, and passes its lead on.
func (l *Link) SetIdle(idle bool) {
	if idle != l.config.Hello.Idle {
		l.config.Hello.Idle = idle
		l.request(&protocol.SetIdle{Idle: idle})
	}
}

// Leave gives up this member's place and closes the link.
func (l *Link) Leave() {
	if l.conn != nil {
		_ = l.conn.SendMessage(message.Encode(&protocol.Leave{})) // If it is lost, the place expires.
	}
	l.config.Hello.Token = ""
	l.Close()
}

// Close closes the link, but the room keeps the member's place for its token.
func (l *Link) Close() { l.end(nil) }

func (l *Link) end(reason error) {
	if l.status == Closed {
		return
	}
	l.attempt.Abandon()
	l.hangUp()
	l.status, l.err = Closed, reason
	l.changes++
}

func (l *Link) hangUp() {
	if l.conn != nil {
		l.conn.Close()
		l.config.Handler.Lost()
	}
	l.conn, l.welcomed = nil, false
	l.shaper.clear()
}

func (l *Link) request(request message.Message) {
	data := message.Encode(request)
	if l.welcomed {
		l.send(data, true)
	} else {
		l.queued = append(l.queued[max(len(l.queued)+1-maxQueued, 0):], data)
	}
}
