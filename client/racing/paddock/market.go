package paddock

import (
	"fmt"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim/career"
)

func marketCards(c *career.Career) []ui.Node {
	tiers := ui.New("div.wide.career-offers")
	for tier := career.TopTier; tier >= 0; tier-- {
		tiers.Children = append(tiers.Children, movesCard(c, tier))
	}
	return []ui.Node{tiers}
}

// movesCard lists the moves of the winter before this year whose higher end is in a tier.
func movesCard(c *career.Career, tier career.Tier) ui.Node {
	moves := ui.New("ul.career-moves")
	for _, move := range c.Moves {
		if max(move.From, move.To).Tier() != tier {
			continue
		}
		driver, team, class := c.Drivers[move.Driver], move.To, wording.Either(move.Driver == career.Player, ".own", "")
		if team == career.NoTeam {
			team, class = move.From, ".gone"
		}
		moves.Children = append(moves.Children, ui.New("li"+class, parts.Livery(team.Livery()),
			ui.New("div", ui.Text("b", fmt.Sprintf("%s, %d", wording.Isolated(driver.Name), driver.Age)), ui.Text("small", newsOf(move)))))
	}
	return ui.New("div.card.career-card", ui.Text("small", fmt.Sprintf("Before season %d", c.Year)), ui.Text("h2", tier.Series().Name), moves)
}

func newsOf(move career.Move) string {
	switch {
	case move.From == career.NoTeam:
		return "Debuts with " + move.To.Name()
	case move.To == career.NoTeam:
		return wording.Either(move.Dropped, "Dropped by ", "Retires from ") + move.From.Name()
	case move.Dropped:
		return "Dropped by " + move.From.Name() + ", joins " + move.To.Name()
	default:
		return wording.Either(move.To.Tier() > move.From.Tier(), "Steps up", "Moves") + " from " + move.From.Name() + " to " + move.To.Name()
	}
}
