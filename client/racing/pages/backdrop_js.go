package pages

import (
	"time"

	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/client/smooth"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

// backdropRacer starts near the back, so that there is a field ahead to look at.
const backdropRacer = 5

// backdrop is the race behind the menus. It starts when it is first drawn, so a link that leads
// straight into a race never pays for it.
type backdrop struct {
	setup   sim.Setup
	assets  core.Assets
	race    *scene.Backdrop
	drawnAt time.Time
}

// preview has the backdrop show the track, vehicle and weather of a setup.
func (b *backdrop) preview(setup sim.Setup, assets core.Assets) {
	old := b.setup
	if setup.Track != old.Track || setup.CustomTrack != old.CustomTrack || setup.Class != old.Class || setup.Rain != old.Rain ||
		setup.Vehicle != old.Vehicle {
		*b = backdrop{setup: setup, assets: assets}
	}
}

// shot leaves the canvas as it is if the race cannot run. Starting that race says why.
func (b *backdrop) shot(still bool) *smooth.Shot {
	if b.drawnAt.IsZero() {
		b.race, _ = scene.NewBackdrop(b.setup, b.assets)
		b.drawnAt = time.Now()
	}
	if b.race == nil {
		return &smooth.Shot{}
	}
	b.race.Paused = still
	if b.race.Advance(time.Since(b.drawnAt)) != nil {
		b.race = nil
		return &smooth.Shot{}
	}
	b.drawnAt = time.Now()
	return &b.race.Shot
}
