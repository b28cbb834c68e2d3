package championship_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/client/racing/championship"
	"github.com/retick/retick/client/racing/internal/savefile"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

// resealed mends a changed file's check.
func resealed(file []byte) []byte {
	body := slices.Clone(file[:max(len(file)-crc32.Size, 0)])
	return binary.LittleEndian.AppendUint32(body, crc32.ChecksumIEEE(body))
}

func TestASeasonScoresItsRaces(t *testing.T) {
	season, err := played()
	must(t, err)
	points := 0
	for _, standing := range season.Standings() {
		points += standing.Points
	}
	if points != 2*101 {
		t.Errorf("two races gave %d points:\n%s", points, table(season))
	}
	if last := season.Results[0][sim.MaxRacers-1]; last.Racer != championship.Player || last.BestLapTicks != 0 {
		t.Errorf("the player skipped qualifying, and last is %+v", last)
	}
	if _, err := season.With(season.Replays[0], quietly); err == nil {
		t.Error("a season that is over took another replay")
	}
}

func TestAReplayMustBeTheSessionThatItStandsFor(t *testing.T) {
	season, err := played()
	must(t, err)
	qualified := &championship.Season{Save: season.Save, Results: season.Results[:1]}
	qualified.Replays = season.Replays[:1]
	race, _ := qualified.Next()
	cut, err := drive(race, 60)
	must(t, err)
	race.Setup.Grid = slices.Clone(race.Setup.Grid)
	slices.Reverse(race.Setup.Grid)
	fromPole, err := drive(race, 60)
	must(t, err)
	for want, file := range map[string][]byte{
		`round 1, Race: the replay is of q1 on "esses"`: season.Replays[0],
		`is of race on "causeway"`:                      season.Replays[3],
		"stops before the session ends":                 cut,
		"does not start in the order":                   fromPole,
		"cut short":                                     season.Replays[1][:len(season.Replays[1])-3],
		"not a Retick replay":                           []byte("a race, honestly"),
	} {
		if _, err := qualified.With(file, quietly); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}

	for want, change := range map[string]func(*championship.Save){
		"another seed":     func(s *championship.Save) { s.Terms.Seed++ },
		"other picks":      func(s *championship.Save) { s.Terms.Weekend.Race.Bots = sim.Ace },
		"full field":       func(s *championship.Save) { s.Terms.Weekend.Race.Field = 2 },
		"4 replays for 2":  func(s *championship.Save) { s.Terms.Calendar = []string{"esses"} },
		"moon":             func(s *championship.Save) { s.Terms.Calendar = []string{"esses", "moon"} },
		"no room for":      func(s *championship.Save) { s.Terms.Calendar = []string{"esses", "oval"} },
		"rounds, not 0":    func(s *championship.Save) { s.Terms.Calendar = nil },
		"name has at most": func(s *championship.Save) { s.Name = strings.Repeat("a", 5000) },
	} {
		save := season.Save
		change(&save)
		if _, err := championship.Open(save.File(), quietly); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestADamagedOrNewerFileIsRefusedWithTheCause(t *testing.T) {
	file, err := os.ReadFile(samplePath)
	must(t, err)
	const versionAt = 8
	for at := 0; at < len(file); at += 1 + at/16 {
		want := savefile.ErrDamaged
		if at < versionAt {
			want = savefile.ErrNotSave
		}
		flipped := slices.Clone(file)
		flipped[at] ^= 0x10
		for _, damaged := range [][]byte{flipped, file[:at]} {
			if _, err := championship.Parse(damaged); !errors.Is(err, want) {
				t.Fatalf("at byte %d: got %v, want %v", at, err, want)
			}
		}
	}
	file[versionAt]++
	if _, err := championship.Parse(resealed(file)); !errors.Is(err, core.ErrNeedsNewerVersion) {
		t.Error(err)
	}
}

func TestProgressCanEndTheWork(t *testing.T) {
	season, err := played()
	must(t, err)
	fresh, err := championship.New("Ada", terms())
	must(t, err)
	enough := errors.New("enough")
	stop := func(championship.Session, float64) error { return enough }
	_, openErr := championship.Open(season.File(), stop)
	_, skipErr := fresh.SkipToRace(stop)
	if !errors.Is(openErr, enough) || !errors.Is(skipErr, enough) {
		t.Error(openErr, skipErr)
	}
}

// FuzzParse mends each input's check, so as to reach what lies behind it. What parses can be shown and saved again.
func FuzzParse(f *testing.F) {
	f.Add((&championship.Save{Name: "Ada", Terms: terms()}).File())
	f.Add((&championship.Save{Terms: terms(), Replays: [][]byte{{1, 2}}}).File())
	f.Fuzz(func(t *testing.T, file []byte) {
		save, err := championship.Parse(resealed(file))
		if err != nil {
			return
		}
		again, err := championship.Parse(save.File())
		if err != nil || !bytes.Equal(again.File(), save.File()) {
			t.Fatalf("it does not survive a second save: %v", err)
		}
		season := championship.Season{Save: save}
		if _, due := season.Next(); !due || len(season.Standings()) != sim.MaxRacers {
			t.Fatal("it has no first session, or no field")
		}
	})
}
