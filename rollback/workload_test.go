package rollback_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/rollback/testdata/scenario"
)

func onSlowMachines(t *testing.T, link netsim.Conditions, delay rollback.Delay, steps []time.Duration, test func(*testing.T, *scenario.SlowMachine)) {
	for _, step := range steps {
		for _, vsync := range []bool{false, true} {
			t.Run(fmt.Sprint(step, ",vsync=", vsync), func(t *testing.T) {
				m := must(scenario.NewSlowMachine(step, link, delay, 1))
				m.Slow.VSync = vsync
				check(m.Run(10 * time.Second))
				test(t, m)
				other := m.Other.Session.Stats()
				if other.StalledTicks != 0 || other.SlowMachine || other.InputDelay > 3 || m.Host().Marks() != core.AllPresent(2) {
					t.Errorf("the marks are %v, and the other player has %+v", m.Host().Marks(), other)
				}
			})
		}
	}
}

func TestSlowMachineKeepsItsFrameRateAndGetsItsDelayBack(t *testing.T) {
	for _, link := range []netsim.Conditions{ordinary, poor} {
		onSlowMachines(t, link, rollback.AutoDelay, []time.Duration{4 * ms, 6 * ms, 8 * ms, 14 * ms}, func(t *testing.T, m *scenario.SlowMachine) {
			before := m.Slow.Session.Stats()
			expectBetween(t, "the frame rate", must(m.FrameRate(time.Minute)), 55, 60.1)
			stats := m.Slow.Session.Stats()
			expectBetween(t, "the delay", stats.InputDelay, 4, 18)
			expectBetween(t, "the late inputs", stats.LateInputs-before.LateInputs, 0, 36)
			m.Slow.StepTime = 0
			check(m.Run(15 * time.Second))
			session := m.Slow.Session
			if stats = session.Stats(); stats.SlowMachine || stats.InputDelay > 3 || session.InputTick()-session.Predicted().Tick() > 4 {
				t.Errorf("after the load it shows tick %d, takes input for %d, and has %+v", session.Predicted().Tick(), session.InputTick(), stats)
			}
		})
	}
}

func TestSlowMachineKeepsAChosenDelayWhileItCan(t *testing.T) {
	for _, delay := range []rollback.Delay{rollback.FixedDelay(2), rollback.AutoDelayUpTo(2)} {
		onSlowMachines(t, ordinary, delay, []time.Duration{3 * ms, 4 * ms}, func(t *testing.T, m *scenario.SlowMachine) {
			before := m.Slow.Session.Stats()
			expectBetween(t, "the frame rate", must(m.FrameRate(time.Minute)), 45, 60.1)
			stats := m.Slow.Session.Stats()
			expectBetween(t, "the delay", stats.InputDelay+stats.ForcedDelay, 2, 2)
			expectBetween(t, "the corrections a second", (stats.Rewinds-before.Rewinds)/60, 3, 60)
		})
		onSlowMachines(t, ordinary, delay, []time.Duration{8 * ms, 12 * ms}, func(t *testing.T, m *scenario.SlowMachine) {
			expectBetween(t, "the frame rate", must(m.FrameRate(time.Minute)), 55, 60.1)
			stats := m.Slow.Session.Stats()
			expectBetween(t, "the chosen delay", stats.InputDelay, 2, 2)
			expectBetween(t, "the forced delay", stats.ForcedDelay, 3, 12)
		})
	}
}

func TestLongFramesCostNoDelayUnlessTheStepsAreToBlame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, draw := range map[string]func(frame int) time.Duration{
		"30 a second": func(int) time.Duration { return 2 * tick },
		"12 a second": func(int) time.Duration { return 5 * tick },
		"uneven":      func(int) time.Duration { return 25*ms + time.Duration(random.IntN(10))*ms },
		"every other": func(frame int) time.Duration { return tick * time.Duration(1+frame%2) },
		"hitches":     func(frame int) time.Duration { return map[bool]time.Duration{true: 90 * ms}[frame%200 < 4] },
	} {
		m := must(scenario.NewSlowMachine(20*time.Microsecond, ordinary, rollback.AutoDelay, 1))
		frames, limited := 0, 0
		m.Slow.AfterFrame = func(*rollback.Output) {
			frames++
			if m.Slow.DrawTime = draw(frames); m.Slow.Session.Stats().SlowMachine {
				limited++
			}
		}
		check(m.Run(2 * time.Minute))
		expectBetween(t, name+": the frames with a limit", limited, 0, 0)
	}
}

func TestSlowMachineReportsEachEventOnce(t *testing.T) {
	tb := fullTable(t, 2, rollback.Rollback, ordinary)
	slow := tb.members[0]
	slow.StepTime = 4 * ms
	check(slow.Session.SetDelay(rollback.FixedDelay(0)))
	tb.run(time.Minute)
	predicted := map[core.EventID]int{}
	for _, event := range slow.events {
		if event.Status == rollback.Predicted {
			if predicted[event.ID()]++; predicted[event.ID()] > 1 {
				t.Errorf("%+v came twice", event)
			}
		}
	}
	if len(predicted) < 20 || !slow.Session.Stats().SlowMachine {
		t.Errorf("there were %d events, and it has %+v", len(predicted), slow.Session.Stats())
	}
	tb.agree()
}
