package sound_test

import (
	"github.com/retick/retick/client/sound"
	"github.com/retick/retick/client/sound/synth"
)

func Example() {
	speaker := sound.Open()
	speaker.SetMusic(false)
	speaker.Play(synth.Go, 1, 0)
}
