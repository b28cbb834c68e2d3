//go:build !js

package desktop_test

import (
	"context"
	"log"
	"os"

	"github.com/retick/retick/client/racing/desktop"
	"github.com/retick/retick/client/racing/scene"
)

// It needs a display.
func ExampleWatch() {
	file, err := os.ReadFile("race.rtk")
	if err != nil {
		log.Fatal(err)
	}
	opened, err := scene.OpenReplay("race.rtk", file)
	if err != nil {
		log.Fatal(err)
	}
	if err := desktop.Watch(context.Background(), opened); err != nil {
		log.Fatal(err)
	}
}
