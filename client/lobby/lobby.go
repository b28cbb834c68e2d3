// Package lobby is one device's side of a room's lobby: its players, their picks and whether they are ready. It works
// the same online and solo, for a screen and for a phone. The picks are those of a [menu.Menu].
package lobby

import (
	"slices"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/menu"
	"github.com/retick/retick/transport/room/message"
)

// answerTime is how long a request is taken to be on its way, unless it is turned down. A change within it builds on that request, and not on a
// view that has yet to show it.
const answerTime = 15 * time.Second

// Lobby makes requests of a room, and reads its view. A request that is turned down comes back from TakeDenied.
type Lobby struct {
	link *roomlink.Link
	menu *menu.Menu

	askedPlayers                 []message.Entrant
	askedPlayersAt, askedPicksAt time.Time
	// askedPicks are the room's picks as they were last seen, and then those of each request that is on its way.
	askedPicks []selection
	// answered is set once the room has had a view to show.
	answered bool
	// askedAfter is the number of the last match before the players were asked for. A start clears Ready.
	askedAfter uint32
	// askedOf are the players whom the request keeps. It no longer holds once the leader has removed one.
	askedOf []message.Player
}

// selection is a room's picks and the assets that go with them.
type selection struct {
	picks  []byte
	assets core.Assets
}

// New returns the lobby of the room that a link leads to.
func New(link *roomlink.Link) *Lobby { return &Lobby{link: link} }

// Link returns the link to the room, for its view and for all other requests.
func (l *Lobby) Link() *roomlink.Link { return l.link }

// Menu returns what there is to pick. It is empty before the room has answered, and if the game has no menu.
func (l *Lobby) Menu() menu.Menu {
	if l.link.Menu() == nil {
		return menu.Menu{}
	}
	if l.menu == nil {
		read, _ := menu.Read(l.link.Menu()) // A game with bytes of its own there has pages of its own too.
		l.menu = &read
	}
	return *l.menu
}

// Own returns this device's own players, in their order.
func (l *Lobby) Own() []message.Player {
	return slices.DeleteFunc(slices.Clone(l.link.View().Players), func(p message.Player) bool { return p.Member != l.link.Me() })
}

// maxOutcomeValues has room for 100 figures in each seat's row. A player who hosts could send enough to freeze a page.
const maxOutcomeValues = 4 << 10

// Outcome returns how the match whose result is on show came out. It is empty if the game does not say.
func (l *Lobby) Outcome() menu.Outcome {
	var outcome menu.Outcome
	if result := l.link.View().Result(); result == nil || wire.UnmarshalFew(result.Data, &outcome, maxOutcomeValues) != nil {
		return menu.Outcome{}
	}
	return outcome
}

// TakeDenied returns, once, the room's reason for turning a request down, or else "".
func (l *Lobby) TakeDenied() string {
	l.followPicks()
	denied := l.link.TakeDenied()
	if denied == nil {
		return ""
	}
	l.askedPlayersAt, l.askedPicksAt = time.Time{}, time.Time{}
	return denied.Message
}

// Pick chooses an option of one of the room's picks. It is for the leader.
func (l *Lobby) Pick(pick, option int) {
	l.SetPicksOnly(choose(l.Menu().Room, l.Picks(), pick, option))
}

// Picks returns the room's picks as they will be once it has answered this device. Build the next change on them.
func (l *Lobby) Picks() []byte { return l.expected().picks }

// Assets returns the assets that go with Picks. A pad gets none.
func (l *Lobby) Assets() core.Assets { return l.expected().assets }

// SetPicks asks for all of the room's picks and assets at once, for a game whose picks are bytes of its own. It is for
// the leader.
func (l *Lobby) SetPicks(picks []byte, assets ...[]byte) {
	l.expect(selection{picks, assets})
	l.link.SetPicks(picks, assets...)
}

// SetPicksOnly is SetPicks with the assets that the room already has.
func (l *Lobby) SetPicksOnly(picks []byte) {
	l.expect(selection{picks, l.Assets()})
	l.link.SetPicksOnly(picks)
}

func (l *Lobby) expect(asked selection) {
	l.followPicks()
	l.askedPicks, l.askedPicksAt = append(l.askedPicks, asked), time.Now()
}

func (l *Lobby) expected() selection {
	l.followPicks()
	return l.askedPicks[len(l.askedPicks)-1]
}

// followPicks forgets the requests that the view has shown, and all of them once someone else who leads has picked.
func (l *Lobby) followPicks() {
	shown := selection{l.link.View().Picks, l.link.Assets()}
	if !l.answered && len(l.askedPicks) > 1 {
		// Requests wait for the room's first view, which is not an answer to them.
		l.askedPicks[0], l.askedPicksAt = shown, time.Now()
	}
	l.answered = l.link.View().Code != ""
	at := slices.IndexFunc(l.askedPicks, func(asked selection) bool { return slices.Equal(asked.picks, shown.picks) })
	if at < 0 || time.Since(l.askedPicksAt) > answerTime {
		l.askedPicks = append(l.askedPicks[:0], shown)
	} else {
		l.askedPicks = slices.Replace(l.askedPicks, 0, at+1, shown)
	}
}

func choose(picks menu.Picks, chosen menu.Choices, pick, option int) menu.Choices {
	chosen, _ = picks.Complete(chosen, nil) // The room would refuse them too.
	if pick >= 0 && pick < len(chosen) {
		chosen[pick] = uint8(option)
	}
	return chosen
}

// PickFor chooses an option of a player's pick, for one of this device's own players.
func (l *Lobby) PickFor(player, pick, option int) {
	l.changePlayer(player, func(e *message.Entrant) { e.Picks = choose(l.Menu().Player, e.Picks, pick, option) })
}

// Rename renames one of this device's own players.
func (l *Lobby) Rename(player int, name string) {
	l.changePlayer(player, func(e *message.Entrant) { e.Name = name })
}

// AddPlayer seats one more player at this device. The room numbers one who has no name.
func (l *Lobby) AddPlayer(name string) { l.ask(append(l.players(), message.Entrant{Name: name})) }

// RemoveLastPlayer takes this device's last player away.
func (l *Lobby) RemoveLastPlayer() {
	players := l.players()
	l.ask(players[:max(len(players)-1, 0)])
}

// SetReady says whether this device's own players are ready for the next match.
func (l *Lobby) SetReady(ready bool) {
	players := l.players()
	for i := range players {
		players[i].Ready = ready
	}
	if len(players) > 0 {
		l.ask(players)
	}
}

// Start asks for a match. It is for the leader, whose own players are ready by that.
func (l *Lobby) Start() {
	if l.Menu().Ready {
		l.SetReady(true)
	}
	l.link.Start()
}

func (l *Lobby) changePlayer(player int, change func(*message.Entrant)) {
	if players := l.players(); player >= 0 && player < len(players) {
		change(&players[player])
		l.ask(players)
	}
}

// players returns this device's own as they will be once the room has answered.
func (l *Lobby) players() []message.Entrant {
	var players []message.Entrant
	for _, own := range l.Own() {
		players = append(players, message.Entrant{Name: own.Name, Picks: own.Picks, Ready: own.Ready})
	}
	removed := func(was message.Player) bool {
		return !slices.ContainsFunc(l.link.View().Players, func(p message.Player) bool { return p.ID == was.ID })
	}
	if time.Since(l.askedPlayersAt) > answerTime || l.askedAfter != l.link.View().Matches || slices.ContainsFunc(l.askedOf, removed) {
		return players
	}
	asked := slices.Clone(l.askedPlayers)
	for i := range min(len(asked), len(players)) {
		// The room gives a newcomer their first picks.
		if asked[i].Picks == nil {
			asked[i].Picks = players[i].Picks
		}
	}
	return asked
}

func (l *Lobby) ask(players []message.Entrant) {
	l.askedPlayers, l.askedPlayersAt, l.askedAfter = players, time.Now(), l.link.View().Matches
	own := l.Own()
	l.askedOf = own[:min(len(own), len(players))]
	l.link.SetPlayers(players...)
}
