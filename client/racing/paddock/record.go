package paddock

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/career"
	"github.com/retick/retick/sim/lobby/verdict"
)

// seasonsOf lists the player's seasons, the one under way among them once it has had a race.
func seasonsOf(c *career.Career) (reports []career.Report) {
	var tables []career.Tables
	for _, year := range c.Past {
		tables = append(tables, year[:]...)
	}
	if c.Racing() {
		tables = append(tables, c.Tables())
	}
	for _, t := range tables {
		if report, raced := t.Report(career.Player); raced && len(report.Places) > 0 {
			reports = append(reports, report)
		}
	}
	return reports
}

func (s *screen) recordCards(c *career.Career) []ui.Node {
	seasons := seasonsOf(c)
	if len(seasons) == 0 {
		return []ui.Node{ladder(), s.saveCard()}
	}
	var rows []ui.Node
	for i, r := range slices.Backward(seasons) {
		champion := "under way"
		if i < len(c.Past) {
			champion = c.Drivers[c.Past[i][career.TopTier].Drivers[0].Driver].Name
		}
		open := ui.Button(".quiet", verdict.Ordinal(r.Place), func() { s.Show(Page, placeOf(i+1)) }).With("aria-label", fmt.Sprintf("Season %d", i+1))
		rows = append(rows, row(r.Place == 1 && i < len(c.Past), i+1, r.Team, r.Team.Name(), r.Team.Tier().Series().Name,
			ui.Text("td.extra.note", champion), count(".extra", r.Wins), count(".extra", r.Points), ui.New("td", open)))
	}
	skills := c.Ratings(career.Player, c.Team())
	return []ui.Node{
		totalsCard(c),
		ui.New("div.card.career-card", ui.Text("h2", "The climb"), climb(seasons)),
		ui.New("div.card.career-card", ui.Text("h2", "Your form"), ratings(skillNames, skills.Pace, skills.Consistency, skills.Racecraft),
			ui.Text("p.hint", "This is how you drive in simulated sessions. A driver improves until 25, and loses pace after 32.")),
		s.saveCard(),
		ui.New("div.wide", table("Seasons", []ui.Node{column(".extra", "World champion"), column(".extra", "Wins"), column(".extra", "Points"), column("", "Place")}, rows)),
	}
}

func totalsCard(c *career.Career) ui.Node {
	var titles, worldTitles, wins, podiums, poles, starts int
	for i, r := range seasonsOf(c) {
		if r.Place == 1 && i < len(c.Past) {
			if titles++; r.Team.Tier() == career.TopTier {
				worldTitles++
			}
		}
		wins, poles, starts = wins+r.Wins, poles+r.Poles, starts+len(r.Places)
		for _, place := range r.Places {
			if place >= 1 && place <= 3 {
				podiums++
			}
		}
	}
	total := func(n int, thing string) ui.Node {
		return figure(strconv.Itoa(n), thing+wording.Either(n == 1, "", "s"))
	}
	return ui.New("div.card.wide", ui.New("div.career-figures",
		total(worldTitles, "world title"), total(titles-worldTitles, "junior title"), total(wins, "win"), total(podiums, "podium"), total(poles, "pole"), total(starts, "start")))
}

// climb draws each season as a column, whose height is the player's place among the drivers of all three tiers.
func climb(seasons []career.Report) ui.Node {
	chart := ui.New("div.career-climb").With("role", "img").With("aria-label", "Your place in each season")
	for _, r := range seasons {
		height := 100 * ((int(r.Team.Tier())+1)*sim.MaxRacers + 1 - r.Place) / (int(career.TierCount) * sim.MaxRacers)
		chart.Children = append(chart.Children, ui.New("i", ui.Text("span", strconv.Itoa(r.Place))).
			WithStyle("--share", fmt.Sprintf("%d%%", height)).WithStyle("--livery", parts.Colour(r.Team.Livery())))
	}
	return chart
}
