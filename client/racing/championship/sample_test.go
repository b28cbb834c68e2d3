package championship_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/retick/retick/client/racing/championship"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/weekend"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room/message"
)

var update = flag.Bool("update", false, "record the sample again")

// Each revision of the rules has a sample, and only the newest is ever recorded again.
func sample(revision core.Revision, extension string) string {
	return fmt.Sprintf("testdata/r%d%s", revision, extension)
}

var samplePath = sample(sim.Revision, championship.Extension)

func quietly(championship.Session, float64) error { return nil }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// terms are two short weekends.
func terms() weekend.Championship {
	return weekend.Championship{Seed: 7, Calendar: []string{"esses", "causeway"}, Weekend: weekend.Weekend{
		Race:       sim.Setup{Laps: 1, Bots: sim.Pro, Reset: true, Assist: true, Drivers: []sim.Driver{{Livery: 3}}},
		NoPractice: true, OnePart: true, QualifyingMinutes: 2,
	}}
}

// drive plays a session in a solo room, as a bot would, and returns its replay. Unless zero, stopAt cuts it short.
func drive(session championship.Session, stopAt int) ([]byte, error) {
	client, err := play.Solo(play.SoloConfig{Rules: sim.Game.Rules, Lobby: session.Lobby(), Players: []message.Entrant{{Name: "Ada"}}})
	if err != nil {
		return nil, err
	}
	for frame := 1; client.View().Result() == nil && client.Err() == nil; frame++ {
		match := client.Session().Predicted()
		client.SetInput(0, sim.Game.Pack(sim.CourseOf(match).BotInput(sim.Game.State(match), championship.Player)))
		if frame == stopAt {
			client.Stop()
		}
		client.Update(time.Second / sim.TickRate)
	}
	return client.Replay()
}

// played is a whole season, in which the player skips qualifying and races in the grip setup.
var played = sync.OnceValues(func() (*championship.Season, error) {
	season, err := championship.New("Ada", terms())
	for range terms().Calendar {
		var file []byte
		if err == nil {
			season, err = season.SkipToRace(quietly)
		}
		if err == nil {
			race, _ := season.Next()
			file, err = drive(race.InTrim(uint8(sim.GripTrim)), 0)
		}
		if err == nil {
			season, err = season.With(file, quietly)
		}
	}
	return season, err
})

func table(season *championship.Season) (text string) {
	for _, standing := range season.Standings() {
		text += fmt.Sprintf("%-9s %2d %v\n", season.RacerName(standing.Racer), standing.Points, standing.Places)
	}
	return text
}

func TestSampleOpensWhole(t *testing.T) {
	if *update {
		season, err := played()
		must(t, err)
		must(t, os.WriteFile(samplePath, season.File(), 0o644))
		must(t, os.WriteFile(sample(sim.Revision, ".txt"), []byte(table(season)), 0o644))
	}
	for revision := core.Revision(1); revision <= sim.Revision; revision++ {
		file, err := os.ReadFile(sample(revision, championship.Extension))
		must(t, err)
		want, err := os.ReadFile(sample(revision, ".txt"))
		must(t, err)
		season, err := championship.Open(file, quietly)
		must(t, err)
		if _, due := season.Next(); due || len(season.Replays) != 4 || table(season) != string(want) {
			t.Errorf("revision %d has %d replays, and the table\n%s", revision, len(season.Replays), table(season))
		}
	}
}

func Example() {
	season, err := championship.New("Ada", terms())
	if err != nil {
		panic(err)
	}
	next, _ := season.Next()
	fmt.Println(next, "on", next.Setup.Track)
	// Output: round 1, Qualifying on esses
}

func TestASeasonFinishesUnderTheRevisionThatItBeganIn(t *testing.T) {
	file, err := os.ReadFile(sample(1, championship.Extension))
	must(t, err)
	whole, err := championship.Open(file, quietly)
	must(t, err)
	half := whole.Save
	half.Replays = half.Replays[:2]
	season, err := championship.Open(half.File(), quietly)
	must(t, err)
	season, err = season.SkipToRace(quietly)
	must(t, err)
	race, _ := season.Next()
	race = race.InTrim(uint8(sim.GripTrim))
	file, err = drive(race, 0)
	must(t, err)
	finished, err := season.With(file, quietly)
	must(t, err)
	if table(finished) != table(whole) {
		t.Errorf("got the table\n%s", table(finished))
	}
	race.Revision = sim.Revision
	file, err = drive(race, 0)
	must(t, err)
	if _, err := season.With(file, quietly); err == nil || !strings.Contains(err.Error(), "began under 1") {
		t.Errorf("a race under newer rules gave %v", err)
	}
}
