package flow_test

import (
	"strings"
	"testing"
)

func TestANewCareersFormSurvivesAReloadAndTellsOfANameThatIsCut(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/?career")
		b.reader().Type("Your name", strings.Repeat("W", 60))
		b.reader().Sees("That is too long for a name")
		b.reader().Type("Laps", "1")
		b.reader().Type("Talent", "35")
		r := b.reload().reader()
		if name, laps, talent := r.Find("Your name").Value, r.Find("Laps").Value, r.Find("Talent").Value; len(name) != 20 || laps != "1" || talent != "35" {
			t.Errorf("the form has %q, %s laps and the talent %s", name, laps, talent)
		}
	})
}
