package flow_test

import (
	"flag"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/route"
	"github.com/retick/retick/client/racing/preview"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/laptime"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/lobby/verdict"
	"github.com/retick/retick/sim/weekend"
)

var races = flag.Uint64("races", 6, "how many random races must agree on every page")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// drive works the controls in every frame until the results are on show. It is told what a bot would do.
func (b *tab) drive(hands func(tick core.Tick, bot input.Input) input.Input) *flow.Outcome {
	b.t.Helper()
	b.reaches(flow.RacePage)
	b.menu = ""
	defer b.world.EachFrame(func() {
		if v := b.Visit; v.Running() && v.Match != nil && len(v.Client.Seats()) > 0 {
			b.rig.Touch = hands(v.Match.Tick(), sim.CourseOf(v.Match).BotInput(sim.Game.State(v.Match), v.Client.Seats()[0]))
		}
	})()
	b.reaches(flow.ResultsPage)
	return b.Visit.Outcome
}

func well(_ core.Tick, bot input.Input) input.Input  { return bot }
func intoTheWall(core.Tick, input.Input) input.Input { return input.Input{Throttle: input.Full} }

func afterASlowStart(tick core.Tick, bot input.Input) input.Input {
	if tick < 9*sim.TickRate {
		return input.Input{}
	}
	return bot
}

// line is a row of the Results page's table, as it reads.
type line struct {
	place, name, notes, time, bestLap string
	own                               bool
}

func linesOf(o *flow.Outcome) (lines []line) {
	for node := range o.Table().Children[1].All() {
		if node.Tag == "tr" {
			driver := node.Children[1].Children[0].Children
			lines = append(lines, line{
				node.Children[0].Text, driver[1].Text, driver[2].Text, node.Children[2].Text, node.Children[3].Text, strings.Contains(node.Class, "own"),
			})
		}
	}
	return lines
}

func ownLine(o *flow.Outcome) line { return linesOf(o)[o.Own.Place-1] }

func plain(text string) string { return strings.NewReplacer("\u2068", "", "\u2069", "").Replace(text) }

// myRaces opens that page in another tab, and returns the first line of each of its entries.
func (b *tab) myRaces() (recent, best []string) {
	other := b.beside("/?history")
	defer other.stop()
	headlines := func(list ui.Node) (texts []string) {
		for _, entry := range list.Children {
			texts = append(texts, entry.Children[0].Children[0].Text)
		}
		return texts
	}
	for node := range other.Screen().Node().All() {
		switch node.ID {
		case "recent":
			recent = headlines(node)
		case "best-laps":
			best = headlines(node)
		}
	}
	return recent, best
}

func previewOf(file []byte) string {
	made := must(preview.Of(must(replay.Parse(file))))
	return made.Title + " | " + made.Description
}

func TestNobodyWinsWithoutFinishing(t *testing.T) {
	standStill := func(core.Tick, input.Input) input.Input { return input.Input{Brake: input.Full} }
	for link, hands := range map[string]func(core.Tick, input.Input) input.Input{
		"/?seed=1&track=esses&bots=none": intoTheWall, "/?seed=1&track=oval&laps=1&bots=none": standStill,
	} {
		inWorld(t, func(t *testing.T, visit func(string) *tab) {
			b := visit(link)
			o := b.drive(hands)
			recent, best := b.myRaces()
			mine, unfurled := ownLine(o), previewOf(o.File)
			if o.Heading != "You did not finish: "+mine.time || mine.place != "–" || recent[0] != mine.time || best != nil ||
				strings.Contains(unfurled, "wins") || !strings.Contains(unfurled, "Player 1 "+mine.time) {
				t.Errorf("%q over %+v, My races has %q and %q, and the preview %q", o.Heading, mine, recent, best, unfurled)
			}
			t.Log(o.Heading)
		})
	}
}

func TestLosingToYourGhostIsALoss(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/?seed=1&track=oval&laps=1&bots=none")
		first := b.drive(well)
		b.RaceGhost(first.Recording, 0)
		o := b.drive(afterASlowStart)
		gap := laptime.Short(o.Own.Ticks - first.Own.Ticks)
		if recent, _ := b.myRaces(); o.Heading != "The ghost wins by "+gap || !strings.HasSuffix(recent[0], gap+" behind the ghost") {
			t.Errorf("%s behind, the heading is %q and My races has %q", gap, o.Heading, recent)
		}
	})
}

func TestTheBotsRaceForAHiddenTabIsNotYours(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		host, guest := pair(visit)
		guest.browser.IsHidden = true
		host.Rematch()
		host.drive(well)
		guest.browser.IsHidden = false
		guest.reaches(flow.ResultsPage)
		o := guest.Visit.Outcome
		recent, best := guest.myRaces()
		if strings.Contains(o.About, "best lap") || best != nil || !strings.HasPrefix(o.Heading, "A bot came") ||
			!strings.Contains(ownLine(o).notes, "a bot drove") || !strings.HasSuffix(recent[0], "by a bot") {
			t.Errorf("%q, %q over %+v, and My races has %q and %q", o.Heading, o.About, ownLine(o), recent, best)
		}
	})
}

func TestATakeOverAtTheLineIsMarkedWhereverItIsShown(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/")
		b.Rename("Ada")
		b.Pick(picks.Race{Track: "oval", Laps: 1, Bots: "none"}, nil)
		b.RaceSolo()
		ada := b.drive(well)
		line := core.Tick(5*sim.TickRate + ada.Own.Ticks - 5)
		bob := visit("/")
		bob.Rename("Bob")
		bob.Watch(ada.Recording, route.Replay{Tick: line})
		bob.until("the line", func() bool { return bob.Client.Theatre().Match.Tick() == line })
		bob.TakeOver(0)
		bob.TakeMenu()
		o := bob.drive(well)
		recent, best := bob.myRaces()
		bob.Watch(o.Recording, route.Replay{})
		bob.until("the check", bob.Client.Theatre().Checked)
		for where, text := range map[string]string{"table": ownLine(o).notes, "theatre": bob.TheatreVerdict(), "preview": previewOf(o.File)} {
			if !strings.Contains(plain(text), "took over from Ada on lap 1") {
				t.Errorf("the %s says %q", where, text)
			}
		}
		if o.Heading != "You took over and came 1st" || ownLine(o).name != "Bob" || recent[0] != "1st of 1, taken over" || best != nil {
			t.Errorf("%q over %+v, and My races has %q and %q", o.Heading, ownLine(o), recent, best)
		}
	})
}

func TestPracticeWithNoLapIsNoPlace(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		o := visit("/?track=oval&class=circuit&format=practice&minutes=1").retire()
		for _, l := range linesOf(o) {
			if o.Heading != "You set no time" || (l.bestLap == "–") != l.own || (l.place == "–") != l.own {
				t.Errorf("%q over %+v", o.Heading, l)
			}
		}
	})
}

func TestAFlyingLapLeavesTheStandingOne(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/?seed=1&track=oval&laps=1&bots=none")
		standing := ownLine(b.drive(afterASlowStart)).bestLap
		flying := ownLine(b.beside("/?seed=1&track=oval&laps=1&bots=none&flying").drive(well)).bestLap
		if _, best := b.myRaces(); fmt.Sprint(best) != fmt.Sprint([]string{flying, standing}) || flying >= standing {
			t.Errorf("after %s and a flying %s, the best laps are %q", standing, flying, best)
		}
	})
}

func TestRetiringFromAChampionshipScoresTheRaceThatTheBotsRan(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/?championship")
		b.BeginSeason(picks.Race{Laps: 1, Minutes: 1, Bots: "ace", Format: picks.ShortWeekend}, sim.Formula, weekend.DefaultCalendar()[:1])
		b.SkipSeasonToRace()
		b.until("qualifying", func() bool { return !b.Season.Busy() })
		b.DriveSeason()
		b.world.Run(time.Second)
		b.Visit.Finish()
		b.until("the save", func() bool { return len(b.Season.Current.Replays) == 2 })
		o := b.Visit.Outcome
		agreesWithItsReplay(t, o)
		points := map[string]int{}
		for _, standing := range b.Season.Current.Standings() {
			points[b.Season.Current.RacerName(standing.Racer)] = standing.Points
		}
		for i, l := range linesOf(o) {
			if scored := points[l.name]; (scored > 0) != (i < 10) || (scored > 0) != strings.Contains(l.notes, " "+strconv.Itoa(scored)+" point") {
				t.Errorf("%+v has %d points in the championship", l, scored)
			}
		}
	})
}

// agreesWithItsReplay holds each line of the table to a rerun of the file, and returns the player's result there.
func agreesWithItsReplay(t *testing.T, o *flow.Outcome) (mine sim.Result) {
	t.Helper()
	match := must(replay.Verify(sim.Game.Rules, o.File, replay.Limits{})).Match
	results, lines := must(sim.RunOut(match)).Results(), linesOf(o)
	for i, r := range results {
		want := line{"–", sim.RacerName(sim.Names(match), r.Racer), lines[i].notes, r.Why.String(), "–", r.Racer == 0}
		if r.Finished {
			want.place, want.time = strconv.Itoa(i+1), "+"+laptime.Short(r.Ticks-results[0].Ticks)
		}
		if r.Finished && i == 0 {
			want.time = laptime.Format(r.Ticks)
		}
		if r.BestLapTicks > 0 {
			want.bestLap = laptime.Format(r.BestLapTicks)
		}
		penalty := fmt.Sprintf("%d s penalty", r.PenaltyTicks/sim.TickRate)
		if lines[i] != want || want.time == "" || strings.Contains(want.notes, penalty) != (r.PenaltyTicks > 0 && r.Finished) {
			t.Errorf("the table has %+v, and the replay %+v with a %s", lines[i], want, penalty)
		}
		var stints []string
		for _, compound := range r.Stints {
			stints = append(stints, compound.String())
		}
		label, _ := o.Table().Children[1].Children[i].Children[1].Children[0].Children[3].Attribute("aria-label")
		if strings.TrimPrefix(label, "Tyres: ") != strings.Join(stints, ", then ") {
			t.Errorf("%s drove on %q, and the table says %q", want.name, stints, label)
		}
		if r.Racer == 0 {
			mine = r
		}
	}
	return mine
}

func TestEveryPageAgreesWithTheReplay(t *testing.T) {
	for seed := range *races {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			inWorld(t, func(t *testing.T, visit func(string) *tab) { checkRandomRace(t, visit, seed) })
		})
	}
}

// checkRandomRace has the player drive well, or badly, or give up.
func checkRandomRace(t *testing.T, visit func(string) *tab, seed uint64) {
	draws := core.NewRand(seed, 0)
	link := fmt.Sprintf("/?track=oval&seed=%d&class=%s&laps=%d&bots=%s", seed,
		[]string{picks.Karts, picks.CircuitCars}[seed%2], draws.Between(1, 2), []string{"none", "basic", "ace"}[draws.Below(3)])
	for _, pick := range picks.Table {
		if pick.IsSwitch() {
			link += fmt.Sprintf("&%s=%v", pick.Name, draws.Chance(1, 2))
		}
	}
	b, from := visit(link), core.Tick(draws.Between(10, 20*sim.TickRate))
	o := b.drive(func(tick core.Tick, bot input.Input) input.Input {
		switch fate := seed / 2 % 3; {
		case fate == 1 && tick > from && tick < from+4*sim.TickRate:
			return intoTheWall(tick, bot)
		case fate == 2 && tick == from, tick == 200*sim.TickRate:
			b.Visit.Finish()
		}
		return bot
	})
	mine, lines := agreesWithItsReplay(t, o), linesOf(o)
	heading, summary, shown := "You did not finish: "+mine.Why.String(), mine.Why.String(), "Player 1 "+mine.Why.String()
	if place := verdict.Ordinal(mine.Place); mine.Finished {
		heading, summary = "You came "+place, fmt.Sprintf("%s of %d", place, len(lines))
		shown = fmt.Sprintf("%d. Player 1 %s", mine.Place, laptime.Format(mine.Ticks))
	}
	if mine.Finished && mine.Place == 1 {
		heading = "You win!"
	}
	recent, best := b.myRaces()
	unfurled := previewOf(o.File)
	if o.Heading != heading || recent[0] != summary || !strings.Contains(unfurled, shown) ||
		strings.HasPrefix(unfurled, lines[0].name+" wins") != (lines[0].place == "1") {
		t.Errorf("%s: %+v gave the heading %q, %q in My races, and the preview %q", link, mine, o.Heading, recent, unfurled)
	}
	if (best != nil) != (mine.BestLapTicks > 0) || best != nil && best[0] != ownLine(o).bestLap || strings.Contains(o.About, "best lap") != (best != nil) {
		t.Errorf("%s: %+v gave the best laps %q, and %q", link, mine, best, o.About)
	}
}

func TestAChampionshipsCalendarGivesNoPlaceOrWinThatWasNotEarned(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/?championship")
		b.BeginSeason(picks.Race{Laps: 1, Minutes: 1, Bots: "ace", Format: picks.FullWeekend}, sim.Formula, weekend.DefaultCalendar()[:1])
		season := b.Season.Current
		run := make([][]sim.Result, len(season.Stages()))
		run[0], run[len(run)-1] = []sim.Result{{Place: 1}}, []sim.Result{{Racer: 1, Place: 1, Retired: true}, {Place: 2, Retired: true}}
		if practice, race := flow.RoundOutcome(season, run[:1]), flow.RoundOutcome(season, run); practice != "you set no time in practice" || race != "nobody finished" {
			t.Errorf("the calendar says %q, and then %q", practice, race)
		}
	})
}
