package main

import (
	"time"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/rollback/testdata/scenario"
)

const ms = time.Millisecond

func measureLag(t *table, _ []inputs) error {
	for _, row := range []struct {
		name   string
		links  []netsim.Conditions
		limits target
	}{
		{"50 ms, clean", []netsim.Conditions{{Latency: 50 * ms}}, atMost(0.75, 1.2)},
		{"0 and 50 ms", []netsim.Conditions{{}, {Latency: 50 * ms}}, atMost(0.75, 1.2)},
		{"10 and 100 ms", []netsim.Conditions{{Latency: 10 * ms}, {Latency: 100 * ms}}, atMost(0.75, 1.2)},
		{"50 ms, 20 ms of jitter, 5% loss", []netsim.Conditions{{Latency: 50 * ms, Jitter: 20 * ms, Loss: 0.05}}, atMost(1, 1.5)},
		{"50 ms, 5 ms of jitter, 5% loss in bursts of three", []netsim.Conditions{{Latency: 50 * ms, Jitter: 5 * ms, Loss: 0.05, Burst: 3}}, atMost(1.3, 1.9)},
	} {
		var lags []float64
		for _, players := range []int{2, fullGrid} {
			lag, err := scenario.Lag(players, 16, time.Minute, row.links...)
			if err != nil {
				return err
			}
			lags = append(lags, lag)
		}
		t.row("Frames of lag, 2 / 8 players, "+row.name, row.limits, lags...)
	}
	return nil
}

func measurePackets(t *table, drivers []inputs) error {
	for _, in := range drivers {
		if in.kind != "keys" {
			continue
		}
		up, down, err := scenario.Packets(2, netsim.Conditions{Latency: halfOf100ms}, 2*time.Minute, in.trace.Input)
		if err != nil {
			return err
		}
		t.row("Packets a second for two players, up / down, "+in.name, atMost(35, 35), up, down)
	}
	return nil
}

func measureSlowMachines(t *table, _ []inputs) error {
	// 14 ms is about the longest step that holds 60 frames a second with no netcode.
	steps := []time.Duration{4 * ms, 6 * ms, 8 * ms, 14 * ms}
	for _, display := range []string{"drawn when ready", "in step with the display"} {
		var rates []float64
		for _, step := range steps {
			machine, err := scenario.NewSlowMachine(step, netsim.Conditions{Latency: halfOf100ms}, rollback.AutoDelay, 1)
			if err != nil {
				return err
			}
			machine.Slow.VSync = display != "drawn when ready"
			rate, err := machine.FrameRate(2 * time.Minute)
			if err != nil {
				return err
			}
			rates = append(rates, rate)
		}
		t.row("Frames a second with a step of 4 / 6 / 8 / 14 ms, "+display, atLeast(55, 55, 55, 55), rates...)
	}
	return nil
}
