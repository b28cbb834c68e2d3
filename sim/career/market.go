package career

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retick/retick/sim"
)

// What teams make of a season, in points of reputation.
const (
	perTier = 60
	// perPlace is for each place in the table, and perPlaceOverAim for each above the team's aim.
	perPlace, perPlaceOverAim = 4, 3
	// forEveryDuel is for beating a team-mate in every race.
	forEveryDuel = 20
	// newcomerReputation is what a driver must better for a seat in the lowest tier.
	newcomerReputation = 30
)

const (
	// maxDropped is how many drivers a tier's teams let go in a winter.
	maxDropped = 2
	// worthAMove is how many ranks better a car must be to tempt a bot within its tier. Any fewer, and each empty seat
	// would move the whole grid up by one.
	worthAMove = 5
	// maxOffers is how many teams the player hears from, besides their own.
	maxOffers = 3
)

// Move is a driver's change of team in a winter.
type Move struct {
	Driver   DriverID
	From, To TeamID
	// Dropped is set if their team let them go.
	Dropped bool
}

// Offers returns a career for each team that wants the player: next year as it begins if they sign there. The best
// seat is first. There is always one between seasons, until the player retires.
func (c *Career) Offers() []*Career {
	if c.Racing() || c.Year >= MaxSeasons {
		return nil
	}
	var offers []*Career
	for _, team := range c.winter(NoTeam).suitors {
		offers = append(offers, c.winter(team).Career)
	}
	return offers
}

// Sign returns the career in which the player has taken a team's offer.
func (c *Career) Sign(team TeamID) (*Career, error) {
	if !c.Racing() && c.Year < MaxSeasons {
		if m := c.winter(team); slices.Contains(m.suitors, team) {
			return m.Career, nil
		}
	}
	return nil, fmt.Errorf("team %d has made no offer for season %d", team, c.Year+1)
}

// market is one winter's business.
type market struct {
	// Career is next year's, which is being made from last.
	*Career
	last *Career
	// choice is the team whose offer the player takes, and suitors those that have made one.
	choice  TeamID
	suitors []TeamID
	// dropped lists those whom their teams have let go, and hopefuls all who may yet take another seat.
	dropped, hopefuls []DriverID
}

// winter runs the market. Up to the player's choice it goes the same way whatever that is, so an offer always stands.
func (c *Career) winter(choice TeamID) *market {
	m := &market{last: c, choice: choice, Career: &Career{
		Terms: c.Terms, Year: c.Year + 1, Drivers: slices.Clone(c.Drivers), Teams: c.Teams, Past: c.Past,
	}}
	if c.Year == 0 {
		m.Drivers[Player].Age++
		m.hopefuls = []DriverID{Player}
	}
	for tier := range TierCount {
		tables := &c.final[tier]
		for _, line := range tables.Teams {
			m.Teams[line.Team].redesign(c.draws(designStream, int(line.Team)), tier.Series().carSpread, line.Place)
		}
		m.judge(tables)
		m.clearSeats(tables)
	}
	for tier := TopTier; tier >= 0; tier-- {
		for _, team := range m.byCar(tier) {
			m.fill(team)
		}
	}
	if own := m.Team(); own != NoTeam && own == c.Team() {
		m.suitors = append(m.suitors, own)
	}
	m.noteMoves()
	return m
}

// judge gives each driver of a tier a reputation, of which last year's is a third.
func (m *market) judge(tables *Tables) {
	best := 0
	for _, line := range slices.Backward(tables.Drivers) {
		r, _ := tables.Report(line.Driver)
		season := perTier*int(tables.Tier) + perPlace*(sim.MaxRacers-r.Place) + perPlaceOverAim*(r.Aim-r.Place) + forEveryDuel*(r.Ahead-r.Behind)/len(r.Places)
		driver := &m.Drivers[line.Driver]
		driver.Age, driver.reputation = driver.Age+1, (driver.reputation+2*season)/3
		if line.Place == 1 {
			// A champion is first in line for the tier above.
			driver.reputation = max(driver.reputation, best+1)
		}
		best = max(best, driver.reputation)
	}
}

// clearSeats retires the old, and drops the least regarded of those who both missed their aim and lost to their team-mate.
func (m *market) clearSeats(tables *Tables) {
	var failed []DriverID
	for _, line := range tables.Drivers {
		if line.Driver != Player && m.Drivers[line.Driver].retires(m.draws(retirementStream, int(line.Driver)), tables.Tier) {
			m.unseat(line.Driver)
			continue
		}
		m.hopefuls = append(m.hopefuls, line.Driver)
		if r, _ := tables.Report(line.Driver); !r.MetAim() && !r.BeatMate() {
			failed = append(failed, line.Driver)
		}
	}
	slices.SortStableFunc(failed, m.byReputation)
	for _, driver := range failed[:min(len(failed), maxDropped)] {
		m.unseat(driver)
		m.dropped = append(m.dropped, driver)
	}
}

func (m *market) byReputation(a, b DriverID) int {
	return cmp.Compare(m.Drivers[a].reputation, m.Drivers[b].reputation)
}

func (m *market) unseat(driver DriverID) {
	if team := m.TeamOf(driver); team != NoTeam {
		seats := m.Teams[team].Seats[:]
		seats[slices.Index(seats, driver)] = vacant
	}
}

// fill gives each of a team's empty seats to the best driver who would take it. That empties a worse one, which comes later.
func (m *market) fill(team TeamID) {
	for seat, holder := range m.Teams[team].Seats {
		if holder != vacant {
			continue
		}
		driver := m.bestBotFor(team)
		if m.wantsPlayer(team, driver) {
			if m.suitors = append(m.suitors, team); team == m.choice {
				driver = Player
			}
		}
		if driver == vacant {
			driver = m.addDriver(m.draws(newcomerStream, 2*int(team)+seat))
		}
		m.unseat(driver)
		m.Teams[team].Seats[seat] = driver
		m.hopefuls = slices.DeleteFunc(m.hopefuls, func(id DriverID) bool { return id == driver })
	}
}

// suits reports whether a team and a driver would have each other. Nobody climbs two tiers at once, or leaves a seat
// for a worse one. A driver who was dropped goes down a tier, and from the lowest only the player gets another chance.
func (m *market) suits(team TeamID, driver DriverID) bool {
	from, to := m.last.TeamOf(driver), team.Tier()
	switch {
	case from == NoTeam:
		return to == 0
	case slices.Contains(m.dropped, driver):
		return to < from.Tier() || driver == Player && to == 0
	case to == from.Tier():
		gain := m.CarRank(from) - m.CarRank(team)
		return gain >= worthAMove || driver == Player && gain > 0
	default:
		return to == from.Tier()+1
	}
}

// bestBotFor returns vacant if the team would rather have a newcomer.
func (m *market) bestBotFor(team TeamID) DriverID {
	best := vacant
	for _, driver := range m.hopefuls {
		passable := team.Tier() > 0 || m.Drivers[driver].reputation > newcomerReputation
		if driver != Player && passable && (best == vacant || m.byReputation(driver, best) > 0) && m.suits(team, driver) {
			best = driver
		}
	}
	return best
}

// wantsPlayer reports whether a team makes an offer before it turns to a bot. A player without a seat beats any newcomer.
func (m *market) wantsPlayer(team TeamID, bot DriverID) bool {
	if len(m.suitors) >= maxOffers || slices.Contains(m.suitors, team) || !slices.Contains(m.hopefuls, Player) || !m.suits(team, Player) {
		return false
	}
	if bot == vacant {
		return m.Team() == NoTeam || m.Drivers[Player].reputation > newcomerReputation
	}
	return m.byReputation(Player, bot) >= 0
}

// noteMoves lists who has come, gone or changed teams, from the top tier down.
func (m *market) noteMoves() {
	for driver := range DriverID(len(m.Drivers)) {
		if from, to := m.last.TeamOf(driver), m.TeamOf(driver); from != to {
			m.Moves = append(m.Moves, Move{driver, from, to, slices.Contains(m.dropped, driver)})
		}
	}
	slices.SortStableFunc(m.Moves, func(a, b Move) int { return cmp.Compare(max(b.From, b.To), max(a.From, a.To)) })
}
