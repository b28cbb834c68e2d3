package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/rollback/testdata/testgame"
)

const mebibyte = 1 << 20

// join is a player's way into a match over a line with a round trip of 100 ms.
type join struct {
	state testgame.BulkSetup
	kbits int
	// after is how long the match has been played.
	after time.Duration
}

// underWay is later than the host can serve with frames alone.
const underWay = 20 * time.Second

// run returns the virtual time until the player's first input is sealed, and the snapshots that it was sent.
func (j join) run() (seconds, snapshots float64, err error) {
	spec, err := testgame.Bulk.Spec(1, 2, j.state)
	if err != nil {
		return 0, 0, err
	}
	first, err := testgame.Bulk.Start(spec)
	if err != nil {
		return 0, 0, err
	}
	host, err := rollback.NewHost(first.Clone(), rollback.HostOptions{})
	if err != nil {
		return 0, 0, err
	}
	session, err := rollback.NewSession(first, rollback.SessionOptions{SkipPrevious: true})
	if err != nil {
		return 0, 0, err
	}
	network := netsim.New(host, 1)
	if err := network.Run(j.after); err != nil {
		return 0, 0, err
	}
	client, err := network.Join(session, rollback.SeatsOf(0), netsim.Conditions{Latency: halfOf100ms, Kbits: j.kbits})
	if err != nil {
		return 0, 0, err
	}
	err = network.RunUntil(func() bool { return host.Marks().Of(0) == core.Present }, time.Hour)
	return (network.Now() - j.after).Seconds(), float64(host.Stats(client.ID).Snapshots), err
}

func measureLines(t *table, _ []inputs) error {
	_, snapshots, err := join{state: testgame.BulkSetup{Noise: 2 * mebibyte}, kbits: 1000}.run()
	if err != nil {
		return err
	}
	t.row("Snapshots to join at tick 0", atMost(0), snapshots)
	seconds, _, err := join{testgame.BulkSetup{Noise: 2 * mebibyte / 20, Zeros: 2 * mebibyte / 20 * 19}, 1000, underWay}.run()
	if err != nil {
		return err
	}
	t.row("Seconds to join a 2 MiB state that is 95% zeros, at 1,000 kbit/s", atMost(2), seconds)
	const largest = rollback.MaxStateBytes - 1<<10
	var cases []string
	var ratios []float64
	for _, j := range []join{
		{testgame.BulkSetup{Noise: 2 * mebibyte}, 1000, underWay},
		{testgame.BulkSetup{Noise: mebibyte / 2}, 128, underWay},
		{testgame.BulkSetup{Noise: 9000 << 10}, 20_000, underWay},
		{testgame.BulkSetup{Noise: largest}, 10_000, underWay},
		{testgame.BulkSetup{Noise: largest}, 100_000, underWay},
	} {
		if seconds, _, err = j.run(); err != nil {
			return err
		}
		cases = append(cases, fmt.Sprintf("%.2g MiB at %d", float64(j.state.Noise)/mebibyte, j.kbits))
		ratios = append(ratios, seconds/(float64(j.state.Noise)*8/1000/float64(j.kbits)))
	}
	t.row("Joining random bytes, over the time of the bytes: "+strings.Join(cases, " / ")+" kbit/s", atMost(slices.Repeat([]float64{1.3}, len(ratios))...), ratios...)
	return nil
}
