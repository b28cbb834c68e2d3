package pages

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/verdict"
)

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// joinPresent lists the parts that are not empty.
func joinPresent(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// isolated keeps a name written from right to left from reordering the sentence around it.
func isolated(name string) string { return "\u2068" + name + "\u2069" }

func ordinal(place int) string { return verdict.Ordinal(place) }

func counted(count int, thing string) string {
	return fmt.Sprintf("%d %s%s", count, thing, either(count == 1, "", "s"))
}

func capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func trackName(course *sim.Course) string { return cmp.Or(course.Track.Name, course.Track.ID) }

func describe(course *sim.Course) string {
	setup := &course.Setup
	return joinPresent(
		isolated(trackName(course)), either(setup.Session.Timed(), counted(int(setup.Minutes), "minute"), counted(int(setup.Laps), "lap")),
		either(setup.Bots == sim.NoBots, "", setup.Bots.String()+" bots"), either(setup.Rain, "rain", ""), either(setup.Tyres, "tyre wear", ""),
	)
}
