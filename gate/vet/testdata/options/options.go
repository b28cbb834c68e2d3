// Package options has rules that only a game's options lead to.
package options

import (
	"os"

	"github.com/retick/retick/core"
)

type (
	setup struct{}
	input struct{ Push uint8 }
	state struct {
		Shape  interface{ Grow() }
		Think  func()
		Weapon *weapon
		Bag    bag
	}
	circle struct{ radius float64 }
	weapon struct {
		fire   func()
		damage int32
	}
	bag struct{ n byte }
)

// Its float, which only core.Holds shows, makes the product safe.
func (c *circle) Grow() { c.radius *= float64(os.Getpid()) } // want io

func (b *bag) save(dst []byte) ([]byte, error) { return append(dst, byte(os.Getpid())), nil } // want io

func (b *bag) load(data []byte) error {
	b.n = data[0]
	return nil
}

func idle() { os.Getpid() } // want io

var weapons = []weapon{{fire: func() { os.Getpid() }}} // want io

var options = []core.Option{core.Holds(new(circle)), core.SavedBy((*bag).save, (*bag).load), core.Constant(idle, weapons)}

var _, _ = core.NewGame(core.Info{}, start, step, func(*state) bool { return false }, options...)

func start(*setup, core.Opening) state {
	return state{Weapon: &weapons[0]} // want outside-state
}

func step(s *state, _ *setup, _ *core.Frame[input]) {
	s.Shape.Grow()
	s.Think()
	s.Weapon.fire()
	s.Weapon.damage++
}
