package view_test

import (
	"fmt"
	"log"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/client/racing/view"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

// spectator shows a race of bots.
type spectator struct {
	match *core.Match
	frame core.PackedFrame
	view  *view.View
}

func (s *spectator) Update() error {
	if err := s.match.Step(&s.frame); err != nil {
		return err
	}
	s.view.Show(sim.Game.State(s.match), int(s.match.Tick()), false)
	for _, event := range s.match.Events() {
		s.view.Event(event)
	}
	return nil
}

func (s *spectator) Draw(screen *ebiten.Image) { s.view.Draw(screen, 1) }

func (*spectator) Layout(width, height int) (int, int) { return width, height }

func botRace() (*core.Match, *view.View) {
	spec, err := sim.Game.Spec(1, 1, sim.Setup{Track: "harbour", Bots: sim.Ace})
	if err != nil {
		log.Fatal(err)
	}
	match, err := sim.Game.Start(spec)
	if err != nil {
		log.Fatal(err)
	}
	v, err := view.New(view.Config{Match: match})
	if err != nil {
		log.Fatal(err)
	}
	return match, v
}

// It needs a display.
func Example() {
	match, v := botRace()
	v.Options.Camera = view.Director
	log.Fatal(ebiten.RunGame(&spectator{match, match.NewFrame(), v}))
}

func ExampleView_Prepare() {
	_, v := botRace()
	defer v.Close()
	for !v.Prepare(10 * time.Millisecond) {
		// A game would end its frame here, and go on in the next.
	}
	fmt.Println(v.Prepare(0))
	// Output: true
}
