package sound_test

import (
	"github.com/retick/retick/client/racing/internal/sound"
	"github.com/retick/retick/client/racing/internal/sound/synth"
)

func Example() {
	speaker := sound.Open()
	speaker.SetMusic(false)
	speaker.Play(synth.Go, 1, 0)
}
