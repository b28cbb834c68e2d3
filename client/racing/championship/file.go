package championship

import (
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/client/racing/internal/savefile"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/weekend"
)

// Extension ends the name of a save.
const Extension = ".rtcup"

// format has room for some days of driving with an analog stick, and several times the values of the longest season.
var format = savefile.Format{Name: "championship", Magic: "\x89RTKCUP\n", Version: 2, MaxBytes: 64 << 20, MaxValues: 1000}

// Save is what a file holds.
type Save struct {
	// Name is the player's, who is racer 0.
	Name  string               `msgpack:"name"`
	Terms weekend.Championship `msgpack:"terms"`
	// Replays holds a .rtk file for each session so far, in order.
	Replays [][]byte `msgpack:"replays"`
}

// File returns the save's bytes.
func (s *Save) File() []byte { return savefile.Write(format, s) }

// IsSave reports whether a file starts as a save does.
func IsSave(file []byte) bool { return format.Begins(file) }

// Parse checks a file's bytes and its terms, but not its replays: see [Open].
func Parse(file []byte) (Save, error) {
	save, err := savefile.Read[Save](format, file)
	if err == nil {
		err = save.check()
	}
	if err != nil {
		return Save{}, err
	}
	return save, nil
}

func (s *Save) check() error {
	race := &s.Terms.Weekend.Race
	switch {
	case len(s.Name) > core.MaxNameBytes:
		return fmt.Errorf("a driver's name has at most %d bytes", core.MaxNameBytes)
	case race.Bots == sim.NoBots || race.Field != 0 || len(race.Drivers) != 1 || len(race.Grid) != 0 ||
		race.Vehicle != sim.Vehicle(race.Drivers[0].Vehicle):
		return errors.New("a championship is one driver against a full field of bots in the same vehicle")
	}
	if err := s.Terms.Validate(); err != nil {
		return err
	}
	for _, id := range s.Terms.Calendar {
		if !slices.Contains(weekend.FullCalendar(), id) {
			return fmt.Errorf("%q has no room for a field of %d", id, sim.MaxRacers)
		}
	}
	if len(s.Replays) > s.Terms.Matches() {
		return fmt.Errorf("it has %d replays for %d sessions", len(s.Replays), s.Terms.Matches())
	}
	return nil
}
