package lobby_test

import (
	"reflect"
	"strconv"
	"testing"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// A row of the table that the lobby has not joined to the setup would be a control that does nothing.
func TestEveryValueOfEveryPickGivesAnotherMatch(t *testing.T) {
	for _, pick := range picks.Table {
		values := []string{"on", "off"}
		if !pick.IsSwitch() {
			values = nil
			for _, choice := range pick.Choices {
				values = append(values, choice.Value)
			}
		}
		if pick.Max > 0 {
			values = append(values, strconv.Itoa(pick.Max))
		}
		seen := map[string]string{}
		for _, value := range values {
			race := picks.Race{Track: "esses", Class: picks.CircuitCars, Format: picks.FullWeekend}
			if err := pick.Set(&race, value); err != nil {
				t.Fatal(err)
			}
			plan, err := lobby.Rules{}.Plan(room.Draft{Picks: picks.Encode(race), Players: []message.Player{{ID: 1}}})
			if err != nil {
				t.Fatalf("%s=%s: %v", pick.Name, value, err)
			}
			match := string(plan.Spec.Setup) + plan.Label + strconv.FormatBool(plan.More)
			if other, same := seen[match]; same {
				t.Errorf("%s=%s gives the same match as %s", pick.Name, value, other)
			}
			seen[match] = value
		}
	}
}

func TestTheTableAgreesWithTheRules(t *testing.T) {
	if setup, err := lobby.SetupOf(picks.DefaultRace(), nil); err != nil || !reflect.DeepEqual(setup, sim.DefaultSetup()) {
		t.Errorf("the default picks give %+v, %v", setup, err)
	}
	for name, most := range map[string]int{"laps": sim.MaxLaps, "minutes": sim.MaxMinutes} {
		if pick, _ := picks.Named(name); pick.Max != most {
			t.Errorf("%s go up to %d, and to %d in the rules", name, pick.Max, most)
		}
	}
}
