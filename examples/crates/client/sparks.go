package main

import (
	"image/color"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/examples/crates/rules"
)

// sparks are only seen, so they are no part of the state, and may use any random numbers.
type sparks []spark

type spark struct {
	x, y, dx, dy, radius float64
	// life falls from 1 to 0.
	life float64
	tint color.NRGBA
}

func (all *sparks) update(events []core.Event) {
	for _, event := range events {
		x, y := float64(event.Values[0])/100, float64(event.Values[1])/100
		tint, lift := teams[event.Subject], 0.35
		if event.Kind == rules.Exploded {
			tint, lift = flame, 0
			*all = append(*all, spark{x: x, y: y, radius: rules.BlastRadius / 2, life: 0.5, tint: flame})
		}
		for range 24 {
			sin, cos := math.Sincos(2 * math.Pi * rand.Float64())
			speed := (0.4 - lift/2) * rand.Float64()
			*all = append(*all, spark{x, y, speed * cos, speed*sin + lift, 0.25, 1, tint})
		}
	}
	for i := range *all {
		s := &(*all)[i]
		s.x, s.y, s.dy, s.life = s.x+s.dx, s.y+s.dy, s.dy-0.005, s.life-0.025
	}
	*all = slices.DeleteFunc(*all, func(s spark) bool { return s.life <= 0 })
}

func (all sparks) draw(c canvas) {
	for _, s := range all {
		c.put(disc, s.x, s.y, s.radius, s.radius, 0, faded(s.tint, s.life))
	}
}
