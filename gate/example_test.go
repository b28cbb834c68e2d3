package gate_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/retick/retick/gate"
	"github.com/retick/retick/gate/testdata/zoo"
)

func ExampleRun() {
	dir, err := os.MkdirTemp("", "fixtures")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	file, err := zoo.Record(zoo.Sound.Rules)
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "match.rtk"), file, 0o600); err != nil {
		log.Fatal(err)
	}

	report, err := gate.Run(context.Background(), gate.Options{
		Runner:  "./testdata/zoo/runner",
		Paths:   []string{dir},
		Targets: []string{"native", "wasip1"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report)
	// Output:
	// native   pass        4 of 4 checksums
	// wasip1   pass        4 of 4 checksums
	// ok: 2 of 2 targets reproduce 1 replay
}
