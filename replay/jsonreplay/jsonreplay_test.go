package jsonreplay_test

import (
	"bytes"
	"fmt"
	"log"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/internal/testgame"
	"github.com/retick/retick/replay/jsonreplay"
)

var rules = testgame.Game.Rules

const edited = `{
  "game": "test",
  "revision": 1,
  "seed": "18446744073709551615",
  "setup": {"end_tick": 100},
  "seats": [
    {"name": "Zoë", "segments": [
      {"ticks": 70, "input": {"Steer": -5, "Throttle": 255}},
      {"ticks": 50, "mark": "away"}
    ]}
  ],
  "commands": [{"tick": 3, "seat": 0, "data": "aGk="}]
}`

func Example() {
	imported, err := jsonreplay.Import(rules, strings.NewReader(`{"seed": 7, "seats": [{"segments": [{"ticks": 9, "input": {"steer": 1}}]}]}`))
	if err != nil {
		log.Fatal(err)
	}
	parsed, err := replay.Parse(imported.File)
	if err != nil {
		log.Fatal(err)
	}
	text, _ := jsonreplay.Export(rules, parsed)
	fmt.Print(string(text))
	// Output:
	// {
	//   "game": "test",
	//   "revision": 1,
	//   "seed": "7",
	//   "setup": {"end_tick": 0, "ballast": 0},
	//   "seats": [
	//     {"segments": [
	//       {"ticks": 9, "input": {"Steer": 1, "Throttle": 0, "Brake": 0, "Buttons": 0}}
	//     ]}
	//   ]
	// }
}

func roundTrip(t *testing.T, file []byte) []byte {
	t.Helper()
	parsed, err := replay.Parse(file)
	testgame.Must(t, err)
	text, err := jsonreplay.Export(rules, parsed)
	testgame.Must(t, err)
	imported, err := jsonreplay.Import(rules, bytes.NewReader(text))
	testgame.Must(t, err)
	return imported.File
}

func TestExportThenImportGivesTheSameFile(t *testing.T) {
	file, err := replay.Compact(testgame.Record(t, testgame.Start(t, 5, testgame.Setup{Ballast: 3}), 1000, testgame.Random(2)))
	testgame.Must(t, err)
	if !bytes.Equal(roundTrip(t, file), file) {
		t.Error("the file changed")
	}
}

func TestHowTheFileWasSavedMakesNoDifference(t *testing.T) {
	want, err := jsonreplay.Import(rules, strings.NewReader(edited))
	testgame.Must(t, err)
	if want.Match.Spec().Seed != 1<<64-1 || want.Match.Tick() != 100 || want.Unused != 20 {
		t.Fatalf("seed %d, %d ticks, %d unused", want.Match.Spec().Seed, want.Match.Tick(), want.Unused)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edited)
	testgame.Must(t, err)
	for name, text := range map[string]string{
		"byte-order mark": "\ufeff" + edited,
		"UTF-16":          utf16,
		"CRLF":            strings.ReplaceAll(edited, "\n", "\r\n"),
		"bare seed":       strings.Replace(edited, `"18446744073709551615"`, "18446744073709551615", 1),
		"case and order": `{"Commands": [{"DATA": "aGk=", "Seat": 0, "Tick": 3}], "SEATS": [{"Segments": [
			{"Input": {"throttle": 255, "STEER": -5}, "Ticks": 70}, {"Mark": "Away", "TICKS": 50}], "Name": "Zoë"}],
			"Setup": {"End_Tick": 100}, "Seed": "18446744073709551615", "Revision": 1, "Game": "test"}`,
	} {
		if got, err := jsonreplay.Import(rules, strings.NewReader(text)); err != nil || !bytes.Equal(got.File, want.File) {
			t.Errorf("%s gave another race: %v", name, err)
		}
	}
}

func TestMistakesAreNamedWithTheirPlace(t *testing.T) {
	for _, c := range []struct{ from, to, place, cause string }{
		{`"Steer": -5`, `"Steer": -500`, "line 8, column 40 (/seats/0/segments/0/input)", "Steer is -500, and must be a whole number from -128 to 127"},
		{`"Steer"`, `"Stear"`, "line 8", `unknown key "Stear"; there are Steer, Throttle`},
		{`"Throttle"`, `"steer"`, "line 8", "given twice"},
		{`"ticks": 50`, `"ticks": 0`, "line 9", "from 1 to"},
		{`"ticks": 50, `, ``, "/seats/0/segments/1", "no ticks"},
		{`"away"`, `"gone"`, "line 9", "present, away or empty"},
		{`"away"`, `"away", "input": {"Brake": 1}`, "line 9", "has no input"},
		{`"end_tick"`, `"laps"`, "line 5, column 13 (/setup/laps)", `unknown key "laps"`},
		{`100`, `1e99`, "line 5", "not a whole number in the range"},
		{`615"`, `616"`, "line 4", "the seed is"},
		{`"seed": "18446744073709551615",`, ``, "/seed", "missing"},
		{`"tick": 3`, `"tick": 120`, "/commands/0/tick", "from 0 to 119"},
		{`"seat": 0`, `"seat": 1`, "/commands/0/seat", "from 0 to 0"},
		{`"revision": 1`, `"revision": 2`, "", "needs a newer version"},
		{`"test"`, `"chess"`, "", "another game"},
		{`"away"}`, `"away"},`, "line 9", "invalid character"},
	} {
		_, err := jsonreplay.Import(rules, strings.NewReader(strings.Replace(edited, c.from, c.to, 1)))
		if err == nil || !strings.HasPrefix(err.Error(), c.place) || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s: got %v, want %s and %s", c.to, err, c.place, c.cause)
		}
	}
}

func FuzzImport(f *testing.F) {
	f.Add([]byte(edited))
	f.Fuzz(func(t *testing.T, text []byte) {
		imported, err := jsonreplay.Import(rules, bytes.NewReader(text))
		if err == nil && !bytes.Equal(roundTrip(t, imported.File), imported.File) {
			t.Fatal("what was imported does not survive an export")
		}
	})
}

func TestTheSpeedIsKept(t *testing.T) {
	withSpeed := func(percent string) *strings.Reader {
		return strings.NewReader(strings.Replace(edited, `"seed"`, `"speed": `+percent+`, "seed"`, 1))
	}
	imported, err := jsonreplay.Import(rules, withSpeed("150"))
	if err != nil {
		t.Fatal(err)
	}
	if again, err := replay.Parse(roundTrip(t, imported.File)); err != nil || again.Spec.TicksPerSecond() != 90 {
		t.Errorf("got %+v, %v", again, err)
	}
	if _, err := jsonreplay.Import(rules, withSpeed("-1")); err == nil || !strings.Contains(err.Error(), "/speed") {
		t.Errorf("got %v", err)
	}
}
