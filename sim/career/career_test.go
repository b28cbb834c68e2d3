package career

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/weekend"
)

var drivenCareers = flag.Int("driven-careers", 0, "how many pairs of 15-season careers to run on the physics, at about two minutes a pair")

const strong, weak = 98, 35

func termsOf(seed uint64, talent uint8) Terms {
	return Terms{Revision: sim.Revision, Seed: seed, Name: "Ada", Talent: talent, Weekend: weekend.Weekend{
		Race:       sim.Setup{Laps: 3, Bots: sim.Pro, Rain: true, Assist: true, Reset: true, RaceControl: true, Compounds: true},
		NoPractice: true, OnePart: true,
	}}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// drawn and driven give the results of the session that is due.
func drawn(c *Career) []sim.Result {
	return c.onForm(c.Team().Tier(), len(c.Results)/len(c.Weekend.Sessions()))
}

func driven(c *Career) []sim.Result {
	next, _ := c.Match(len(c.Results))
	match := must(sim.Game.Start(must(next.Spec(1))))
	for frame := match.NewFrame(); !match.Over(); {
		must(0, match.Step(&frame))
	}
	return must(sim.RunOut(match)).Results()
}

// live runs a career in which the player always takes the best offer, and checks every winter and table on the way.
func live(t *testing.T, terms Terms, seasons int, run func(*Career) []sim.Result) *Career {
	t.Helper()
	c := must(New(terms))
	for range seasons {
		offers := c.Offers()
		if len(offers) == 0 {
			t.Fatalf("seed %d: no offer after year %d", terms.Seed, c.Year)
		}
		for _, offer := range offers {
			checkSeats(t, offer)
		}
		checkOffers(t, c, offers)
		for c = must(c.Sign(offers[0].Team())); c.Racing(); {
			c = c.With(run(c))
		}
		for _, tables := range c.final {
			checkSums(t, tables)
		}
	}
	return c
}

func checkSeats(t *testing.T, c *Career) {
	t.Helper()
	names := map[string]bool{}
	for _, team := range c.Teams {
		for _, driver := range team.Seats {
			if driver == vacant || names[c.Drivers[driver].Name] {
				t.Fatalf("seed %d, year %d: driver %d in %v", c.Seed, c.Year, driver, c.Teams)
			}
			names[c.Drivers[driver].Name] = true
		}
	}
	if match, due := c.Match(0); !due || match.Setup.Validate() != nil || match.Setup.Drivers[Player].Name != c.Name {
		t.Fatalf("seed %d, year %d begins with %+v", c.Seed, c.Year, match)
	}
}

func checkOffers(t *testing.T, c *Career, offers []*Career) {
	t.Helper()
	if c.Year == 0 {
		return
	}
	tables := c.Tables()
	report, _ := tables.Report(Player)
	renewed := slices.ContainsFunc(offers, func(next *Career) bool { return next.Team() == c.Team() })
	if (report.MetAim() || report.BeatMate()) && !renewed {
		t.Errorf("seed %d: %+v lost the seat", c.Seed, report)
	}
	if best := offers[0].Team().Tier(); best > tables.Tier+1 || report.Place == 1 && best != min(tables.Tier+1, TopTier) {
		t.Errorf("seed %d: place %d in tier %d led to tier %d", c.Seed, report.Place, tables.Tier, best)
	}
}

func checkSums(t *testing.T, tables Tables) {
	t.Helper()
	byTeam, wins := map[TeamID]int{}, 0
	for _, line := range tables.Drivers {
		points := 0
		for _, place := range line.Places {
			points += weekend.Points(sim.Result{Place: place})
		}
		if byTeam[line.Team] += points; points != line.Points {
			t.Errorf("%v is not %d points", line.Places, line.Points)
		}
		wins += line.Wins
	}
	rounds, total := len(tables.Tier.Series().Calendar), 0
	for i, line := range tables.Teams {
		if total += line.Points; line.Points != byTeam[line.Team] || i > 0 && line.Points > tables.Teams[i-1].Points {
			t.Errorf("%s has %d points in place %d, and its drivers %d", line.Team.Name(), line.Points, line.Place, byTeam[line.Team])
		}
	}
	if len(tables.Drivers) != sim.MaxRacers || len(tables.Teams) != TeamsPerTier || wins != rounds || total != 101*rounds {
		t.Errorf("%d rounds gave %d drivers and %d teams %d wins and %d points", rounds, len(tables.Drivers), len(tables.Teams), wins, total)
	}
}

// summary is how a career went, and how open its top tier was.
type summary struct {
	path                        string
	topSeasons, titles          int
	champions, teams, winners   int
	mostTitlesOfATeam, turnover int
	// stayed counts the times that a driver kept their seat there for another year.
	stayed int
}

func sumUp(c *Career) (s summary) {
	champions, teams := map[DriverID]bool{}, map[TeamID]int{}
	for i, year := range c.Past {
		top := year[TopTier]
		champions[top.Drivers[0].Driver] = true
		teams[top.Teams[0].Team]++
		s.mostTitlesOfATeam = max(s.mostTitlesOfATeam, teams[top.Teams[0].Team])
		for _, line := range top.Drivers {
			s.winners += min(line.Wins, 1)
			if before, _ := c.Past[max(i-1, 0)][TopTier].Report(line.Driver); i > 0 && before.Team == line.Team {
				s.stayed++
			}
		}
		for _, tables := range year {
			if report, raced := tables.Report(Player); raced {
				s.path += fmt.Sprintf(" %c%d", "CTW"[tables.Tier], report.Place)
			}
		}
		if report, raced := top.Report(Player); raced {
			s.topSeasons++
			s.titles += min(report.Place, 2) % 2
		}
	}
	for _, line := range c.final[TopTier].Drivers {
		if _, stayed := c.Past[0][TopTier].Report(line.Driver); !stayed {
			s.turnover++
		}
	}
	s.champions, s.teams = len(champions), len(teams)
	return s
}

func checkFifteenSeasons(t *testing.T, seeds int, run func(*Career) []sim.Result) {
	titles := 0
	for seed := range uint64(seeds) {
		for _, talent := range []uint8{strong, weak} {
			s := sumUp(live(t, termsOf(seed, talent), 15, run))
			t.Logf("seed %d, talent %d: %+v", seed, talent, s)
			if titles += s.titles; s.topSeasons > 0 != (talent == strong) {
				t.Errorf("seed %d: talent %d had %d seasons at the top", seed, talent, s.topSeasons)
			}
			if s.champions < 3 || s.teams < 3 || s.mostTitlesOfATeam > 10 || s.winners < 3*15 || s.turnover < sim.MaxRacers/2 {
				t.Errorf("seed %d: the top tier is stale: %+v", seed, s)
			}
			if s.stayed < 14*sim.MaxRacers/2 {
				t.Errorf("seed %d: most of the top tier's seats change hands each year: %+v", seed, s)
			}
		}
	}
	if titles < seeds {
		t.Errorf("%d strong drivers won %d world titles", seeds, titles)
	}
}

func TestFifteenSeasonsOnForm(t *testing.T) { checkFifteenSeasons(t, 12, drawn) }

func TestFifteenSeasonsOnThePhysics(t *testing.T) {
	if *drivenCareers == 0 {
		t.Skip("needs -driven-careers")
	}
	checkFifteenSeasons(t, *drivenCareers, driven)
}

func TestEvenTheWorstDriverHasASeatUntilTheyRetire(t *testing.T) {
	for seed := range uint64(4) {
		c := live(t, termsOf(seed, 1), MaxSeasons, drawn)
		if _, err := c.Sign(c.Team()); err == nil || len(c.Offers()) > 0 || c.Drivers[Player].Age != 41 {
			t.Errorf("the career goes on at %d", c.Drivers[Player].Age)
		}
	}
}

func TestOnlyAnOfferCanBeSigned(t *testing.T) {
	c := must(New(termsOf(1, strong)))
	offered := map[TeamID]bool{}
	for _, offer := range c.Offers() {
		offered[offer.Team()] = true
	}
	for team := NoTeam - 1; int(team) <= teamCount; team++ {
		next, err := c.Sign(team)
		if (err == nil) != offered[team] || err == nil && next.Team() != team {
			t.Errorf("team %d: %v", team, err)
		}
	}
	signed := c.Offers()[0]
	if _, err := signed.Sign(signed.Team()); err == nil {
		t.Error("a contract was signed in mid-season")
	}
}

func TestEachTierHasAFasterCarAndTheTopHasEveryCircuit(t *testing.T) {
	top := TopTier.Series().Calendar
	if !slices.Equal(slices.Sorted(slices.Values(top)), slices.Sorted(slices.Values(weekend.FullCalendar()))) {
		t.Errorf("the top calendar is %v", top)
	}
	lap := func(tier Tier, track string) int {
		setup := sim.Setup{Class: sim.CircuitClass, Track: track, Vehicle: tier.Series().Vehicle}
		return int(sim.CourseOf(must(sim.Game.Start(must(sim.Game.Spec(1, 1, setup))))).SolvedLap(0).Floor())
	}
	for tier := range TopTier {
		for _, track := range tier.Series().Calendar {
			if lap(tier+1, track) >= lap(tier, track) {
				t.Errorf("tier %d is no faster on %s", tier+1, track)
			}
		}
	}
}

func Example() {
	career, _ := New(termsOf(1, strong))
	career, _ = career.Sign(career.Offers()[0].Team())
	match, _ := career.Match(0)
	fmt.Println(career.Team().Tier().Series().Name, match.Setup.Session, match.Setup.Track)
	// Output: Three-wheeler Cup q1 esses
}
