package plot_test

import (
	"encoding/xml"
	"fmt"
	"log"
	"os"

	"github.com/retick/retick/client/racing/plot"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
)

func ExampleTelemetry() {
	file, err := os.ReadFile("../../../fixtures/r1-bots-oval.rtk")
	if err != nil {
		log.Fatal(err)
	}
	recorded, err := replay.Parse(file)
	if err != nil {
		log.Fatal(err)
	}
	player, err := replay.NewPlayer(sim.Game.Rules, recorded)
	if err != nil {
		log.Fatal(err)
	}
	svg, err := plot.Telemetry(player, plot.LapID{Racer: 0, Lap: 1}, plot.LapID{Racer: 3})
	if err != nil {
		log.Fatal(err)
	}

	var picture struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(svg, &picture); err != nil {
		log.Fatal(err)
	}
	for _, text := range picture.Texts[:3] {
		fmt.Println(text)
	}
	// Output:
	// Sunday Oval: two laps compared
	// Sprocket, lap 1: 0:22.21
	// Marzipan, lap 2: 0:21.61
}
