package trials

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/route"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/replay/board"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/laptime"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/verdict"
	"github.com/retick/retick/sim/track"
)

var errWithdrawing = errors.New("Your row goes from the board, and its replay from the server.")

func sentence(err error) string {
	return wording.Capitalised(strings.TrimSuffix(err.Error(), ".") + ".")
}

func (s *screen) node() ui.Node {
	if trial, found := lobby.FindTrial(s.Place()); found {
		return s.boardPage(trial)
	}
	return s.listPage()
}

func describe(trial lobby.Trial) string {
	vehicle := wording.Either(trial.Track.Class == track.Circuit, trial.Vehicle.Info().Title, "Kart")
	laps := wording.Either(trial.Picks.FlyingStart, "one flying lap", wording.Counted(trial.Picks.Laps, "lap"))
	return wording.JoinPresent(vehicle, laps, wording.Either(trial.Picks.Rain, "rain", ""))
}

func (s *screen) timeLeft(daily lobby.Trial) string {
	switch left := daily.Ends().Sub(s.now()); {
	case left <= 0:
		return "This day is over"
	case left < time.Hour:
		return wording.Counted(int(left.Minutes())+1, "minute") + " left"
	default:
		return wording.Counted(int(left.Hours()), "hour") + " left"
	}
}

func (s *screen) listPage() ui.Node {
	// Any board tells the server's time, and this one is always there.
	s.look(s.trialOn(track.Builtins()[0]).Name, nil)
	daily := lobby.DailyTrial(s.now())
	tracks := map[track.Class][]ui.Node{}
	for _, info := range track.Builtins() {
		trial, look := s.trialOn(info), parts.BuiltinTrack(info.ID)
		if ticks := s.bests.of(trial).Ticks; ticks > 0 {
			look.Length = laptime.Format(ticks)
		}
		tracks[info.Class] = append(tracks[info.Class], look.Card(false, func() { s.show(trial) }))
	}
	return parts.Sheet("Time trial", wording.Either(s.Place() == "", "Alone against the clock", "That link names no board. These are all there are."),
		ui.New("div.card.wide.trial-daily", parts.BuiltinTrack(daily.Track.ID).Map(),
			ui.New("div", ui.Text("h2", "Daily challenge"), ui.Text("p", wording.JoinPresent(daily.Track.Name, describe(daily))), ui.Text("p.hint", s.timeLeft(daily))),
			parts.Main("#trials-daily", "clock", "Today's board", func() { s.show(daily) }),
		),
		ui.New("div.card.wide.trial-card",
			ui.Text("h2", "Karts"), ui.New("div.tracks", tracks[track.Kart]...),
			ui.Text("h2", "Circuit cars"), ui.New("div.tracks", tracks[track.Circuit]...),
		),
		parts.Actions(s.Back),
	)
}

func (s *screen) show(trial lobby.Trial) {
	s.view = nil
	s.Show(Page, trial.Name)
}

func (s *screen) boardPage(trial lobby.Trial) ui.Node {
	v, best := s.look(trial.Name, nil), s.bests.of(trial)
	heading, about, choices := trial.Track.Name, describe(trial), ui.New("div.buttons")
	switch {
	case !trial.Day.IsZero():
		heading, about = "Daily challenge", wording.JoinPresent(trial.Day.Format("2 January"), heading, about, s.timeLeft(trial))
		turn := func(days int) func() {
			return func() { s.SetPlace(lobby.DailyTrial(trial.Day.AddDate(0, 0, days)).Name) }
		}
		choices.Children = []ui.Node{
			parts.Button("", "left", "Day before", turn(-1)).With("data-repeats", ""),
			ui.If(trial.Ends().Before(s.now()), parts.Button("", "right", "Day after", turn(1)).With("data-repeats", "")),
		}
	case trial.Track.Class == track.Circuit:
		for vehicle := range sim.VehicleCount {
			pick := ui.Button("", vehicle.Info().Title, func() {
				car := s.CarOf("")
				s.PickCar("", flow.Car{Vehicle: uint8(vehicle), Trim: car.Trim, Compound: car.Compound})
				s.SetPlace(lobby.TrialOn(trial.Track, vehicle).Name)
			})
			choices.Children = append(choices.Children, pick.With("aria-pressed", strconv.FormatBool(vehicle == trial.Vehicle)))
		}
	}
	own := ui.Text("p.hint", "You have no time here yet. Nothing is published until you ask.")
	if best.Ticks > 0 {
		own = ui.New("div", ui.Text("h2", "Your best"), ui.Text("p.trial-best", laptime.Format(best.Ticks)))
	}
	return parts.Sheet(heading, about,
		ui.New("div.card.trial-card", parts.BuiltinTrack(trial.Track.ID).Map(), ui.If(len(choices.Children) > 0, choices), own, s.offer(v, best)),
		s.table(trial, v),
		parts.Actions(s.Back,
			ui.If(best.Ticks > 0, parts.Button("#trials-alone", "wheel", "No ghost", func() { s.drive(trial, nil) })),
			parts.Main("#trials-drive", "flag", "Drive", func() { s.drive(trial, best.File) }),
		),
	)
}

func (s *screen) table(trial lobby.Trial, v *view) ui.Node {
	standing := v.standing
	if standing == nil {
		return ui.New("div.card.standings.trial-board", ui.Text("p", v.doing), ui.Text("p.trial-trouble", v.trouble),
			ui.If(v.trouble != "", parts.Button("", "again", "Fetch again", func() { s.read(0) })))
	}
	rows, ownShown := ui.New("tbody"), false
	for _, row := range standing.Rows {
		own := standing.Own != nil && standing.Own.Place == row.Place
		rows.Children, ownShown = append(rows.Children, s.row(trial, row, own)), ownShown || own
	}
	if standing.Own != nil && !ownShown {
		rows.Children = append(rows.Children, s.row(trial, *standing.Own, true))
	}
	skip := v.query.Skip
	turn := func(to int, possible bool) func() {
		if !possible || v.doing != "" {
			return nil
		}
		return func() { s.read(max(to, 0)) }
	}
	paging := ui.New("div.buttons", parts.Button(".quiet", "left", "Faster", turn(skip-board.DefaultRows, skip > 0)))
	if own := standing.Own; own != nil && !ownShown {
		paging.Children = append(paging.Children, parts.Button(".quiet", "wheel", "Near you", turn(own.Place-board.DefaultRows/2, true)))
	}
	paging.Children = append(paging.Children, parts.Button(".quiet", "right", "Slower", turn(skip+board.DefaultRows, skip+board.DefaultRows < standing.Total)))
	return ui.New("div.card.standings.trial-board",
		ui.Text("h2", wording.JoinPresent(wording.Counted(standing.Total, "time"), wording.Either(standing.Closed, "closed", ""))),
		ui.If(standing.Total == 0 && !standing.Closed, ui.Text("p.hint", "Nobody has published a time here. Yours would be the first.")),
		ui.If(standing.Total > 0, ui.New("table#trials-rows", rows)),
		ui.If(standing.Total > board.DefaultRows || skip > 0, paging),
	)
}

func (s *screen) row(trial lobby.Trial, row board.Row, own bool) ui.Node {
	recording, whose := online.Recording{ID: row.Replay}, " of "+verdict.Ordinal(row.Place)+" place"
	watch := ui.New("button", parts.Icon("play"), ui.Text("span", "Watch")).With("type", "button").With("aria-label", "Watch the replay"+whose)
	watch.OnPress = func() { s.Watch(recording, route.Replay{Racer: 1}) }
	race := ui.New("button", parts.Icon("ghost"), ui.Text("span", "Race")).With("type", "button").With("aria-label", "Race the ghost"+whose)
	race.OnPress = func() {
		s.Client.Fetch(recording, func(fetched online.Recording) {
			if s.Page() == Page && s.Place() == trial.Name {
				s.drive(trial, fetched.File)
			}
		})
	}
	return ui.New("tr"+wording.Either(own, ".own", ""),
		ui.Text("td.place", strconv.Itoa(row.Place)), ui.New("th", ui.Text("bdi", row.Name)).With("scope", "row"),
		ui.Text("td.time", laptime.Format(int(row.Score))), ui.New("td", watch, race),
	)
}

// offer says where the player stands on a board, and lets them publish a run that would do better, or withdraw.
func (s *screen) offer(v *view, run best) ui.Node {
	standing := v.standing
	if standing == nil {
		return ui.Node{}
	}
	var said string
	own := standing.Own
	if own != nil {
		said = fmt.Sprintf("You are %s of %d on the board, with %s.", verdict.Ordinal(own.Place), standing.Total, laptime.Format(int(own.Score)))
	}
	better := run.Ticks > 0 && !standing.Closed && (own == nil || int64(run.Ticks) < own.Score)
	if better && standing.WouldPlace > 0 {
		said = strings.TrimSpace(fmt.Sprintf("This time would be %s on the board. %s", verdict.Ordinal(standing.WouldPlace), said))
	}
	name, cut := s.NameField("", "Your name on the board")
	idle := func(press func()) func() {
		if v.doing != "" {
			return nil
		}
		return press
	}
	return ui.New("div.trial-card",
		ui.Text("p.trial-said", said).With("role", "status"),
		ui.If(better, ui.New("div.trial-publish", name, parts.Button(".trial-send", "upload", "Publish", idle(func() { s.publish(run.File) })))),
		ui.If(better, cut),
		ui.If(better, ui.Text("p.hint", "Anybody can then see your name and time, and watch the replay. "+
			wording.Either(s.remembers, "You can withdraw it.", "This browser keeps nothing, so you can withdraw it only until you close the page."))),
		ui.If(own != nil && v.outcome == nil, ui.New("div.buttons", parts.Button("#trials-withdraw", "close", "Withdraw my time", idle(s.withdraw)))),
		ui.Text("p.hint", v.doing).With("role", "status"), ui.Text("p.trial-trouble", v.trouble).With("role", "alert"),
	)
}

func (s *screen) results(o *flow.Outcome) ui.Node {
	v, ticks := s.look(s.Visit.Tag, o), finishTicks(o)
	trial, _ := lobby.FindTrial(v.name)
	note := "Only a run that you drive from start to finish can go on the board."
	switch kept := s.bests.of(trial).Ticks; {
	case ticks == 0:
	case v.standing != nil && v.standing.Closed:
		note = "This board has closed."
	case kept > 0 && kept < ticks:
		note = fmt.Sprintf("Your best is %s, which is %s faster.", laptime.Format(kept), laptime.Short(ticks-kept))
	default:
		note = "This is your best time here."
	}
	body := s.offer(v, best{Ticks: ticks, File: o.File})
	if v.standing == nil {
		body = ui.New("div.trial-card", ui.Text("p.hint", v.doing), ui.Text("p.trial-trouble", v.trouble),
			ui.If(v.trouble != "", ui.New("div.buttons", parts.Button("", "again", "Fetch again", func() { s.read(0) }))))
	}
	return ui.New("div#trials-result.card.trial-card",
		ui.New("div.trial-daily", ui.New("div", ui.Text("h2", wording.Either(trial.Day.IsZero(), "Time trial", "Daily challenge")), ui.Text("p", note)),
			parts.Button("#trials-board", "cup", "See the board", s.Leave)),
		body,
	)
}
