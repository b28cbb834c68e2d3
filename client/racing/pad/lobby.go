package pad

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room/message"
)

const (
	// typingPause is how long a name rests before the room hears of it.
	typingPause = 300 * time.Millisecond
	// nameLetters is the most that a room keeps of a name.
	nameLetters = 20
)

// sendDriver keeps the guest's choices, and tells the room.
func (a *app) sendDriver() {
	a.typedAt = time.Time{}
	a.saveSettings()
	a.SetPlayers(message.Entrant{Name: cmp.Or(strings.TrimSpace(a.settings.Name), a.me().Name), Picks: picks.Encode(a.settings.Driver)})
}

func (a *app) hello() ui.Node {
	done := func() {
		a.Greeted, a.editing = true, false
		a.sendDriver()
		a.startTilt()
	}
	name := ui.Input("#name", "text", "Your name", a.settings.Name, func(typed string) {
		a.settings.Name, a.typedAt = typed, time.Now()
		a.saveSettings()
	})
	name.OnPress = done
	name = name.With("placeholder", a.me().Name).With("maxlength", strconv.Itoa(nameLetters)).With("dir", "auto").
		With("autocomplete", "nickname").With("spellcheck", "false").With("enterkeyhint", "done")
	full := len([]rune(a.settings.Name)) >= nameLetters
	return ui.New("section#hello.door",
		ui.New("div", ui.Text("p.logo", "Retick"), ui.New("p.lead",
			ui.Text("span", "You are in room "), ui.Text("b.room-code", a.Code()), ui.Text("span", ". This phone is your wheel, and the race is on the big screen."))),
		ui.New("div.stack",
			ui.New("label.stack", ui.Text("span", either(full, "Your name: 20 letters at most", "Your name")), name),
			ui.Text("span", "Your colour"), a.swatches(), a.mainButton("ready", "wheel", "Take the wheel", done)),
	)
}

// swatches rings the colour that the room has given, which may not be the one that was asked for.
func (a *app) swatches() ui.Node {
	group, own := ui.New("div#liveries").With("role", "radiogroup").With("aria-label", "Your colour"), driverOf(a.me()).Livery
	for i, paint := range a.menu.Liveries {
		livery := uint8(i)
		taken := livery != own && slices.ContainsFunc(a.View().Players, func(p message.Player) bool { return driverOf(p).Livery == livery })
		swatch := button("", paint.Name, func() {
			a.settings.Driver.Livery = livery
			a.sendDriver()
		})
		swatch = swatch.With("role", "radio").With("value", strconv.Itoa(i)).With("aria-checked", strconv.FormatBool(livery == own))
		group.Children = append(group.Children, a.paint(swatch, livery).WithFlag("disabled", taken))
	}
	return group
}

func (a *app) lobby() ui.Node {
	between := a.View().Phase.BetweenMatches()
	leads := a.Leads() && between
	edit := button("#me", "Change your name or colour", func() { a.editing = true }, ui.Text("bdi.my-name", a.me().Name), ui.Text("small", "Edit"))
	actions := ui.New("div", once(ui.Button("#start-lesson", "Lesson first", a.StartLesson)), a.mainButton("start-race", "flag", "Start", a.Start))
	return ui.New("section#lobby.sheet",
		ui.New("header", edit, ui.Text("b.room-code", a.Code()), a.settingsButton()),
		ui.New("div.cards", a.steeringCard(), a.picksCard(leads), a.garage(), a.drivers()),
		ui.New("footer",
			ui.Text("p#lobby-status", either(between, a.waitingText(), "A race is under way. You are in the next one.")).With("role", "status"),
			ui.If(leads, actions)),
	)
}

func (a *app) garage() ui.Node {
	race, driver := a.race(), &a.settings.Driver
	if race.Class != picks.CircuitCars || len(a.menu.Vehicles) == 0 {
		return ui.Node{}
	}
	var vehicles []string
	for _, vehicle := range a.menu.Vehicles {
		vehicles = append(vehicles, vehicle.Name)
	}
	trims, compounds := a.menu.Vehicles[int(driver.Vehicle)%len(vehicles)].Trims, []string{"The team's choice"}
	for compound := input.Soft; compound < input.CompoundCount; compound++ {
		compounds = append(compounds, strings.ToUpper(compound.String()[:1])+compound.String()[1:])
	}
	set := func(field *uint8) func(uint8) {
		return func(chosen uint8) {
			*field = chosen
			a.sendDriver()
		}
	}
	return ui.New("div#garage.card",
		numberedList("", "vehicle", "Your car", vehicles, driver.Vehicle, func(chosen uint8) {
			driver.Trim = 0
			set(&driver.Vehicle)(chosen)
		}),
		ui.If(len(trims) > 0, numberedList("#trim", "trim", "Setup", trims, driver.Trim, set(&driver.Trim))),
		ui.If(race.Compounds, numberedList("", "compound", "Start on", compounds, driver.Compound, set(&driver.Compound))),
	)
}

func (a *app) drivers() ui.Node {
	room, rows := a.View(), ui.New("ul#drivers.drivers")
	for _, player := range room.Players {
		member, _ := room.Member(player.Member)
		tag := either(!member.Connected, "away", either(member.ID == room.Leader && member.Role != message.RoleScreen, "leader", ""))
		row := a.row(player.Name, driverOf(player).Livery, tag, member.ID == a.Me())
		if room.MayRemove(a.Me(), player) {
			row.Children = append(row.Children, once(button(".round.quiet", "Remove "+player.Name, func() { a.RemovePlayer(player.ID) }, a.icon("close"))))
		}
		rows.Children = append(rows.Children, row)
	}
	count := strconv.Itoa(len(room.Players)) + " / " + strconv.Itoa(room.MaxPlayers)
	return ui.New("div.card", ui.New("h2", ui.Text("span", "Drivers"), ui.Text("small", count)), rows)
}

func (a *app) waitingText() string {
	if a.Leads() {
		return ""
	}
	for _, player := range a.View().Players {
		if player.Member == a.View().Leader {
			return "\u2068" + player.Name + "\u2069 starts the race. Watch the screen."
		}
	}
	return "The leader starts the race. Watch the screen."
}
