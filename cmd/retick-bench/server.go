package main

import (
	"fmt"
	"strconv"
	"strings"
)

func measureServer(t *table, drivers []inputs) error {
	out, err := goTool(nil, "test", "./transport/load", "-run", "Lag", "-count", "1", "-v", "-lag")
	if err != nil {
		return err
	}
	waits, err := numbers(strings.Repeat(`.*: a median of (\S+) ms\n`, 2), out)
	if err != nil {
		return err
	}
	// This is what the target for lag leaves above its floor.
	const quarterFrame = 1000. / 60 / 4
	t.row("Milliseconds for an input through a real server: WebTransport / WebSocket", atMost(quarterFrame, quarterFrame), waits...)
	for _, in := range drivers {
		if target, known := map[string]int{"generated": 800, "keys": 800, "human": 500}[in.name]; known {
			if err := measureCapacity(t, in, target); err != nil {
				return err
			}
		}
	}
	return nil
}

// measureCapacity adds players until the target is reached, or a run fails. The clients share the machine with the
// server and cost more than it does, so a small machine gives out before the server's core is full.
func measureCapacity(t *table, in inputs, target int) error {
	const roomsAdded = 10
	var held, cpu, kilobytes float64
	for rooms := 3 * roomsAdded; held < float64(target); rooms += roomsAdded {
		flags := in.benchFlags("-capacity", strconv.Itoa(rooms), "-timeout", "2m")
		out, err := goTool(nil, append([]string{"test", "./transport/load", "-run", "Capacity", "-count", "1", "-v"}, flags...)...)
		if err != nil && held == 0 {
			return err
		}
		figures, err := numbers(`\| \d+ \| (\S+) \| (\S+) \| (\S+)% \| (\S+)% \|`, out)
		if err != nil || figures[2] < 99 || figures[3] < 99 {
			break
		}
		held, cpu, kilobytes = float64(rooms*fullGrid), figures[0], figures[1]
	}
	t.print("Players on one core with 99% of seals within a tick, "+in.name, fmt.Sprint("at least ", target),
		fmt.Sprintf("%.0f, using %.0f%% of it", held, cpu*held/10), held >= float64(target))
	if held > 0 {
		t.row("KB for each of them, "+in.name, atMost(350), kilobytes)
	}
	return nil
}
