package paddock

import (
	"fmt"
	"strconv"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/career"
	"github.com/retick/retick/sim/weekend"
)

// table returns a card of rows. The columns are the headings of those after the place and the name.
func table(heading string, columns, rows []ui.Node) ui.Node {
	head := ui.New("tr", append([]ui.Node{ui.New("th", ui.Text("h2", heading)).With("colspan", wording.Either(columns == nil, "3", "2"))}, columns...)...)
	return ui.New("div.card.standings.career-table", ui.New("table", ui.New("thead", head), ui.New("tbody", rows...)))
}

func column(class, heading string) ui.Node { return ui.Text("th"+class, heading).With("scope", "col") }

func row(own bool, place int, team career.TeamID, name, note string, cells ...ui.Node) ui.Node {
	who := ui.New("th", parts.Livery(team.Livery()), ui.Text("bdi", name), ui.Text("small", note)).With("scope", "row")
	return ui.New("tr"+wording.Either(own, ".own", ""), append([]ui.Node{ui.Text("td.place", strconv.Itoa(place)), who}, cells...)...)
}

func count(class string, n int) ui.Node { return ui.Text("td"+class, strconv.Itoa(n)) }

// placeChip colours a race's result by what it was worth.
func placeChip(tag, text string, result sim.Result) ui.Node {
	kind := wording.Either(weekend.Points(result) > 0, "points", "none")
	if result.Retired {
		kind = "out"
	} else if result.Place <= 3 {
		kind = "p" + strconv.Itoa(result.Place)
	}
	return ui.Text(tag+".career-chip", text).With("data-kind", kind)
}

func tablesCards(c *career.Career) []ui.Node {
	tables := c.Tables()
	var rows []ui.Node
	for _, line := range tables.Teams {
		car := c.Teams[line.Team]
		rows = append(rows, row(line.Team == c.Team(), line.Place, line.Team, line.Team.Name(), "",
			ui.New("td.extra", bar(car.Power)), ui.New("td.extra", bar(car.Grip)), ui.New("td.extra", bar(car.Reliability)), count("", line.Wins), count(".points", line.Points)))
	}
	columns := []ui.Node{column(".extra", "Power"), column(".extra", "Grip"), column(".extra", "Reliability"), column("", "Wins"), column("", "Points")}
	return []ui.Node{ui.New("div.wide.career-column", driversTable(c, true), table("Teams", columns, rows))}
}

// driversTable marks the place that the team asks for. In full it has the result of every race.
func driversTable(c *career.Career, full bool) ui.Node {
	tables := c.Tables()
	var columns, rows []ui.Node
	for round := 0; full && round < len(tables.Drivers[0].Places); round++ {
		columns = append(columns, column(".race", strconv.Itoa(round+1)).With("title", parts.BuiltinTrack(tables.Tier.Series().Calendar[round]).Name))
	}
	for _, line := range tables.Drivers {
		var cells []ui.Node
		for _, place := range line.Places[:len(columns)] {
			cells = append(cells, ui.New("td.race", placeChip("span", wording.Either(place > 0, strconv.Itoa(place), "×"), sim.Result{Place: place, Retired: place == 0})))
		}
		driver := c.Drivers[line.Driver]
		note := line.Team.Name() + wording.Either(full, fmt.Sprintf(" · age %d", driver.Age), "")
		r := row(line.Driver == career.Player, line.Place, line.Team, driver.Name, note, append(cells, count("", line.Wins), count(".points", line.Points))...)
		rows = append(rows, r.WithFlag("data-aim", line.Place == c.Aim(c.Team())))
	}
	card := table("Drivers", append(columns, column("", "Wins"), column("", "Points")), rows)
	card.Children = append(card.Children, ui.Text("p.hint", "Your team asks for a place above the red line."))
	return card
}

// bar draws a rating.
func bar(rating uint8) ui.Node {
	return ui.New("i.career-bar").WithStyle("--share", fmt.Sprintf("%d%%", rating)).With("role", "img").With("aria-label", fmt.Sprintf("%d of %d", rating, sim.MaxRating))
}

// ratings lists three ratings under their names.
func ratings(names [3]string, values ...uint8) ui.Node {
	list := ui.New("dl.career-ratings")
	for i, value := range values {
		list.Children = append(list.Children, ui.Text("dt", names[i]), ui.New("dd", bar(value), ui.Text("span", strconv.Itoa(int(value)))))
	}
	return list
}
