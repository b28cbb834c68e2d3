// Package wording has the small pieces that the racing pages' sentences are made of.
package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retick/retick/sim"
)

// Either picks one of two texts.
func Either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// JoinPresent lists the parts that are not empty.
func JoinPresent(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// Isolated keeps a name written from right to left from reordering the sentence around it.
func Isolated(name string) string { return "\u2068" + name + "\u2069" }

// Counted gives a number with its noun.
func Counted(count int, thing string) string {
	return fmt.Sprintf("%d %s%s", count, thing, Either(count == 1, "", "s"))
}

// Capitalised begins a word with a capital.
func Capitalised(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// TrackName names a course's track.
func TrackName(course *sim.Course) string { return cmp.Or(course.Track.Name, course.Track.ID) }

// Describe sums up a race's setup.
func Describe(course *sim.Course) string {
	setup := &course.Setup
	return JoinPresent(
		Isolated(TrackName(course)), Either(setup.Session.Timed(), Counted(int(setup.Minutes), "minute"), Counted(int(setup.Laps), "lap")),
		Either(setup.Bots == sim.NoBots, "", setup.Bots.String()+" bots"), Either(setup.Rain, "rain", ""), Either(setup.Tyres, "tyre wear", ""),
		Either(setup.Compounds, "compounds", ""), Either(setup.RaceControl, "race control", ""), Either(setup.FlyingStart, "flying start", ""),
	)
}
