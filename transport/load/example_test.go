package load_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/load"
)

func ExampleRun() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	report, err := load.Run(ctx, load.Config{Rules: tally.Game.Rules, Servers: []string{"http://localhost:8080"}, Rooms: 10})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.OK, report.SealLateness.P99)
}
