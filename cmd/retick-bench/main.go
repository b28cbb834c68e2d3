// Retick-bench measures every performance target and prints one table. `make bench` runs it from the top of the
// checkout. A miss is reported, not failed: times depend on the machine, and on what else it is doing.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/retick/retick/core/yardstick"
)

type section struct {
	name    string
	measure func(*table, []inputs) error
	// tests are those that it runs.
	tests []*tests
}

// counted sections give the same figures however busy the machine is, so they run together.
var counted = []section{
	{name: "netcode", measure: measureNetcode},
	{name: "lag", measure: measureLag},
	{name: "packets", measure: measurePackets},
	{name: "machines", measure: measureSlowMachines},
	{name: "lines", measure: measureLines},
	{name: "download", measure: measureDownload},
}

// solitary sections measure time or memory, so each has the machine to itself.
var solitary = []section{
	{"library", measureLibraryTime, []*tests{rollbackTests}},
	{"replays", measureReplays, []*tests{commandTests}},
	{"seeking", measureSeeking, nil},
	{"state", measureState, []*tests{coreTests}},
	{"graphs", measureGraphs, []*tests{cratesTests, cratesInWasm, coreTests}},
	{"rules", measureRules, []*tests{simTests, simInWasm}},
	{"frame", measureFrame, []*tests{viewTests}},
	{"server", measureServer, []*tests{loadTests}},
}

// scratch is a folder that lasts as long as the run.
var scratch string

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal("retick-bench: ", err)
	}
}

func run() (err error) {
	var names []string
	for _, s := range slices.Concat(counted, solitary) {
		names = append(names, s.name)
	}
	only := flag.String("only", strings.Join(names, ","), "the sections to measure")
	traces := flag.String("traces", "", "a `folder` of .bin traces (for each tick, eight seats of four bytes), in place of generated inputs")
	flag.Parse()
	chosen := strings.Split(*only, ",")
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no section %q; there are %s", name, strings.Join(names, ", "))
		}
	}
	if scratch, err = os.MkdirTemp("", "retick-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	drivers, err := findInputs(*traces)
	if err != nil {
		return err
	}
	skipped := func(s section) bool { return !slices.Contains(chosen, s.name) }
	return measure(slices.DeleteFunc(counted, skipped), slices.DeleteFunc(solitary, skipped), drivers)
}

// measure prints the table. A section that fails takes only its own rows with it.
func measure(together, alone []section, drivers []inputs) error {
	fmt.Printf("%s, %s/%s, %d cores; a yardstick is %.0f ns.\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), yardstick.Nanoseconds())
	fmt.Println("| What | Target | Measured | |\n|---|---|---|---|")
	all := slices.Concat(together, alone)
	parts, failures := make([]table, len(all)), make([]error, len(all))
	measurePart := func(i int) {
		if err := all[i].measure(&parts[i], drivers); err != nil {
			failures[i] = fmt.Errorf("%s: %w", all[i].name, err)
			parts[i].add("The rest of the section "+all[i].name, "", "could not be measured", false)
		}
	}
	var busy sync.WaitGroup
	for i := range together {
		busy.Go(func() { measurePart(i) })
	}
	for _, s := range alone {
		for _, tests := range s.tests {
			_, _ = tests.program() // Its section reports the failure.
		}
	}
	busy.Wait()
	var met, missed int
	for i := range parts {
		if i >= len(together) {
			measurePart(i)
		}
		fmt.Print(parts[i].text)
		met, missed = met+parts[i].met, missed+parts[i].missed
	}
	fmt.Printf("\n%d met, %d missed.\n", met, missed)
	return errors.Join(failures...)
}
