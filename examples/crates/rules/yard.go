package rules

import "github.com/ByteArena/box2d"

// Box2D fills a table, with no lock, when it makes its first contact, and needs it to destroy one. A server steps many
// matches at once, and a player who joins late gets their contacts from a snapshot, so make one now.
func init() {
	world := newWorld()
	for range 2 {
		addDisc(addBody(world, box2d.B2BodyType.B2_dynamicBody, vec(0, 0)), 1, 1)
	}
	world.Step(1.0/TickRate, 1, 1)
}

func vec(x, y float64) box2d.B2Vec2 { return box2d.MakeB2Vec2(x, y) }

// newWorld returns a pointer because each body points back at its world, which therefore must not be moved.
func newWorld() *box2d.B2World {
	world := box2d.MakeB2World(vec(0, -14))
	return &world
}

func addBody(world *box2d.B2World, kind uint8, at box2d.B2Vec2) *box2d.B2Body {
	def := box2d.MakeB2BodyDef()
	def.Type, def.Position = kind, at
	return world.CreateBody(&def)
}

func addBox(body *box2d.B2Body, centre box2d.B2Vec2, halfWidth, halfHeight, angle, density float64) *box2d.B2Fixture {
	shape := box2d.MakeB2PolygonShape()
	shape.SetAsBoxFromCenterAndAngle(halfWidth, halfHeight, centre, angle)
	return body.CreateFixture(&shape, density)
}

func addDisc(body *box2d.B2Body, radius, density float64) *box2d.B2Fixture {
	shape := box2d.MakeB2CircleShape()
	shape.SetRadius(radius)
	return body.CreateFixture(&shape, density)
}

func hinge(a, b *box2d.B2Body, at box2d.B2Vec2) *box2d.B2RevoluteJointDef {
	def := box2d.MakeB2RevoluteJointDef()
	def.Initialize(a, b, at)
	return &def
}

// buildYard makes the floor and the walls, and returns the mill that stirs the heap.
func buildYard(world *box2d.B2World) *box2d.B2Body {
	ground := addBody(world, box2d.B2BodyType.B2_staticBody, vec(0, 0))
	addBox(ground, vec(0, -2), PitEdge, 2, 0, 0)
	for _, side := range []float64{-1, 1} {
		addBox(ground, vec(side*(PitEdge-0.4), RimHeight/2), 0.4, RimHeight/2, 0, 0)
		addBox(ground, vec(side*(HalfWidth+1), Height), 1, 2*Height, 0, 0)
	}
	axle := vec(0, 4.4)
	mill := addBody(world, box2d.B2BodyType.B2_dynamicBody, axle)
	addBox(mill, vec(0, 0), MillRadius, 0.25, 0, 20)
	addBox(mill, vec(0, 0), 0.25, MillRadius, 0, 20)
	motor := hinge(ground, mill, axle)
	motor.EnableMotor, motor.MotorSpeed, motor.MaxMotorTorque = true, 1.2, 2e4
	world.CreateJoint(motor)
	return mill
}
