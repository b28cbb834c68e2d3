package trials_test

import (
	"strings"
	"testing"

	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/sim"
)

func TestATrialKeepsThePlayersSetupAndTellsOfANameThatIsCut(t *testing.T) {
	inWorld(t, func(t *testing.T, s *server) {
		ada := s.open(s.NewTab(shortTrial))
		ada.PickCar("", flow.Car{Trim: 1, Compound: 2})
		ada.reader.Press(sim.Truck.Info().Title, sim.Formula.Info().Title)
		if car := ada.Settings.Driver; car.Trim != 1 || car.Compound != 2 {
			t.Errorf("the player's car is now %+v", car)
		}
		ada.reader.Press("Drive")
		ada.reader.Type("Your name on the board", strings.Repeat("W", 60))
		if ada.reader.Sees("That is too long for a name"); len(ada.Settings.Name) != 20 {
			t.Errorf("the name is %q", ada.Settings.Name)
		}
	})
}
