// Package roompage has the parts of a room's page that a screen and a phone both show.
package roompage

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/lobby"
	"github.com/retick/retick/transport/room/menu"
	"github.com/retick/retick/transport/room/message"
)

// Styles is the style sheet of these parts, and the base of the pages around them.
//
//go:embed styles.css
var Styles string

// Players lists everyone in the room, with their picks.
func Players(l *lobby.Lobby) ui.Node {
	link, list := l.Link(), ui.New("ul.players")
	view := link.View()
	for _, player := range view.Players {
		member, _ := view.Member(player.Member)
		remove := ui.Button(".remove", "×", func() { link.RemovePlayer(player.ID) }).With("aria-label", "Remove "+player.Name)
		remove.Once = true
		state, class := stateOf(l, player, member)
		list.Children = append(list.Children, ui.New("li",
			ui.New("div", ui.Text("bdi", player.Name), ui.Text("small", describe(l, player, member))),
			ui.Text("span.state"+class, state),
			ui.If(view.MayRemove(link.Me(), player), remove),
		))
	}
	return ui.New("section", ui.Text("h2", fmt.Sprintf("Players: %d of %d", len(view.Players), view.MaxPlayers)), list)
}

func describe(l *lobby.Lobby, player message.Player, member message.Member) string {
	var parts []string
	for i, pick := range l.Menu().Player {
		if i < len(player.Picks) && int(player.Picks[i]) < len(pick.Options) {
			parts = append(parts, pick.Options[player.Picks[i]])
		}
	}
	if member.Role == message.RolePad {
		parts = append(parts, "phone")
	}
	if member.PingMillis > 0 {
		parts = append(parts, strconv.Itoa(member.PingMillis)+"\u00a0ms")
	}
	return strings.Join(parts, " · ")
}

func stateOf(l *lobby.Lobby, player message.Player, member message.Member) (state, class string) {
	view := l.Link().View()
	learning := view.Phase == message.PhaseLesson && member.Role == message.RolePad
	switch {
	case !member.Connected:
		return "away", ""
	case learning && !player.Taught:
		return "learning", ""
	case member.ID == view.Leader:
		return "leader", ".good"
	case learning || player.Ready:
		return "ready", ".good"
	case l.Menu().Ready:
		return "not ready", ""
	default:
		return "", ""
	}
}

// Own lets each of this device's players give a name and pick. renamed is told of the first player's new name.
func Own(l *lobby.Lobby, renamed func(string)) ui.Node {
	all := ui.New("div.own")
	for i, player := range l.Own() {
		name := NameField(fmt.Sprintf("Name of player %d", i+1), player.Name, func(name string) {
			if l.Rename(i, name); i == 0 {
				renamed(name)
			}
		})
		card := ui.New("section.player", name)
		for at, pick := range l.Menu().Player {
			taken := func(option int) bool {
				return pick.Unique && slices.ContainsFunc(l.Link().View().Players, func(p message.Player) bool {
					return p.ID != player.ID && chosen(p.Picks, at) == option
				})
			}
			card.Children = append(card.Children, choice(pick, chosen(player.Picks, at), taken, func(option int) { l.PickFor(i, at, option) }))
		}
		all.Children = append(all.Children, card)
	}
	return all
}

// NameField is where a player types their name.
func NameField(label, name string, typed func(string)) ui.Node {
	const most = 20 // A room cuts a name there.
	field := ui.Input(".name", "text", label, name, typed).With("placeholder", label).With("maxlength", strconv.Itoa(most)).With("dir", "auto")
	return ui.New("div.naming", field, ui.If(len(utf16.Encode([]rune(name))) >= most, ui.Text("p.note", "A name has at most 20 letters.")))
}

// Picks shows the room's picks, and lets its leader change them.
func Picks(l *lobby.Lobby) ui.Node {
	link, picks := l.Link(), ui.New("section.picks")
	view, locked := link.View(), func(int) bool { return !link.Leads() }
	for at, pick := range l.Menu().Room {
		picks.Children = append(picks.Children, choice(pick, chosen(view.Picks, at), locked, func(option int) { l.Pick(at, option) }))
	}
	if len(view.Speeds) > 0 {
		speed := menu.Pick{Name: "Speed"}
		for _, percent := range view.Speeds {
			speed.Options = append(speed.Options, strconv.Itoa(percent)+"%")
		}
		now := slices.Index(view.Speeds, cmp.Or(view.Speed, 100))
		picks.Children = append(picks.Children, choice(speed, now, locked, func(option int) { link.SetSpeed(view.Speeds[option]) }))
	}
	return ui.If(len(picks.Children) > 0, picks)
}

func chosen(choices []byte, pick int) int {
	if pick < len(choices) {
		return int(choices[pick])
	}
	return -1
}

func choice(pick menu.Pick, now int, locked func(option int) bool, choose func(option int)) ui.Node {
	options := ui.New("div.options").With("role", "group").With("aria-label", pick.Name)
	for option, label := range pick.Options {
		button := ui.Button("", label, func() { choose(option) })
		options.Children = append(options.Children, button.With("aria-pressed", strconv.FormatBool(option == now)).WithFlag("disabled", locked(option)))
	}
	return ui.New("div.pick", ui.Text("span", pick.Name), options)
}

// Start is the leader's start button, with a label of the caller's. Anyone else gets a way to be ready, or a sentence.
func Start(l *lobby.Lobby, label string) ui.Node {
	link, own := l.Link(), l.Own()
	mayBeReady := l.Menu().Ready && len(own) > 0
	switch view := link.View(); {
	case view.Booked || view.Resuming:
		expecting := lobby.Expecting(view)
		return ui.If(expecting != "", ui.New("div.expecting",
			ui.Text("p.note", expecting), ui.If(link.Leads(), ui.Button("#start", "Go on without them", link.Start)),
		))
	case link.Leads():
		if link.View().Phase == message.PhaseLesson {
			label = "Skip the lesson"
		}
		start := ui.Button("#start.primary", label, l.Start)
		start.Once = true
		start = start.WithFlag("disabled", len(view.Players) == 0)
		// A screen may start for the phone that leads, but that phone waits for the screen's own players to be ready.
		if mayBeReady && view.Leader != link.Me() {
			return ui.New("div.row", ready(l, own[0].Ready), start)
		}
		return start
	case mayBeReady:
		return ready(l, own[0].Ready)
	default:
		return ui.Text("p.note", "Waiting for the room's leader to start.")
	}
}

func ready(l *lobby.Lobby, already bool) ui.Node {
	if already {
		return ui.Button("#ready", "Not ready after all", func() { l.SetReady(false) })
	}
	return ui.Button("#ready.primary", "Ready", func() { l.SetReady(true) })
}

// Outcome is the heading and the table of the result on show.
func Outcome(l *lobby.Lobby) ui.Node {
	outcome, result := l.Outcome(), l.Link().View().Result()
	head := ui.New("tr", ui.New("th"), ui.New("th"))
	for _, column := range outcome.Columns {
		head.Children = append(head.Children, ui.Text("th", column))
	}
	table := ui.New("table.standings", head)
	here := l.Link().View().AppendPlayersOn(nil, l.Link().Me())
	for place, row := range outcome.Rows {
		line := ui.New("tr", ui.Text("td", strconv.Itoa(place+1)), ui.New("td", ui.Text("bdi", row.Name)))
		if slices.ContainsFunc(here, func(p message.Player) bool { return p.Seat == row.Seat }) {
			line.Class = "own"
		}
		for _, figure := range row.Figures {
			line.Children = append(line.Children, ui.New("td", ui.Text("span", figure)))
		}
		table.Children = append(table.Children, line)
	}
	return ui.New("section",
		ui.Text("h1", cmp.Or(result.Cut, outcome.Headline, "The match is over.")).With("dir", "auto"),
		ui.If(len(outcome.Rows) > 0, table),
	)
}

// Toast is something said for a moment.
type Toast struct {
	text  string
	until time.Time
}

const toastTime = 4 * time.Second

// Say shows a text, unless it is empty.
func (t *Toast) Say(text string) {
	if text != "" {
		t.text, t.until = text, time.Now().Add(toastTime)
	}
}

// Text returns what is being said, if anything.
func (t *Toast) Text() string {
	if time.Now().After(t.until) {
		return ""
	}
	return t.text
}
