package paddock

import (
	"cmp"
	"fmt"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim/career"
	"github.com/retick/retick/sim/lobby/verdict"
)

// winterCards sum up the season that has ended, and lay out the offers for the next.
func (s *screen) winterCards(c *career.Career) []ui.Node {
	next, offers := c.Offers(), ui.New("div.wide.career-offers")
	kept := false
	for _, offer := range next {
		offers.Children = append(offers.Children, s.offerCard(c, offer))
		kept = kept || offer.Team() == c.Team()
	}
	if c.Year == 0 {
		return []ui.Node{offers}
	}
	tables := c.Tables()
	report, _ := tables.Report(career.Player)
	review := ui.New("div.card.career-card", ui.Text("h2", "Your season"), goals(c), ui.Text("p", verdictOn(c, report, kept, next)))
	return []ui.Node{review, championsCard(c), ui.If(len(next) > 0, offers), ui.If(len(next) == 0, totalsCard(c))}
}

// verdictOn says how the offers follow from the season.
func verdictOn(c *career.Career, r career.Report, kept bool, offers []*career.Career) string {
	mate := c.Drivers[r.Mate.Driver].Name
	text := fmt.Sprintf("You %s the team's aim, %s finished %s %s. ", wording.Either(r.MetAim(), "met", "missed"),
		wording.Either(r.MetAim() == r.BeatMate(), "and", "but"), wording.Either(r.BeatMate(), "ahead of", "behind"), mate)
	switch {
	case len(offers) == 0:
		return text + fmt.Sprintf("After %d seasons, it is time to hang up the helmet.", c.Year)
	case offers[0].Team().Tier() > r.Team.Tier():
		return text + "The " + offers[0].Team().Tier().Series().Name + " has noticed."
	case !kept:
		return text + r.Team.Name() + " have let you go."
	case len(offers) > 1:
		return text + "Other teams are asking after you."
	default:
		return text + r.Team.Name() + " will keep you on."
	}
}

func championsCard(c *career.Career) ui.Node {
	card := ui.New("div.card.career-card", ui.Text("h2", "The champions"))
	for tier := career.TopTier; tier >= 0; tier-- {
		tables := c.Past[c.Year-1][tier]
		first := tables.Drivers[0]
		card.Children = append(card.Children, ui.New("div.career-champion"+wording.Either(first.Driver == career.Player, ".own", ""),
			parts.Icon("cup"), parts.Livery(first.Team.Livery()), ui.New("div", ui.Text("b", c.Drivers[first.Driver].Name).With("dir", "auto"),
				ui.Text("small", wording.JoinPresent(tier.Series().Name, wording.Counted(first.Wins, "win"), "teams' title: "+tables.Teams[0].Team.Name()))),
		))
	}
	return card
}

func (s *screen) offerCard(now, next *career.Career) ui.Node {
	team := next.Team()
	car, mate := next.Teams[team], next.Field(team.Tier())[1].Driver
	kind, class := "", ""
	switch own := now.Team(); {
	case own == career.NoTeam:
	case team == own:
		kind = "Stay"
	case team.Tier() > own.Tier():
		kind, class = "Promotion", ".up"
	case team.Tier() < own.Tier():
		kind = "A step down"
	default:
		kind = "A new team"
	}
	rank, skills := next.CarRank(team), next.Ratings(mate, team)
	speed := cmp.Or(map[int]string{1: "quickest", career.TeamsPerTier: "slowest"}[rank], verdict.Ordinal(rank)+" quickest")
	return ui.New("div.card.career-card.career-offer"+class,
		ui.Text("small", wording.JoinPresent(kind, team.Tier().Series().Name)), ui.Text("h2", team.Name()),
		ui.Text("p", fmt.Sprintf("The %s car of %d", speed, career.TeamsPerTier)),
		ratings([...]string{"Power", "Grip", "Reliability"}, car.Power, car.Grip, car.Reliability),
		ui.Text("p", fmt.Sprintf("Beside %s, %d", next.Drivers[mate].Name, next.Drivers[mate].Age)),
		ratings(skillNames, skills.Pace, skills.Consistency, skills.Racecraft),
		ui.Text("p", fmt.Sprintf("They ask for the top %d", next.Aim(team))),
		signButton(team, s.idle(func() { s.sign(team) })),
	).WithStyle("--livery", parts.Colour(team.Livery()))
}

var skillNames = [...]string{"Pace", "Consistency", "Racecraft"}

func signButton(team career.TeamID, press func()) ui.Node {
	button := ui.Button(".primary", "Sign", press).With("aria-label", "Sign for "+team.Name()).WithFlag("disabled", press == nil)
	button.Once = true
	return button
}
