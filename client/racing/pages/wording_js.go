package pages

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/sim"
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

// ordinal holds up to 20, which is the largest field.
func ordinal(place int) string {
	return strconv.Itoa(place) + cmp.Or(map[int]string{1: "st", 2: "nd", 3: "rd"}[place], "th")
}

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
