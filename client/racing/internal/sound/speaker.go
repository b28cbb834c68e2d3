package sound

import (
	"sync"
	"time"

	"github.com/ebitengine/oto/v3"

	"github.com/retick/retick/client/racing/internal/sound/synth"
)

// Both buffers add to the delay of a sound; shorter ones crackle when a frame runs long.
const (
	// A page on plain HTTP has only the ScriptProcessor, which takes a power of two frames.
	// The microsecond survives being rounded down to frames.
	deviceBuffer = 2048*time.Second/synth.SampleRate + time.Microsecond
	playerBuffer = 60 * time.Millisecond
)

// Speaker is a synthesizer that is heard on the sound device, if there is one.
type Speaker struct {
	*synth.Synth

	// player is kept because a collected player stops.
	player *oto.Player
}

// Open returns the program's speaker. It does not block or fail: a browser's
// speaker starts at the next key, click or touch, and one without a device stays silent.
func Open() *Speaker { return open() }

var open = sync.OnceValue(func() *Speaker {
	s := &Speaker{Synth: synth.New()}
	device, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate:      synth.SampleRate,
		ChannelCount:    2,
		Format:          oto.FormatFloat32LE,
		BufferSize:      deviceBuffer,
		ApplicationName: "Retick",
	})
	if err != nil {
		return s
	}
	go func() {
		<-ready
		if device.Err() != nil {
			return
		}
		s.Hush() // what was asked for before the device woke is stale
		s.player = device.NewPlayer(s.Synth)
		s.player.SetBufferSize(int(playerBuffer.Seconds()*synth.SampleRate) * synth.FrameBytes)
		s.player.Play()
	}()
	return s
})
