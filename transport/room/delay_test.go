package room_test

import (
	"testing"
	"time"

	"github.com/retick/retick/transport/play/pad"
	"github.com/retick/retick/transport/room"
)

func TestAScreenOnWhichNobodyPlaysIsKeptBehind(t *testing.T) {
	w := newWorld(t, func(config *room.Config) { config.Netcode.SpectatorDelay = 2 * time.Second })
	ada, sofa := w.player("Ada"), w.screen()
	w.pad(pad.Config{})
	w.start(ada.Link, 6000)
	w.untilTick(60)
	stranger := w.screen()
	w.untilTick(300)
	now := ada.Session().Sealed().Tick()
	if playing, idle := sofa.Session().Sealed().Tick(), stranger.Session().Sealed().Tick(); playing < now-5 || idle > now-110 {
		t.Errorf("at tick %d, the screen with a pad is at %d and the one without at %d", now, playing, idle)
	}

	// The pad passes to the new screen, which must then show the present.
	sofa.Leave()
	w.run(3 * time.Second)
	if now, shown := ada.Session().Sealed().Tick(), stranger.Session().Sealed().Tick(); shown < now-5 {
		t.Errorf("at tick %d, the pad's new screen is at %d", now, shown)
	}
}
