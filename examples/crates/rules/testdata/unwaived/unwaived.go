// Package unwaived steps a Box2D world and waives nothing.
package unwaived

import (
	"github.com/ByteArena/box2d"

	"github.com/retick/retick/core"
)

type none struct{}

var Game = core.Must(core.NewGame(core.Info{Name: "unwaived"},
	func(*none, core.Opening) box2d.B2World { return box2d.MakeB2World(box2d.B2Vec2{}) },
	func(world *box2d.B2World, _ *none, _ *core.Frame[none]) { world.Step(1, 1, 1) },
	func(*box2d.B2World) bool { return false },
))
