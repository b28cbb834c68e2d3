package core_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/core"
)

type none struct{}

// define makes a game that starts from first and steps by step.
func define[Setup, State, Input any](revision core.Revision, first State, step func(*State, *core.Frame[Input]), options ...core.Option) (*core.Game[Setup, State, Input], error) {
	return core.NewGame(core.Info{Name: "test", Revision: revision},
		func(*Setup, core.Opening) State { return first },
		func(state *State, _ *Setup, frame *core.Frame[Input]) { step(state, frame) },
		func(*State) bool { return false }, options...)
}

func start(t testing.TB, rules *core.Rules, revision core.Revision) *core.Match {
	t.Helper()
	spec, err := rules.NewSpec(1, 2, rules.NewSetup())
	if err != nil {
		t.Fatal(err)
	}
	spec.Revision = revision
	match, err := rules.Start(spec)
	if err != nil {
		t.Fatal(err)
	}
	return match
}

func step(t testing.TB, match *core.Match) {
	t.Helper()
	frame := match.NewFrame()
	if err := match.Step(&frame); err != nil {
		t.Fatal(err)
	}
}

func refusalOf[Setup, State, Input any]() error {
	_, err := define[Setup, State, Input](2, *new(State), nil)
	return err
}

func TestTypesThatCannotBeDeterministicAreRefusedByPath(t *testing.T) {
	for want, err := range map[string]error{
		"Input.Aim[] has type float64: a float": refusalOf[none, none, struct{ Aim [2]float64 }](),
		"int16\nInput.B.C has type int:": refusalOf[none, none, struct {
			A float32
			B struct{ C int }
		}](),
		"State.N[] has type uintptr: an address":           refusalOf[none, struct{ N [2]uintptr }, none](),
		"State.F has type func(): a closure":               refusalOf[none, struct{ F func() }, none](),
		"State.C has type chan bool: a channel":            refusalOf[none, struct{ C chan bool }, none](),
		"State.E is a slice of elements that hold nothing": refusalOf[none, struct{ E []none }, none](),
		"Input.Chat has type string: an input has a fixed": refusalOf[none, none, struct{ Chat string }](),
		"Input: it packs to 33 bytes":                      refusalOf[none, none, [33]byte](),
		"Setup.laps is not exported":                       refusalOf[struct{ laps int8 }, none, none](),
		"Setup.Mode has type error":                        refusalOf[struct{ Mode error }, none, none](),
		`State.N: tag "since=3" must name a revision`: refusalOf[none, struct {
			N int8 `retick:"since=3"`
		}, none](),
		"State.N: tags since=2 and until=1 leave it in no revision": refusalOf[none, struct {
			N int8 `retick:"until=1,since=2"`
		}, none](),
		`State.N: unknown tag "snice=2"`: refusalOf[none, struct {
			N int8 `retick:"snice=2"`
		}, none](),
		"Input: the fields of revision 2 must come after": refusalOf[none, none, struct {
			New int8 `retick:"since=2"`
			Old int8
		}](),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

type padInput struct {
	Fire    bool `retick:"press"`
	Aim     struct{ X, Y int16 }
	Buttons uint16 `retick:"press=0x0102"`
	Dash    bool   `retick:"since=2"`
}

func TestInputsReachTheRulesAsTheyWerePacked(t *testing.T) {
	var seen []padInput
	game := core.Must(define[none](2, none{}, func(_ *none, frame *core.Frame[padInput]) { seen = slices.Clone(frame.Inputs) }))
	input := padInput{Fire: true, Aim: struct{ X, Y int16 }{-2, 0x1234}, Buttons: 7, Dash: true}
	packed := game.Pack(input)
	if want := (core.PackedInput{1, 0xfe, 0xff, 0x34, 0x12, 7, 0, 1}); packed != want {
		t.Fatalf("packed to %x, want %x", packed, want)
	}
	for revision := core.Revision(2); revision > 0; revision-- {
		match := start(t, game.Rules, revision)
		frame := match.NewFrame()
		match.SetInput(&frame, 1, packed)
		frame.Inputs[match.InputLayout().Size] = 0xff // no bool is ever anything but true or false
		if err := match.Step(&frame); err != nil {
			t.Fatal(err)
		}
		input.Dash = revision == 2
		if !slices.Equal(seen, []padInput{{}, input}) {
			t.Errorf("revision %d saw %v", revision, seen)
		}
	}
	if got := game.InputLayout(2).PressMask; !slices.Equal(got, []byte{1, 0, 0, 0, 0, 2, 1, 0}) {
		t.Errorf("press mask %x", got)
	}
	if allocations := testing.AllocsPerRun(10, func() { packed = game.Pack(game.Unpack(packed[:])) }); allocations > 0 {
		t.Errorf("packing allocates %v times", allocations)
	}
}

func TestGuessHook(t *testing.T) {
	game := core.Must(define[none](2, none{}, func(*none, *core.Frame[padInput]) {}))
	game.SetGuess(func(last padInput) padInput { return padInput{Aim: last.Aim} })
	packed := game.Pack(padInput{Fire: true, Buttons: 3, Aim: struct{ X, Y int16 }{X: 5}})
	start(t, game.Rules, 2).Guess(packed[:8])
	// The hook lets go of what is not a press, and of nothing else.
	if got := game.Unpack(packed[:]); !got.Fire || got.Buttons != 2 || got.Aim.X != 5 {
		t.Errorf("guessed %+v", got)
	}
}

func TestFingerprintFollowsShapeNotNames(t *testing.T) {
	type before struct{ A, B int16 }
	type renamed struct{ X, Y int16 }
	type grown struct {
		A, B int16
		C    bool `retick:"since=2"`
	}
	old := core.Must(define[none, before, none](1, before{}, nil)).Fingerprint(1)
	newer := core.Must(define[none, grown, none](2, grown{}, nil))
	if core.Must(define[none, renamed, none](1, renamed{}, nil)).Fingerprint(1) != old || newer.Fingerprint(1) != old {
		t.Error("a name or a later field changed the fingerprint")
	}
	if newer.Fingerprint(2) == old {
		t.Error("a new field left the fingerprint as it was")
	}
}

func TestStartRefusesWhatItCannotRun(t *testing.T) {
	type laps struct{ Laps int8 }
	type lapsAndRain struct {
		Laps int8
		Rain bool
	}
	game := core.Must(define[laps, none, none](1, none{}, nil))
	later := core.Must(define[lapsAndRain, none, none](1, none{}, nil))
	good, _ := later.Spec(1, 2, lapsAndRain{Laps: 3})
	if _, err := game.Start(good); err != nil {
		t.Fatalf("an unused new pick must not matter: %v", err)
	}
	rainy, _ := later.Spec(1, 2, lapsAndRain{Rain: true})
	for want, change := range map[string]func(*core.Spec){
		`belongs to another game: "chess"`:                              func(s *core.Spec) { s.Game = "chess" },
		"needs a newer version: it has revision 2":                      func(s *core.Spec) { s.Revision = 2 },
		`needs a newer version: the setup has the unknown field "Rain"`: func(s *core.Spec) { *s = rainy },
		"the number of seats is 33":                                     func(s *core.Spec) { s.Seats = 33 },
		"it runs at 30 ticks":                                           func(s *core.Spec) { s.TickRate = 30 },
		"the setup is malformed":                                        func(s *core.Spec) { s.Setup = []byte{0xdd, 4, 0, 0, 0} },
	} {
		spec := good
		change(&spec)
		if _, err := game.Start(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAPanicInTheRulesIsAnError(t *testing.T) {
	game := core.Must(define[none](1, int8(0), func(state *int8, frame *core.Frame[none]) {
		*state = 1 / int8(2-frame.Tick)
	}))
	match := start(t, game.Rules, 1)
	step(t, match)
	step(t, match)
	frame := match.NewFrame()
	if failure, ok := errors.AsType[*core.PanicError](match.Step(&frame)); !ok || failure.Tick != 2 ||
		!strings.Contains(failure.Error(), "TestAPanicInTheRulesIsAnError.func1 (game_test.go:") {
		t.Fatalf("got %v", failure)
	}
	if placeless := (&core.PanicError{Value: "boom"}).Error(); !strings.HasSuffix(placeless, ": boom") {
		t.Fatalf("got %q", placeless)
	}
}

func TestEventsLastOneStep(t *testing.T) {
	game := core.Must(define[none](1, none{}, func(_ *none, frame *core.Frame[none]) {
		frame.Emit(core.Event{Kind: 1, Subject: 2, Key: 3})
	}))
	match := start(t, game.Rules, 1)
	step(t, match)
	first := match.Events()[0]
	step(t, match)
	if events := match.Events(); len(events) != 1 || events[0].Tick != 1 || events[0].ID() != first.ID() {
		t.Errorf("got %v after %v", events, first)
	}
}

func TestMarks(t *testing.T) {
	marks := core.AllPresent(32)
	marks.Set(31, core.Away)
	marks.Set(0, core.Empty)
	if got := fmt.Sprint(marks.Of(0), marks.Of(1), marks.Of(31)); got != "empty present away" {
		t.Error(got)
	}
}

func TestInputFieldText(t *testing.T) {
	for _, c := range []struct {
		field     core.InputField
		good, bad string
	}{
		{core.InputField{Size: 1, Signed: true}, "-128", "128"},
		{core.InputField{Size: 2}, "65535", "-1"},
		{core.InputField{Size: 8}, "18446744073709551615", "1.5"},
		{core.InputField{Size: 1, Bool: true}, "true", "2"},
	} {
		var packed core.PackedInput
		if err := c.field.Parse(packed[:], c.good); err != nil || c.field.Format(packed[:]) != c.good {
			t.Errorf("%s came back as %s, %v", c.good, c.field.Format(packed[:]), err)
		}
		if c.field.Parse(packed[:], c.bad) == nil {
			t.Errorf("%s was taken for %+v", c.bad, c.field)
		}
	}
}

func TestAPanicInTheGuessIsAnErrorOfTheNextStep(t *testing.T) {
	game := core.Must(define[none](1, none{}, func(*none, *core.Frame[uint8]) {}))
	game.SetGuess(func(last uint8) uint8 { return []uint8{0, 1}[last] })
	match := start(t, game.Rules, 1)
	match.Guess([]byte{2})
	frame := match.NewFrame()
	if _, ok := errors.AsType[*core.PanicError](match.Step(&frame)); !ok {
		t.Error("the step went on")
	}
}

func TestAGameBoundsItsSeats(t *testing.T) {
	bounded := func(least, most int) (*core.Game[none, none, none], error) {
		return core.NewGame(core.Info{Name: "test", MinSeats: least, MaxSeats: most},
			func(*none, core.Opening) none { return none{} }, func(*none, *none, *core.Frame[none]) {}, func(*none) bool { return false })
	}
	game := core.Must(bounded(2, 3))
	for seats, allowed := range map[int]bool{1: false, 2: true, 3: true, 4: false} {
		spec, _ := game.Spec(1, seats, none{})
		if _, err := game.Start(spec); (err == nil) != allowed {
			t.Errorf("%d seats: got %v", seats, err)
		}
	}
	for _, bounds := range [][2]int{{-1, 2}, {3, 2}, {1, core.MaxSeats + 1}} {
		if _, err := bounded(bounds[0], bounds[1]); err == nil {
			t.Errorf("the bounds %v were taken", bounds)
		}
	}
}
