package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/sim"
)

const (
	fullGrid    = 8
	traceTicks  = 7200
	halfOf100ms = 50 * time.Millisecond
)

func (in inputs) benchFlags(flags ...string) []string {
	if in.path == "" {
		return flags
	}
	return append(flags, "-inputs", in.path)
}

func (in inputs) trace() (*soak.Trace, error) {
	layout := sim.Game.InputLayout(sim.Revision)
	if in.path == "" {
		return soak.GenerateTrace(layout, fullGrid, traceTicks, 1), nil
	}
	data, err := os.ReadFile(in.path)
	if err != nil {
		return nil, err
	}
	return soak.NewTrace(data, fullGrid, layout)
}

func measureNetcode(t *table, drivers []inputs) error {
	for _, in := range drivers {
		trace, err := in.trace()
		if err != nil {
			return err
		}
		for _, measure := range []func(*table, inputs, *soak.Trace) error{measureBytes, measureLibraryTime, measureBadLinks, measureSilence} {
			if err := measure(t, in, trace); err != nil {
				return err
			}
		}
	}
	return nil
}

// longRace outlasts any trace.
func longRace(players int) (core.Spec, error) {
	setup := sim.DefaultSetup()
	setup.Laps = sim.MaxLaps
	return sim.Game.Spec(1, players, setup)
}

// worstSeat soaks a race, and returns each figure's highest value over the seats.
func worstSeat(players int, options soak.Options) (soak.Player, error) {
	var worst soak.Player
	spec, err := longRace(players)
	if err != nil {
		return worst, err
	}
	options.Seed = 1
	report, err := soak.Run(sim.Game.Rules, spec, options)
	if err != nil {
		return worst, err
	}
	if !report.Converged {
		return worst, errors.New(report.Failure)
	}
	for _, p := range report.Players {
		worst.UpBytesPerSecond = max(worst.UpBytesPerSecond, p.UpBytesPerSecond)
		worst.DownBytesPerSecond = max(worst.DownBytesPerSecond, p.DownBytesPerSecond)
		worst.StalledTicks = max(worst.StalledTicks, p.StalledTicks)
		worst.LateInputs = max(worst.LateInputs, p.LateInputs)
		worst.RewindDepthP99 = max(worst.RewindDepthP99, p.RewindDepthP99)
	}
	return worst, nil
}

func measureBytes(t *table, in inputs, trace *soak.Trace) error {
	var up, down []float64
	for _, players := range []int{2, 4, 8} {
		worst, err := worstSeat(players, soak.Options{
			Ticks: traceTicks, Trace: trace, Delay: rollback.FixedDelay(2), Network: netsim.Conditions{Latency: halfOf100ms},
		})
		if err != nil {
			return err
		}
		up, down = append(up, float64(worst.UpBytesPerSecond)), append(down, float64(worst.DownBytesPerSecond))
	}
	limits := atMost(1180, 2000, 3000)
	if in.name == "analog" {
		limits = atMost(1800, 3000, 5000)
	}
	t.row("Bytes a second up, 2 / 4 / 8 players, "+in.name, limits, up...)
	t.row("Bytes a second down, "+in.name, limits, down...)
	return nil
}

func measureLibraryTime(t *table, in inputs, _ *soak.Trace) error {
	r, err := benchmark(nil, "./rollback", "Tick/players=[248]$", in.benchFlags("-benchtime", "57600x", "-count", "10")...)
	if err != nil {
		return err
	}
	var times []float64
	for _, players := range []int{2, 4, 8} {
		times = append(times, r.figure(fmt.Sprint("Tick/players=", players), yardsticks))
	}
	t.row("Library yardsticks a tick, 2 / 4 / 8 players, and allocations, "+in.name,
		atMost(1.1, 1.7, 2.8, 0), append(times, r.worst("Tick/*", allocations))...)
	return nil
}

func measureBadLinks(t *table, in inputs, trace *soak.Trace) error {
	options := soak.Options{Ticks: soak.DefaultTicks, Trace: trace, Network: netsim.Conditions{Latency: halfOf100ms, Loss: 0.05}}
	options.SlowLatency = 150 * time.Millisecond
	slow, err := worstSeat(fullGrid, options)
	if err != nil {
		return err
	}
	t.row("Ticks stalled when one has 300 ms and all lose 5%, "+in.name, atMost(0), float64(slow.StalledTicks))
	options.SlowLatency, options.Network.Jitter = 0, 20*time.Millisecond
	poor, err := worstSeat(fullGrid, options)
	if err != nil {
		return err
	}
	t.row("Percent of inputs late at 5% loss and 20 ms jitter, and p99 rewind depth, "+in.name,
		atMost(0.5, 12), 100*float64(poor.LateInputs)/soak.DefaultTicks, float64(poor.RewindDepthP99))
	return nil
}

func measureSilence(t *table, in inputs, trace *soak.Trace) error {
	spec, err := longRace(fullGrid)
	if err != nil {
		return err
	}
	match, err := sim.Game.Start(spec)
	if err != nil {
		return err
	}
	host, err := rollback.NewHost(match.Clone(), rollback.HostOptions{Players: rollback.FirstSeats(fullGrid)})
	if err != nil {
		return err
	}
	network := netsim.New(host, 1)
	var clients [fullGrid]*netsim.Client
	for seat := range clients {
		session, err := rollback.NewSession(match.Clone(), rollback.SessionOptions{})
		if err != nil {
			return err
		}
		if clients[seat], err = network.Join(session, rollback.SeatsOf(seat), netsim.Conditions{Latency: halfOf100ms}); err != nil {
			return err
		}
		clients[seat].BeforeFrame = func() { session.SetInput(seat, trace.Input(session.InputTick(), seat)) }
	}
	if err := network.Run(20 * time.Second); err != nil {
		return err
	}
	clients[0].Cut(1500 * time.Millisecond)
	if err := network.Run(10 * time.Second); err != nil {
		return err
	}
	stalled := int64(0)
	for _, other := range clients[1:] {
		stalled = max(stalled, other.Session.Stats().StalledTicks)
	}
	t.row("Ticks that the others stall when one is silent for 1.5 s, "+in.name, atMost(0), float64(stalled))
	return nil
}
