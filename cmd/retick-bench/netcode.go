package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/sim"
)

const halfOf100ms = 50 * time.Millisecond

func measureNetcode(t *table, drivers []inputs) error {
	var stalled, late, depths, stalledBySilence []float64
	for _, in := range drivers {
		if err := measureBytes(t, in); err != nil {
			return err
		}
		options := soak.Options{Ticks: soak.DefaultTicks, Trace: in.trace, Network: netsim.Conditions{Latency: halfOf100ms, Loss: 0.05}}
		options.SlowLatency = 150 * time.Millisecond
		slow, slowErr := worstSeat(fullGrid, options)
		options.SlowLatency, options.Network.Jitter = 0, 20*time.Millisecond
		poor, poorErr := worstSeat(fullGrid, options)
		bySilence, silenceErr := stallsBySilence(in.trace)
		if err := errors.Join(slowErr, poorErr, silenceErr); err != nil {
			return err
		}
		stalled, stalledBySilence = append(stalled, float64(slow.StalledTicks)), append(stalledBySilence, float64(bySilence))
		late, depths = append(late, 100*float64(poor.LateInputs)/soak.DefaultTicks), append(depths, float64(poor.RewindDepthP99))
	}
	t.row("Ticks that anyone stalls when one has 300 ms and all lose 5%: "+listed(drivers), forEach(drivers, 0), stalled...)
	t.row("Ticks that the others stall when one is silent for 1.5 s", forEach(drivers, 0), stalledBySilence...)
	t.row("Percent of inputs sealed late at 5% loss and 20 ms of jitter", forEach(drivers, 0.5), late...)
	t.row("The p99 rewind depth there, in ticks", forEach(drivers, 12), depths...)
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

func measureBytes(t *table, in inputs) error {
	var up, down []float64
	for _, players := range []int{2, 4, 8} {
		worst, err := worstSeat(players, soak.Options{
			Ticks: traceTicks, Trace: in.trace, Delay: rollback.FixedDelay(2), Network: netsim.Conditions{Latency: halfOf100ms},
		})
		if err != nil {
			return err
		}
		up, down = append(up, float64(worst.UpBytesPerSecond)), append(down, float64(worst.DownBytesPerSecond))
	}
	limits := atMost(1180, 2000, 3000)
	if in.kind == "analog" {
		limits = atMost(1800, 3000, 5000)
	}
	t.row("Bytes a second up, 2 / 4 / 8 players, "+in.name, limits, up...)
	t.row("Bytes a second down, "+in.name, limits, down...)
	return nil
}

func measureLibraryTime(t *table, drivers []inputs) error {
	for _, in := range drivers {
		r, err := rollbackTests.benchmark("^BenchmarkTick$/players=[248]$", runs(10, "57600x", "-inputs", in.path)...)
		if err != nil {
			return err
		}
		var times []float64
		for _, players := range []int{2, 4, 8} {
			times = append(times, r.figure(fmt.Sprint("Tick/players=", players), yardsticks))
		}
		t.row("Library yardsticks a tick, 2 / 4 / 8 players / allocations, "+in.name,
			atMost(1.1, 1.7, 2.8, 0), append(times, r.worst("Tick/*", allocations))...)
	}
	return nil
}

// stallsBySilence returns the most ticks that a player stalls while another is cut off for a second and a half.
func stallsBySilence(trace *soak.Trace) (stalled int64, err error) {
	spec, err := longRace(fullGrid)
	if err != nil {
		return 0, err
	}
	match, err := sim.Game.Start(spec)
	if err != nil {
		return 0, err
	}
	host, err := rollback.NewHost(match.Clone(), rollback.HostOptions{Players: rollback.FirstSeats(fullGrid)})
	if err != nil {
		return 0, err
	}
	network := netsim.New(host, 1)
	var clients [fullGrid]*netsim.Client
	for seat := range clients {
		session, err := rollback.NewSession(match.Clone(), rollback.SessionOptions{})
		if err != nil {
			return 0, err
		}
		if clients[seat], err = network.Join(session, rollback.SeatsOf(seat), netsim.Conditions{Latency: halfOf100ms}); err != nil {
			return 0, err
		}
		clients[seat].BeforeFrame = func() { session.SetInput(seat, trace.Input(session.InputTick(), seat)) }
	}
	if err := network.Run(20 * time.Second); err != nil {
		return 0, err
	}
	clients[0].Cut(1500 * time.Millisecond)
	if err := network.Run(10 * time.Second); err != nil {
		return 0, err
	}
	for _, other := range clients[1:] {
		stalled = max(stalled, other.Session.Stats().StalledTicks)
	}
	return stalled, nil
}
