// Package verdict puts a match's standings into words. Pages, phones, the history, link previews and the command line
// all show what it says, so they cannot disagree. It has no rules in it.
package verdict

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/sim/laptime"
	"github.com/retick/retick/sim/lobby/picks"
)

// Session is what a match's place in a weekend adds to its standings. The zero value suits a race or a practice.
type Session struct {
	// Timed is needed only for standings that were stored without picks.Standing.Timed.
	Timed bool
	// Through is how many go on from a part of qualifying. SetsGrid marks the last part.
	Through  int
	SetsGrid bool
}

// Viewer is who the verdict is for. The zero value is an onlooker.
type Viewer struct {
	// Racers are those driven at this screen. If there is just one, the heading speaks to its driver.
	Racers []int
	// GhostTicks is the race time of the ghost that was raced, or zero.
	GhostTicks int
	// Quote, if set, wraps each name in a sentence, as a page must for one that is written from right to left.
	Quote func(name string) string
}

// Verdict is how a match came out.
type Verdict struct {
	// Heading is one short sentence, such as "You came 3rd" or "Nobody finished".
	Heading string
	// Rows go from first to last, and Winner is the first if it finished or set a time. Otherwise it is nil.
	Rows   []Row
	Winner *Row
	// Own is the row of the viewer's one racer, or nil.
	Own *Row
}

// Row is one line of the table.
type Row struct {
	picks.Standing
	// Ranked is set for a racer that finished the race, or set a time in a timed session. Only then is Place earned.
	Ranked bool
	// Position is Place as the table shows it. It is a dash without a time, except in qualifying, which sets the grid.
	Position string
	// Time is the race time, or a timed session's best lap, or else why there is none. It is never empty.
	Time string
	// Gap is the time behind the winner, such as "+2.35". It is empty for the winner and for a racer with no time.
	Gap string
	// BestLap is empty without a lap. Fastest marks the best of all.
	BestLap string
	Fastest bool
	// Note says who drove, unless it was the named player all the way: "bot", "a bot drove 40%", "took over from Ada on lap 2".
	Note string
	// Penalty is what Time includes of it, such as "5 s penalty", or empty.
	Penalty string
	// Out marks a car that this part of qualifying knocked out.
	Out bool

	field int
	// ghostTicks is the viewer's, in their own row.
	ghostTicks int
}

// Of returns the verdict on some standings.
func Of(standings picks.Standings, session Session, viewer Viewer) Verdict {
	if viewer.Quote == nil {
		viewer.Quote = func(name string) string { return name }
	}
	v, fastest := Verdict{Rows: make([]Row, len(standings))}, 0
	for _, s := range standings {
		if s.BestLapTicks > 0 && (fastest == 0 || s.BestLapTicks < fastest) {
			fastest = s.BestLapTicks
		}
	}
	for i, s := range standings {
		s.Timed = s.Timed || session.Timed
		row := &v.Rows[i]
		*row = Row{Standing: s, Note: note(s, viewer), Time: whyNoTime(s), field: len(standings)}
		row.Out = session.Through > 0 && !session.SetsGrid && !s.SatOut && s.Place > session.Through
		if s.PenaltyTicks > 0 && s.Finished {
			row.Penalty = fmt.Sprintf("%d s penalty", s.PenaltyTicks/laptime.Second)
		}
		if s.BestLapTicks > 0 {
			row.BestLap, row.Fastest = laptime.Format(s.BestLapTicks), s.BestLapTicks == fastest
		}
		if row.Ranked = row.rankedTicks() > 0; row.Ranked {
			row.Time = laptime.Format(row.rankedTicks())
			if i == 0 {
				v.Winner = row
			} else if v.Winner != nil {
				row.Gap = "+" + laptime.Short(row.rankedTicks()-v.Winner.rankedTicks())
			}
		}
		if row.Position = "–"; row.Ranked || session.Through > 0 {
			row.Position = strconv.Itoa(s.Place)
		}
		if slices.Equal(viewer.Racers, []int{s.Racer}) {
			v.Own, row.ghostTicks = row, viewer.GhostTicks
		}
	}
	v.Heading = v.heading(session, viewer)
	return v
}

// rankedTicks returns the time by which the row is ranked, or zero.
func (r *Row) rankedTicks() int {
	if r.Timed {
		return r.BestLapTicks
	}
	return r.Ticks
}

// mostlyBot is the share of a race from which its result is not the player's.
const mostlyBot = 50

// Summary is the row as a list of one player's races has it: "3rd of 8", "1st of 8, by a bot" or "crashed".
func (r *Row) Summary() string {
	place := fmt.Sprintf("%s of %d", Ordinal(r.Place), r.field)
	switch {
	case !r.Ranked:
		return r.Time
	case r.TakenOnLap > 0:
		return place + ", taken over"
	case r.StandInPercent >= mostlyBot:
		return place + ", by a bot"
	case r.ghostTicks > 0 && r.Ticks > r.ghostTicks:
		return place + ", " + laptime.Short(r.Ticks-r.ghostTicks) + " behind the ghost"
	default:
		return place
	}
}

// OwnBestLap returns the ticks of the best lap that the named player drove all of, or zero.
func (r *Row) OwnBestLap() int {
	standing, flying := r.OwnStandingLapTicks, r.OwnFlyingLapTicks
	return min(cmp.Or(standing, flying), cmp.Or(flying, standing))
}

// credit names whoever earned the row's result: "Ada", "A bot in Ada's place" or "Bob, taking over from Ada,".
func (r *Row) credit(quote func(string) string) string {
	switch {
	case r.TakenOnLap > 0:
		return quote(r.Name) + ", taking over from " + quote(r.TakenFrom) + ","
	case r.StandInPercent >= mostlyBot:
		return "A bot in " + quote(r.Name) + "'s place"
	default:
		return quote(r.Name)
	}
}

func whyNoTime(s picks.Standing) string {
	switch {
	case s.SatOut:
		return "out earlier"
	case s.Timed:
		return "no time"
	case s.Retired:
		return cmp.Or(s.Why, "retired")
	default:
		return "unfinished"
	}
}

func note(s picks.Standing, viewer Viewer) string {
	switch {
	case s.TakenOnLap > 0:
		return fmt.Sprintf("took over from %s on lap %d", viewer.Quote(s.TakenFrom), s.TakenOnLap)
	case s.StandInPercent > 0:
		return fmt.Sprintf("a bot drove %d%%", s.StandInPercent)
	case !s.Human:
		return "bot"
	default:
		return ""
	}
}

func (v *Verdict) heading(session Session, viewer Viewer) string {
	timed := len(v.Rows) > 0 && v.Rows[0].Timed
	switch {
	case v.Own != nil && timed:
		return v.Own.timedHeading(session)
	case v.Own != nil:
		return v.Own.raceHeading(viewer)
	case v.Winner == nil && timed:
		return "No times set"
	case v.Winner == nil:
		return "Nobody finished"
	case session.SetsGrid:
		return v.Winner.credit(viewer.Quote) + " takes pole"
	case timed:
		return v.Winner.credit(viewer.Quote) + " is fastest"
	default:
		return v.Winner.credit(viewer.Quote) + " wins"
	}
}

func (r *Row) raceHeading(viewer Viewer) string {
	place, behind := Ordinal(r.Place), r.Ticks-viewer.GhostTicks
	switch {
	case !r.Ranked && r.Retired:
		return "You did not finish: " + r.Time
	case !r.Ranked:
		return "You did not finish"
	case r.TakenOnLap > 0:
		return "You took over and came " + place
	case r.StandInPercent >= mostlyBot:
		return "A bot came " + place + " for you"
	case viewer.GhostTicks > 0 && behind > 0:
		return "The ghost wins by " + laptime.Short(behind)
	case viewer.GhostTicks > 0 && behind < 0:
		return "You beat the ghost by " + laptime.Short(-behind)
	case viewer.GhostTicks > 0:
		return "A dead heat with the ghost"
	case r.Place == 1:
		return "You win!"
	default:
		return "You came " + place
	}
}

func (r *Row) timedHeading(session Session) string {
	var heading string
	switch place := Ordinal(r.Place); {
	case session.Through == 0 && !r.Ranked:
		return "You set no time"
	case session.Through == 0:
		heading = place + " in practice"
	case session.SetsGrid && r.Place == 1 && r.Ranked:
		heading = "Pole position!"
	case session.SetsGrid || r.SatOut:
		heading = "You start " + place
	case r.Out:
		heading = "Out: you start " + place
	default:
		heading = "Through in " + place
	}
	if r.Ranked && r.BestLapTicks != r.OwnFlyingLapTicks && r.StandInPercent > 0 {
		return strings.TrimSuffix(heading, "!") + ", on a bot's lap"
	}
	return heading
}

// Ordinal spells a place, up to the largest field of 20.
func Ordinal(place int) string {
	return strconv.Itoa(place) + cmp.Or(map[int]string{1: "st", 2: "nd", 3: "rd"}[place], "th")
}
