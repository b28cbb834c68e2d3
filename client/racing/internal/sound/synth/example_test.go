package synth_test

import (
	"fmt"

	"github.com/retick/retick/client/racing/internal/sound/synth"
)

func Example() {
	s := synth.New()
	s.Set(synth.Mix{Engines: [6]synth.Engine{{Revs: 0.6, Load: 1, Gain: 1}}, Tempo: synth.Racing})
	s.Play(synth.Coin, 1, 0)

	n, _ := s.Read(make([]byte, 1024))
	fmt.Println(n/synth.FrameBytes, "frames")
	// Output: 128 frames
}
