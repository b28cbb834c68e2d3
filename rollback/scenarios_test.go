package rollback_test

// Each test here is a fault that another netcode library has shipped.

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/rollback/testdata/testgame"
)

func TestEveryoneAgreesOnTheTickOfADrop(t *testing.T) {
	for seats := 3; seats <= 8; seats++ {
		for _, when := range []string{"at tick 0", "in silence", "by closing"} {
			t.Run(fmt.Sprint(seats, " ", when), func(t *testing.T) {
				bothModes(t, func(t *testing.T, mode rollback.Mode) { testDrop(t, mode, seats, when) })
			})
		}
	}
}

func testDrop(t *testing.T, mode rollback.Mode, seats int, when string) {
	tb := newTable(t, seats, rollback.HostOptions{Mode: mode, Players: rollback.FirstSeats(seats)})
	for seat := range seats {
		tb.join(netsim.Conditions{Latency: time.Duration(10+15*seat) * ms, Loss: 0.04 * float64(seat)}, seat)
	}
	tb.watch(poor)
	tb.until(10*time.Second, tb.Host().Started)
	if when != "at tick 0" {
		tb.run(2 * time.Second)
	}
	if when == "in silence" {
		tb.members[0].Cut(time.Hour)
	} else {
		tb.Drop(tb.members[0].Client)
	}
	closedAt := tb.tick()
	tb.run(2 * time.Second)
	tb.agree(tb.members[1:]...)

	awayAt := core.Tick(slices.IndexFunc(tb.frames, func(f core.PackedFrame) bool { return f.Marks.Of(0) == core.Away }))
	if awayAt < closedAt || when != "in silence" && awayAt != closedAt {
		t.Fatalf("the seat dropped at tick %d and was away from %d", closedAt, awayAt)
	}
	if frame := must(tb.verifyReplay().Frames().At(awayAt)); !frame.Equal(&tb.frames[awayAt]) {
		t.Errorf("the replay has %+v at tick %d", frame, awayAt)
	}
}

func TestCorrectionAtThePredictionLimitIsApplied(t *testing.T) {
	// One of these outages ends on the very frame that reaches the limit.
	for outage := 45; outage <= 65; outage++ {
		tb := fullTable(t, 2, rollback.Rollback, ordinary)
		var mine, theirs testgame.Input
		me := tb.members[0]
		me.hold(&mine)
		tb.members[1].hold(&theirs)
		tb.run(time.Second)

		me.Down.Cut(tb.Now() + time.Duration(outage)*tick)
		theirs.Steer = 40
		deepest, predictions := 0, map[core.Tick]uint64{}
		me.each = func(output *rollback.Output) {
			deepest = max(deepest, me.Session.Stats().Prediction)
			if output.Rewound > 0 {
				clear(predictions)
			}
			predictions[me.Session.Predicted().Tick()] = me.Session.Predicted().Checksum()
		}
		tb.run(3 * time.Second)
		if expectBetween(t, "the deepest prediction", deepest, min(outage, 60), 60); len(predictions) < 60 {
			t.Fatalf("only %d ticks passed without a rewind", len(predictions))
		}
		for at, sum := range predictions {
			if want, sealed := tb.checksums[at]; sealed && sum != want {
				t.Fatalf("after an outage of %d ticks the prediction of tick %d stayed wrong", outage, at)
			}
		}
	}
}

func noise(seed uint64) func(core.Tick, int) core.PackedInput {
	random := rand.New(rand.NewPCG(seed, 0))
	return func(core.Tick, int) (input core.PackedInput) {
		for i := range input {
			input[i] = byte(random.Uint32())
		}
		return input
	}
}

func TestConstantMispredictionIsNoDesync(t *testing.T) {
	tb := fullTable(t, 4, rollback.Rollback, netsim.Conditions{Latency: 150 * ms, Jitter: 10 * ms, Loss: 0.05})
	for i, m := range tb.members {
		m.input = noise(uint64(i))
	}
	tb.run(30 * time.Second)
	tb.agree()
	tb.expectNoStalls(tb.members...)
	expectBetween(t, "the number of rewinds", tb.members[0].Session.Stats().Rewinds, 1200, 1900)
}

func TestFrozenPlayerComesBack(t *testing.T) {
	// 300 and 5,400 ticks are a tab hidden for 5 s and 90 s. The longest two alias a 16-bit tick.
	for _, ticks := range []int{30, 200, 300, 5400, 40_000, 65_536} {
		t.Run(fmt.Sprint(ticks), func(t *testing.T) {
			tb := fullTable(t, 2, rollback.Rollback, ordinary)
			tb.run(time.Second)
			sleeper, before := tb.members[0], tb.tick()
			frozen := time.Duration(ticks) * time.Second / 60
			sleeper.Freeze(frozen)
			tb.run(frozen - ms)
			expectBetween(t, "the ticks sealed meanwhile", int(tb.tick()-before), ticks-1, ticks+1)
			expectBetween(t, "the packets that piled up", sleeper.Down.Queued(), 1, 130)
			tb.untilPresent(500*ms, 0)
			tb.agree()
			tb.expectNoStalls(tb.members[1])
		})
	}
}

func TestDelayChangesNeverRewriteAnInput(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := newTable(t, 3, rollback.HostOptions{Mode: mode, Players: rollback.FirstSeats(3)})
		sofa := tb.join(poor, 0, 2)
		tb.join(poor, 1)
		var frame uint8
		var given []uint8
		sofa.input = func(_ core.Tick, seat int) core.PackedInput {
			return game.Pack(testgame.Input{Throttle: frame, Brake: uint8(seat)})
		}
		sofa.each = func(*rollback.Output) {
			if int(sofa.Session.InputTick()) < len(given) {
				t.Fatalf("the input tick went back from %d to %d", len(given), sofa.Session.InputTick())
			}
			for len(given) < int(sofa.Session.InputTick()) {
				given = append(given, frame)
			}
			frame++
		}
		for _, delay := range []int{12, 20, 14, 60, 13, 30, 12, 16} {
			tb.check(sofa.Session.SetDelay(rollback.FixedDelay(delay)))
			tb.run(3 * time.Second)
		}
		var differing int64
		for at := range tb.tick() {
			first, second := tb.sealedInput(at, 0), tb.sealedInput(at, 2)
			if first.Throttle != second.Throttle || first.Brake != 0 || second.Brake != 2 {
				t.Fatalf("tick %d has %+v and %+v", at, first, second)
			}
			if first.Throttle != given[at] {
				differing++
			}
		}
		late := tb.Host().Stats(sofa.ID).LateInputs
		if differing > late || differing > 8 || mode == rollback.Lockstep && differing > 0 {
			t.Errorf("%d sealed inputs are not the ones given, and %d were late", differing, late)
		}
		tb.agree()
	})
}

func TestLockstepRunsEvenly(t *testing.T) {
	for _, delay := range []rollback.Delay{rollback.AutoDelay, rollback.FixedDelay(14)} {
		tb := fullTable(t, 4, rollback.Lockstep, netsim.Conditions{Latency: 50 * ms, Jitter: 15 * ms})
		for _, m := range tb.members {
			tb.check(m.Session.SetDelay(delay))
		}
		tb.run(3 * time.Second)
		m := tb.members[0]
		shown := func() float64 { return float64(m.Session.Predicted().Tick()) + m.Session.Fraction() }
		last := shown()
		m.each = func(output *rollback.Output) {
			expectBetween(t, "the ticks in one frame", shown()-last, 0.95, 1.05)
			if last = shown(); output.Rewound > 0 || m.Session.Predicted() != m.Session.Sealed() {
				t.Fatal("a lockstep session predicted")
			}
		}
		tb.run(20 * time.Second)
		tb.agree()
	}
}

func TestPlayerReturnsToTheSameSeat(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := fullTable(t, 3, mode, ordinary)
		tb.run(time.Second)
		tb.Drop(tb.members[1].Client)
		tb.run(10 * time.Second)
		tb.rejoin(tb.members[1], 1)
		tb.untilPresent(500*ms, 1)
		tb.agree()
		if got := tb.marksOf(1); !slices.Equal(got, []core.Mark{core.Present, core.Away, core.Present}) {
			t.Errorf("the seat was %v", got)
		}
	})
}

func TestSpectatorThatStopsReadingCostsNothing(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := fullTable(t, 2, mode, ordinary)
		spectator := tb.watch(ordinary)
		tb.run(time.Second)
		spectator.Freeze(time.Minute)
		tb.run(5 * time.Second)
		sent := tb.Host().Stats(spectator.ID).BytesSent
		tb.run(50 * time.Second)
		if more := tb.Host().Stats(spectator.ID).BytesSent - sent; more != 0 {
			t.Errorf("it was sent %d more bytes", more)
		}
		tb.expectNoStalls(tb.members[:2]...)
		tb.agree()
	})
}

func TestClockSettlesUnderDrift(t *testing.T) {
	for _, drift := range []float64{0.01, -0.01} {
		tb := fullTable(t, 2, rollback.Rollback, ordinary)
		tb.members[0].SetDrift(drift)
		tb.Server.SetDrift(-drift / 10)
		// A route that grows by ten ticks puts the clock as far out.
		tb.members[0].Up.Conditions.Latency += 10 * tick
		tb.run(15 * time.Second)
		late := tb.Host().Stats(tb.members[0].ID).LateInputs
		for range 600 {
			tb.run(500 * ms)
			// Thirteen ticks on the way, and a margin of one or two.
			expectBetween(t, "the lead", tb.members[0].Session.InputTick()-tb.tick(), 13, 17)
		}
		if more := tb.Host().Stats(tb.members[0].ID).LateInputs - late; more != 0 {
			t.Errorf("%d inputs were late once it had settled", more)
		}
		tb.expectNoStalls(tb.members...)
	}
}

func TestCountersWrapOverHours(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := fullTable(t, 1, mode, netsim.Conditions{Latency: 30 * ms, Jitter: 5 * ms, Loss: 0.02, Duplicate: 0.01})
		player := tb.members[0]
		player.SetDrift(0.001)
		tb.run(2 * time.Hour)
		tb.agree()
		stats := player.Session.Stats()
		expectBetween(t, "the ticks", tb.tick(), 431_500, 432_200)
		expectBetween(t, "the round trip", stats.RoundTrip, 55*ms, 65*ms)
		expectBetween(t, "the late inputs", stats.LateInputs, 0, 432)
		if marks := tb.marksOf(0); stats.Snapshots != 0 || len(marks) != 1 {
			t.Errorf("it took %d snapshots, and the seat was %v", stats.Snapshots, marks)
		}
	})
}

type wideInput struct{ Bytes [core.MaxInputBytes]uint8 }

var wideGame = core.Must(core.NewGame(core.Info{Name: "wide"},
	func(*struct{}, core.Opening) testgame.State { return testgame.State{} },
	func(state *testgame.State, _ *struct{}, frame *core.Frame[wideInput]) {
		for seat := range frame.Inputs {
			for _, b := range frame.Inputs[seat].Bytes {
				state.Hash = state.Hash*31 + uint64(b)
			}
		}
	},
	func(*testgame.State) bool { return false }))

// The network fails any datagram over the limit, so the widest frames and backlogs must find another way.
func TestBlackHoleAndTheLongestBacklog(t *testing.T) {
	for _, seats := range []int{4, 16, core.MaxSeats} {
		spec := must(wideGame.Spec(1, seats, struct{}{}))
		tb := newTableOf(t, wideGame.Rules, spec, rollback.HostOptions{Players: rollback.FirstSeats(seats)})
		lost := tb.join(ordinary, 0)
		rest := tb.join(ordinary, slices.Collect((rollback.FirstSeats(seats) &^ 1).All())...)
		lost.input, rest.input = noise(1), noise(2)
		tb.start()
		before := tb.tick()
		lost.Cut(1900 * ms)
		tb.run(2 * time.Second)
		expectBetween(t, "the ticks sealed in 2 s", tb.tick()-before, 119, 121)
		tb.untilPresent(time.Second, 0)
		tb.agree()
		tb.expectNoStalls(rest)
		if got := tb.marksOf(1); len(got) != 1 {
			t.Errorf("with %d seats the others were %v", seats, got)
		}
	}
}
