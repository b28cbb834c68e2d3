package rewind_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/rewind"
)

type (
	setup struct{}
	state struct{ Total int32 }
	input struct {
		Steer int16
		Fire  bool
	}
	frame = core.Frame[input]
)

type station struct {
	name  string
	grip  [3]int16
	marks []int32
}

// data is reached through each kind of reference, and through a cycle.
type data struct {
	stations []station
	prices   map[string]int32
	extra    any
	self     *data
}

func load(core.Revision, setup, core.Assets) (*data, error) {
	d := &data{
		stations: []station{{}, {name: "bend", marks: []int32{5, 6}}},
		prices:   map[string]int32{"coin": 1},
		extra:    &station{},
	}
	d.self = d
	return d, nil
}

func play(start func() state, step func(*state, *data, *frame), options rewind.Options) error {
	game := core.Must(core.NewLoadedGame(core.Info{Name: "test"}, load,
		func(*data, core.Opening) state { return start() }, step, func(*state) bool { return false }))
	spec, err := game.Spec(1, 3, setup{})
	if err != nil {
		return err
	}
	return rewind.Generated(game.Rules, spec, options)
}

func zero() state { return state{} }

func wantFault(t *testing.T, err error, cause rewind.Cause, tick core.Tick, path string) {
	t.Helper()
	fault, ok := errors.AsType[*rewind.Fault](err)
	if !ok || fault.Cause != cause || fault.Tick != tick || fault.Fields[0].Path != path {
		t.Errorf("got %v, want %q at tick %d in %s", err, cause, tick, path)
	}
}

func TestNamesTheConstantThatIsWritten(t *testing.T) {
	for _, c := range []struct {
		path  string
		tick  core.Tick
		write func(*data)
	}{
		{"data.stations[1].grip[2]", 6, func(d *data) { d.stations[1].grip[2]++ }},
		{"data.stations[1].marks[1]", 6, func(d *data) { d.stations[1].marks[1]++ }},
		{"data.stations[0].name", 6, func(d *data) { d.stations[0].name = "start" }},
		{"data.stations", 6, func(d *data) { d.stations = d.stations[:1] }},
		{"data.extra.grip[0]", 6, func(d *data) { d.extra.(*station).grip[0] = 1 }},
		{"data.prices", 6, func(d *data) { d.prices["shell"] = 1 }},
		{"data.prices", 20, func(d *data) { d.prices["coin"] = 2 }},
	} {
		err := play(zero, func(_ *state, d *data, f *frame) {
			if f.Tick == 5 {
				c.write(d)
			}
		}, rewind.Options{Ticks: 20})
		wantFault(t, err, rewind.DataIsWritten, c.tick, c.path)
	}
}

func TestCatchesACacheOfTheLastTick(t *testing.T) {
	var last core.Tick = -1
	var draws int32
	// Three ticks are fewer than the lag, so only the final checks can catch it.
	err := play(zero, func(s *state, _ *data, f *frame) {
		if f.Tick != last {
			last, draws = f.Tick, draws+1
		}
		s.Total += draws
	}, rewind.Options{Ticks: 3})
	wantFault(t, err, rewind.StateDiffers, 1, "Total")
}

func TestCatchesAnEventThatIsNotRepeated(t *testing.T) {
	told := false
	err := play(zero, func(_ *state, _ *data, f *frame) {
		if f.Tick == 9 && !told {
			told = true
			f.Emit(core.Event{Kind: 1})
		}
	}, rewind.Options{})
	wantFault(t, err, rewind.EventsDiffer, 10, "events")
}

func TestCatchesAStartThatVaries(t *testing.T) {
	var matches int32
	err := play(func() state { matches++; return state{matches} }, func(*state, *data, *frame) {}, rewind.Options{})
	wantFault(t, err, rewind.StartDiffers, 0, "Total")
}

type hand struct {
	Turns int32
	Cards []int32
}

func playHand(step func(*hand, core.Tick), over func(*hand) bool) error {
	game := core.Must(core.NewGame(core.Info{Name: "test"}, func(*setup, core.Opening) hand { return hand{} },
		func(h *hand, _ *setup, f *frame) { step(h, f.Tick) }, over))
	spec, err := game.Spec(1, 1, setup{})
	if err != nil {
		return err
	}
	return rewind.Generated(game.Rules, spec, rewind.Options{Ticks: 100})
}

func never(*hand) bool { return false }

func TestCatchesATableThatTheStateBorrows(t *testing.T) {
	deck := []int32{1, 2}
	err := playHand(func(h *hand, tick core.Tick) {
		switch tick {
		case 10:
			h.Cards = deck
		case 50:
			h.Cards[0] = 9
		}
	}, never)
	wantFault(t, err, rewind.NextMatchDiffers, 11, "Cards[0]")
}

func TestCatchesATestForNil(t *testing.T) {
	err := playHand(func(h *hand, tick core.Tick) {
		if h.Cards == nil {
			h.Turns++
		}
		if tick == 20 {
			h.Cards = []int32{}
		}
	}, never)
	if fault, ok := errors.AsType[*rewind.Fault](err); !ok || fault.Cause != rewind.StateDiffers {
		t.Errorf("got %v", err)
	}
}

func TestCatchesAnOverThatWrites(t *testing.T) {
	err := playHand(func(*hand, core.Tick) {}, func(h *hand) bool { h.Turns++; return false })
	if fault, ok := errors.AsType[*rewind.Fault](err); !ok || fault.Cause != rewind.OverWrites {
		t.Errorf("got %v", err)
	}
}

func TestAMatchThatIsOverFromTheStartDoesNotPass(t *testing.T) {
	if err := playHand(func(*hand, core.Tick) {}, func(*hand) bool { return true }); !errors.Is(err, rewind.ErrNoTicks) {
		t.Errorf("got %v", err)
	}
}

func TestGeneratedFramesVaryAndKeepTheContract(t *testing.T) {
	seen := map[string]bool{}
	err := play(zero, func(s *state, _ *data, f *frame) {
		for seat, in := range f.Inputs {
			mark := f.Marks.Of(seat)
			if mark != core.Present && in != (input{}) {
				t.Fatalf("a seat that is %v has the input %v", mark, in)
			}
			seen[fmt.Sprint(mark, in.Fire, in.Steer < 0)] = true
			s.Total += int32(in.Steer)
		}
		seen[fmt.Sprint("commands ", len(f.Commands))] = true
	}, rewind.Options{Edit: func(match *core.Match, f *core.PackedFrame) {
		if match.Tick() == 100 {
			f.Commands = append(f.Commands, core.Command{Data: []byte("go")})
		}
	}})
	// Four kinds of input when present, away, empty, and frames with and without a command.
	if err != nil || len(seen) != 8 {
		t.Errorf("got %v after seeing %v", err, seen)
	}
}

func ExampleGenerated() {
	var nextID int32 // belongs in the state
	game := core.Must(core.NewGame(core.Info{Name: "leaky"},
		func(*setup, core.Opening) state { return state{} },
		func(s *state, _ *setup, _ *frame) { nextID++; s.Total = nextID },
		func(*state) bool { return false }))
	spec, _ := game.Spec(1, 2, setup{})
	fmt.Println(rewind.Generated(game.Rules, spec, rewind.Options{}))
	// Output:
	// stepping again after a rewind gave another state
	//   tick 1 Total: first 1, then 2
	//   Look for a value kept outside the state or left out of it, slices that share memory, a pointer to a package's variable that core.Constant does not list, map order, addresses, cap(s), s == nil, or a later revision's field.
}
