// Retick-bench measures every performance target and prints one table. `make bench` runs it from the top of the
// checkout. A miss is reported, not failed: times depend on the machine, and on what else it is doing.
package main

import (
	"flag"
	"fmt"
	"log"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/retick/retick/core/yardstick"
)

type section struct {
	name    string
	measure func(*table, []inputs) error
}

var sections = []section{
	{"netcode", measureNetcode},
	{"lines", measureLines},
	{"lag", measureLag},
	{"packets", measurePackets},
	{"machines", measureSlowMachines},
	{"replays", measureReplays},
	{"seeking", measureSeeking},
	{"state", measureState},
	{"graphs", measureGraphs},
	{"rules", measureRules},
	{"frame", measureFrame},
	{"download", measureDownload},
	{"server", measureServer},
}

// inputs is what drives the seats: a trace file, or generated inputs if there is no path.
type inputs struct{ name, path string }

func main() {
	log.SetFlags(0)
	var names []string
	for _, s := range sections {
		names = append(names, s.name)
	}
	only := flag.String("only", strings.Join(names, ","), "the sections to measure")
	traces := flag.String("traces", "", "a `folder` of .bin traces (for each tick, eight seats of four bytes), in place of generated inputs")
	flag.Parse()
	chosen := strings.Split(*only, ",")
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			log.Fatalf("retick-bench: there is no section %q; there are %s", name, strings.Join(names, ", "))
		}
	}
	drivers, err := findInputs(*traces)
	if err != nil {
		log.Fatal("retick-bench: ", err)
	}

	fmt.Printf("%s, %s/%s, %d cores; a yardstick is %.0f ns.\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), yardstick.Nanoseconds())
	t := newTable()
	for _, s := range sections {
		if slices.Contains(chosen, s.name) {
			if err := s.measure(t, drivers); err != nil {
				log.Fatalf("retick-bench: %s: %v", s.name, err)
			}
		}
	}
	fmt.Printf("\n%d met, %d missed.\n", t.met, t.missed)
}

func findInputs(folder string) ([]inputs, error) {
	if folder == "" {
		return []inputs{{name: "generated"}}, nil
	}
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	paths, err := filepath.Glob(filepath.Join(folder, "*.bin"))
	if len(paths) == 0 {
		return nil, fmt.Errorf("there is no .bin file in %s", folder)
	}
	var found []inputs
	for _, path := range paths {
		found = append(found, inputs{strings.TrimSuffix(filepath.Base(path), ".bin"), path})
	}
	return found, err
}
