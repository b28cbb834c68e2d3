package feel

import (
	"time"

	"github.com/retick/retick/sim/lobby/feed"
)

const (
	// SampleInterval is the time between a sample's feeds.
	SampleInterval = time.Second / 12
	sampleFeeds    = 20
)

// Sample returns a moment of a made-up race that shows off one channel, for its test button.
func Sample(channel Channels) []feed.Feed {
	feeds := make([]feed.Feed, sampleFeeds)
	for i := range uint8(sampleFeeds) {
		swell := 25 * min(i, sampleFeeds-i)
		racer := feed.Feed{Phase: feed.Racing, Speed: fullRumbleSpeed, Revs: swell, Slip: swell}
		switch channel {
		case Kerbs:
			racer.Surface = feed.Kerb + feed.Surface(2*i/sampleFeeds)
		case Impacts, Vibration:
			racer.Impacts, racer.Impact = (i+7)/8, 14*i
		case Rivals:
			racer.RivalNearness, racer.RivalRevs, racer.RivalSide = swell, 220-5*i, 12*(int8(i)-sampleFeeds/2)
		case Beeps:
			if i < 15 {
				racer.Phase, racer.Lights = feed.Countdown, 1+i/5
			}
		case Readout:
			racer.Place, racer.Racers, racer.Lap, racer.Laps = 3-i/7, 8, 2, 3
			racer.Item, racer.Flags = feed.Star, feed.ItemReady
		}
		feeds[i] = racer
	}
	return feeds
}
