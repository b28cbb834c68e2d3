package main

import (
	"fmt"
	"strings"
)

func measureServer(t *table, drivers []inputs) error {
	out, err := loadTests.run("-test.run", "^TestLag$", "-lag")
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
		switch in.kind {
		case "analog":
		case "keys":
			err = measureCapacity(t, in, 800, "20,30,40,50,60,80,100")
		default:
			err = measureCapacity(t, in, 500, "20,30,40,50,63")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// measureCapacity adds rooms until the target is reached, or a size does not hold. The clients share the machine with
// the server and cost more than it does, so a small machine gives out before the server's core is full.
func measureCapacity(t *table, in inputs, target float64, rooms string) error {
	out, err := loadTests.run("-test.run", "^TestCapacity$", "-test.timeout", "3m", "-window", "6s", "-capacity", rooms, "-inputs", in.path)
	var players, cpu, kilobytes float64
	ending := ""
	for line := range strings.Lines(out) {
		figures, unmatched := numbers(`^\| (\d+) \| (\S+) \| (\S+) \|`, line)
		if unmatched != nil {
			continue
		}
		if cells := strings.Split(line, "|"); strings.HasSuffix(line, "| held |\n") {
			players, cpu, kilobytes = figures[0], figures[1], figures[2]
		} else {
			ending = fmt.Sprintf("; at %.0f %s", figures[0], strings.TrimSpace(cells[len(cells)-2]))
		}
	}
	// Past its capacity a server may lose players. Within it, that is a fault.
	if err != nil && ending == "" {
		return err
	}
	t.add("Players on one core with 99% of seals within a tick, "+in.name, atLeast(target).String(),
		fmt.Sprintf("%.0f, using %.0f%% of it%s", players, cpu*players/10, ending), players >= target)
	if players > 0 {
		t.row("KB for each of them", atMost(350), kilobytes)
	}
	return nil
}
