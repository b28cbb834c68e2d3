package logbook

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/client/racing/championship"
	"github.com/retick/retick/client/racing/internal/savefile"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/career"
	"github.com/retick/retick/sim/weekend"
)

var (
	update   = flag.Bool("update", false, "write the sample of the newest format again")
	longSave = flag.String("long-save", "", "write a save of 15 seasons to this file, to try in a browser")
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func quietly(championship.Session, float64) error { return nil }

func terms() career.Terms {
	return career.Terms{Revision: 2, Seed: 7, Name: "Ada", Talent: 90, Weekend: weekend.Weekend{
		Race: sim.Setup{Laps: 1, Bots: sim.Pro, Assist: true, Reset: true, Rain: true}, NoPractice: true, OnePart: true, QualifyingMinutes: 1,
	}}
}

func signed(b *Book) *Book { return must(b.Sign(b.Career().Offers()[0].Team())) }

// madeUp returns a career whose results are drawn, with the player near the front, and whose replays are noise.
func madeUp(t career.Terms, seasons, replayBytes int) (*Book, [][]byte) {
	b, draws := must(New(t)), core.NewRand(1, 1)
	var replays [][]byte
	noise := rand.NewChaCha8([32]byte{})
	for range seasons {
		for b = signed(b); b.Career().Racing(); {
			var results []sim.Result
			for racer := sim.MaxRacers - 1; racer >= 0; racer-- {
				places := int32(len(results) + 1)
				if racer == 0 {
					places = 6
				}
				results = slices.Insert(results, int(draws.Below(places)), sim.Result{Racer: racer})
			}
			results[sim.MaxRacers-1].Retired, results[sim.MaxRacers-1].Why = true, sim.BrokeDown
			replay := make([]byte, replayBytes)
			must(noise.Read(replay))
			b, replays = must(b.With(results, IDOf(replay))), append(replays, replay)
		}
	}
	return b, replays
}

// story tells each year of a career.
func story(b *Book) (text string) {
	for _, c := range b.Years[1:] {
		tables := c.Tables()
		r, _ := tables.Report(career.Player)
		top := c.Past[c.Year-1][career.TopTier]
		text += fmt.Sprintf("%2d %-16s %+v, %3d points, beside %s; %d moves; %s and %s win\n", c.Year, c.Team().Name(), c.Ratings(career.Player, c.Team()),
			r.Points, c.Drivers[r.Mate.Driver].Name, len(c.Moves), c.Drivers[top.Drivers[0].Driver].Name, top.Teams[0].Team.Name())
	}
	return text
}

// The market is not in the file, so this holds its every figure and draw as they were.
func TestTheSampleOpensWithTheSameStory(t *testing.T) {
	const sample = "testdata/v1"
	if *update {
		b, _ := madeUp(terms(), 15, 8)
		must(0, errors.Join(os.WriteFile(sample+Extension, b.File(nil), 0o644), os.WriteFile(sample+".txt", []byte(story(b)), 0o644)))
	}
	b := must(Open(must(os.ReadFile(sample + Extension))))
	if got := story(b); got != string(must(os.ReadFile(sample+".txt"))) {
		t.Errorf("it now goes\n%s", got)
	}
}

func TestTheLongestCareerFitsItsFileAndComesBackWhole(t *testing.T) {
	long := terms()
	long.Weekend.NoPractice, long.Weekend.OnePart, long.Weekend.Long = false, false, true
	b, replays := madeUp(long, career.MaxSeasons, 8)
	again, kept, err := Import(b.File(replays))
	if err != nil || story(again) != story(b) || len(kept) != len(replays) {
		t.Fatalf("%d of %d replays came back: %v", len(kept), len(replays), err)
	}
	if left, _ := again.Unverified(); left != len(replays) {
		t.Errorf("%d of %d imported sessions are unverified", left, len(replays))
	}
}

func TestVerifyingHoldsNotesToTheRules(t *testing.T) {
	b := signed(must(New(terms())))
	qualifying, results, err := b.Session(b.Due()).Simulate("Ada", quietly)
	must(0, err)
	read := func(id ReplayID) ([]byte, error) {
		if id != IDOf(qualifying) {
			return nil, ErrNoReplay
		}
		return qualifying, nil
	}
	verify := func(b *Book) (err error) {
		b, _, err = Import(b.File(nil))
		for left := 1; left > 0 && err == nil; {
			if b, err = b.Verify(read, quietly); err == nil {
				left, _ = b.Unverified()
			}
		}
		return err
	}
	flattering := slices.Clone(results)
	slices.Reverse(flattering)
	driven := must(b.With(results, IDOf(qualifying)))
	for want, book := range map[string]*Book{
		"<nil>": must(b.With(results, "")),
		"season 1, round 1, Qualifying: it does not end in the order": must(b.With(flattering, "")),
		"Qualifying: it does not end":                                 must(b.With(flattering, IDOf(qualifying))),
		"Race: the replay is of q1":                                   must(driven.With(results, IDOf(qualifying))),
		"Race: its replay is not in this browser":                     must(driven.With(results, IDOf(nil))),
	} {
		if got := fmt.Sprint(verify(book)); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if again := must(must(b.With(results, "")).Replay(Turn{1, 0}, read, quietly)); !bytes.Equal(again, qualifying) {
		t.Error("a simulated session gave another replay the second time")
	}
}

func TestABadFileIsRefusedWithTheCause(t *testing.T) {
	b, replays := madeUp(terms(), 2, 8)
	file := b.File(replays)
	first := func(s *save) *note { return &s.Log.Seasons[0].Sessions[0] }
	for want, change := range map[string]func(*save){
		"made no offer for season 1": func(s *save) { s.Log.Seasons[0].Team = 29 },
		"made no offer for season 2": func(s *save) { s.Log.Seasons[0].Sessions = s.Log.Seasons[0].Sessions[1:] },
		"no session is due":          func(s *save) { s.Log.Seasons[0].Sessions = append(s.Log.Seasons[0].Sessions, *first(s)) },
		"each of 20 racers once":     func(s *save) { first(s).Order[0] = first(s).Order[1] },
		"round 1, Qualifying: its":   func(s *save) { first(s).Order = append(first(s).Order, 3) },
		"does not name a replay":     func(s *save) { first(s).Replay = "../x" },
		"belongs to none":            func(s *save) { s.Replays[0] = []byte("another") },
		"more verified":              func(s *save) { s.Log.Verified = 1000 },
		"talent runs":                func(s *save) { s.Log.Terms.Talent = 0 },
		"name has 1 to":              func(s *save) { s.Log.Terms.Name = strings.Repeat("a", 5000) },
		"its own field":              func(s *save) { s.Log.Terms.Weekend.Race.Field = 2 },
		"newer version":              func(s *save) { s.Log.Terms.Revision = sim.Revision + 1 },
		"came with revision 2":       func(s *save) { s.Log.Terms.Revision = 1 },
		"damaged":                    func(s *save) { s.Replays = make([][]byte, format.MaxValues) },
	} {
		s := must(savefile.Read[save](format, file))
		change(&s)
		if _, _, err := Import(savefile.Write(format, &s)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, _, err := Import(file[:len(file)/2]); !errors.Is(err, savefile.ErrDamaged) {
		t.Errorf("half a file gave %v", err)
	}
}

// FuzzImport mends each input's check, so as to reach what lies behind it. What opens can be played on and saved again.
func FuzzImport(f *testing.F) {
	b, replays := madeUp(terms(), 1, 2)
	f.Add(b.File(replays[:1]))
	f.Add(signed(must(New(terms()))).File(nil))
	f.Fuzz(func(t *testing.T, file []byte) {
		body := slices.Clone(file[:max(len(file)-crc32.Size, 0)])
		b, _, err := Import(binary.LittleEndian.AppendUint32(body, crc32.ChecksumIEEE(body)))
		if err != nil {
			return
		}
		if !b.Career().Racing() {
			b = signed(b)
		}
		if setup := b.Session(b.Due()).Setup; setup.Validate() != nil {
			t.Fatal(setup.Validate())
		}
		if again, err := Open(b.File(nil)); err != nil || !bytes.Equal(again.File(nil), b.File(nil)) {
			t.Fatalf("it does not survive a second save: %v", err)
		}
	})
}

// BenchmarkOpen takes 15 seasons of full weekends, each session with a replay of the size that ten minutes on a stick give.
func BenchmarkOpen(b *testing.B) {
	full := terms()
	full.Weekend.NoPractice, full.Weekend.OnePart = false, false
	book, replays := madeUp(full, 15, 22_000)
	stored, exported := book.File(nil), book.File(replays)
	if *longSave != "" {
		must(0, os.WriteFile(*longSave, exported, 0o644))
	}
	b.Logf("%d sessions: %d bytes in localStorage, %d as a file", len(replays), len(stored), len(exported))
	b.Run("stored", func(b *testing.B) {
		for b.Loop() {
			must(Open(stored))
		}
	})
	b.Run("imported", func(b *testing.B) {
		for b.Loop() {
			if _, _, err := Import(exported); err != nil {
				b.Fatal(err)
			}
		}
	})
}
