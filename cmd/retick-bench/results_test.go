package main

import "testing"

func TestTheWorstBenchmarkCountsAtItsBestRun(t *testing.T) {
	r := parseResults(`goos: linux
BenchmarkTick/oval    100   900 ns/op   1.9 yardsticks/op
BenchmarkTick/oval    100   800 ns/op   1.7 yardsticks/op
BenchmarkTick/hills   100   700 ns/op   1.5 yardsticks/op
PASS
`)
	if got := r.worst("Tick/*", yardsticks); got != 1.7 {
		t.Errorf("got %v", got)
	}
	var table table
	table.row("absent", atMost(4), r.worst("Frame/*", yardsticks))
	table.row("absent unit", atMost(4), r.worst("Tick/*", allocations))
	table.row("over", atMost(2, 1), 1, r.ratio("Tick/oval", "Tick/hills"))
	table.row("within", atMost(1.7), r.worst("Tick/*", yardsticks))
	if table.met != 1 || table.missed != 3 {
		t.Errorf("got %+v", table)
	}
}

func TestARowShowsWhichFigureMissed(t *testing.T) {
	var table table
	table.row("over", atMost(0.35, 0.35), 0.349, 0.3512)
	table.row("under", atLeast(55, 30), 54, 30)
	want := "| over | ≤ 0.35 | 0.35 / **0.3512** | **missed** |\n| under | ≥ 55 / 30 | **54** / 30 | **missed** |\n"
	if table.text != want {
		t.Errorf("got\n%swant\n%s", table.text, want)
	}
}
