package sim

import (
	"fmt"
	"strings"
	"testing"

	"github.com/retick/retick/core"
)

func TestBadSetupsSayWhatIsWrong(t *testing.T) {
	junk := []byte("not a track")
	for cause, setup := range map[string]Setup{
		"at most 99 laps":       {Laps: 100},
		"not a class":           {Class: 9},
		"bot level":             {Bots: 9},
		"at most 8 racers":      {Field: 9},
		"livery 20":             {Drivers: []Driver{{Livery: 20}}},
		"once each":             {Grid: []uint8{1, 1}},
		`"moon"`:                {Track: "moon"},
		"not among the match's": {CustomTrack: core.AssetID{1}},
		"not a compiled track":  {CustomTrack: core.AssetIDOf(junk)},
	} {
		spec, err := Game.Spec(1, 1, setup, junk)
		if err == nil {
			_, err = Game.Start(spec)
		}
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%+v gave %v, want an error with %q", setup, err, cause)
		}
	}
}

func TestSetupSurvivesItsSpec(t *testing.T) {
	want := Setup{Track: "oval", Laps: 99, Bots: Ace, Rain: true, Drivers: []Driver{{Livery: 3}}, Grid: []uint8{2, 0}}
	equal(t, "setup", fmt.Sprint(newRace(t, 1, 1, want).Setup), fmt.Sprint(want))
	zero := newRace(t, 1, 1, Setup{})
	equal(t, "default laps", zero.LapCount(), 3)
	equal(t, "default field", len(zero.Racers), 8)
	equal(t, "field without bots", len(newRace(t, 1, 3, Setup{Bots: NoBots}).Racers), 3)
}

func TestBotsTakeTheLiveriesThatAreLeft(t *testing.T) {
	setup := Setup{Drivers: []Driver{{Livery: 5}, {Livery: 0}}}
	worn := map[uint8]bool{}
	for racer := range MaxRacers {
		worn[setup.Driver(racer).Livery] = true
	}
	equal(t, "liveries worn", len(worn), 20)
}

func TestLiveriesDifferInMoreThanTheirBodies(t *testing.T) {
	trims := map[Livery]bool{}
	for _, livery := range Liveries() {
		trims[Livery{Accent: livery.Accent, Pattern: livery.Pattern}] = true
	}
	equal(t, "pairs of an accent and a pattern", len(trims), LiveryCount)
}

func TestPicksAreReadInAnyCase(t *testing.T) {
	var level BotLevel
	equal(t, "error", level.UnmarshalText([]byte(" ACE ")), nil)
	equal(t, "level", level, Ace)
	var class Class
	equal(t, "error", fmt.Sprint(class.UnmarshalText([]byte("boat"))), `"boat" is not a class; choose from kart, circuit`)
}

// FuzzSetup feeds the game the setups that a hostile replay could hold.
func FuzzSetup(f *testing.F) {
	for _, setup := range []Setup{DefaultSetup(), {Laps: 99, Field: 2, Grid: []uint8{7, 1}, FlyingStart: true, Drivers: []Driver{{}}}} {
		f.Add(newRace(f, 1, 1, setup).match.Spec().Setup, uint8(2))
	}
	blank := newRace(f, 1, 1, Setup{}).match.Spec()
	f.Fuzz(func(t *testing.T, setup []byte, seats uint8) {
		spec := blank
		spec.Setup, spec.Seats = setup, int(seats)
		match, err := Game.Start(spec)
		if err != nil {
			if strings.Contains(err.Error(), "runtime error") {
				t.Fatal(err)
			}
			return
		}
		r := rig{tb: t, match: match, frame: match.NewFrame()}
		r.run(6 * second)
	})
}

func TestARaceHasAtMostEightSeats(t *testing.T) {
	spec := newRace(t, 1, MaxSeats, Setup{}).match.Spec()
	spec.Seats++
	if _, err := Game.Start(spec); err == nil {
		t.Error("a race of nine seats started")
	}
}

func TestASeatsNameComesBeforeThatInTheSetup(t *testing.T) {
	setup := Setup{Drivers: []Driver{{Name: "Unused"}, {Name: "Juno Larkspur"}}}
	spec, err := Game.Spec(1, 1, setup)
	equal(t, "the spec's error", err, nil)
	spec.Names = []string{"Ada"}
	match, err := Game.Start(spec)
	equal(t, "the start's error", err, nil)
	for racer, want := range []string{"Ada", "Juno Larkspur", "Turbot"} {
		equal(t, "the name", RacerName(Names(match), racer), want)
	}
	setup.Drivers[1].Name = "\xff"
	equal(t, "a name that is not text is refused", setup.Validate() != nil, true)
}
