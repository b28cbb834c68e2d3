package rules

import (
	"cmp"

	"github.com/ByteArena/box2d"
)

const (
	MagnetRadius = 0.8
	links        = 5
	linkLength   = 0.8
	maxLoad      = 6
	thrust       = 2600.0 // newtons
)

// Crane is a drone with a magnet on a chain.
type Crane struct {
	// Parts are the drone, the links and the magnet.
	Parts    []*box2d.B2Body
	Grabbing bool
	Load     []*Cargo
}

func (c *Crane) Drone() *box2d.B2Body  { return c.Parts[0] }
func (c *Crane) Magnet() *box2d.B2Body { return c.Parts[len(c.Parts)-1] }

func newCrane(world *box2d.B2World, seat int) *Crane {
	x, top := float64(seat%2*2-1)*(PitEdge+1.5-float64(seat/2)*5), Height-5
	c := &Crane{}
	add := func(y float64) *box2d.B2Body {
		part := addBody(world, box2d.B2BodyType.B2_dynamicBody, vec(x, y))
		part.SetLinearDamping(0.3)
		c.Parts = append(c.Parts, part)
		return part
	}
	drone := add(top)
	addBox(drone, vec(0, 0), 1, 0.35, 0, 40)
	drone.SetFixedRotation(true)
	drone.SetLinearDamping(3)
	for i := range links {
		above, joint := c.Magnet(), top-float64(i)*linkLength
		link := add(joint - linkLength/2)
		addBox(link, vec(0, 0), 0.1, linkLength/2, 0, 8)
		world.CreateJoint(hinge(above, link, vec(x, joint)))
	}
	above, end := c.Magnet(), top-links*linkLength
	magnet := add(end - MagnetRadius)
	addDisc(magnet, MagnetRadius, 4)
	world.CreateJoint(hinge(above, magnet, vec(x, end)))
	// Hinges alone would stretch under a load.
	rope := box2d.MakeB2RopeJointDef()
	rope.BodyA, rope.BodyB, rope.MaxLength = drone, magnet, links*linkLength
	rope.LocalAnchorA, rope.LocalAnchorB = vec(0, 0), vec(0, MagnetRadius)
	world.CreateJoint(&rope)
	return c
}

func (c *Crane) fly(world *box2d.B2World, input Input) {
	force := vec(thrust*float64(cmp.Compare(input.X, 0)), thrust*float64(cmp.Compare(input.Y, 0)))
	// The drone bears its own weight and the chain's, and springs back from the edges of the sky.
	for _, part := range c.Parts {
		force.Y -= part.GetMass() * world.GetGravity().Y
	}
	height := c.Drone().GetPosition().Y
	force.Y += thrust * (min(max(height, 4), Height-2) - height)
	c.Drone().ApplyForceToCenter(force, true)

	if c.Grabbing = input.Grab; c.Grabbing {
		c.grab(world)
	} else {
		c.dropAll(world)
	}
}

// grab welds to the magnet one piece of cargo that touches it.
func (c *Crane) grab(world *box2d.B2World) {
	for edge := c.Magnet().GetContactList(); edge != nil && len(c.Load) < maxLoad; edge = edge.Next {
		if cargo, ok := edge.Other.GetUserData().(*Cargo); ok && cargo.Crane == nil && edge.Contact.IsTouching() {
			weld := box2d.MakeB2WeldJointDef()
			weld.Initialize(c.Magnet(), cargo.Body, cargo.Body.GetPosition())
			cargo.Crane, cargo.grip = c, world.CreateJoint(&weld)
			c.Load = append(c.Load, cargo)
			return
		}
	}
}

func (c *Crane) dropAll(world *box2d.B2World) {
	for len(c.Load) > 0 {
		c.Load[0].drop(world)
	}
}

func (c *Crane) remove(world *box2d.B2World) {
	c.dropAll(world)
	for _, part := range c.Parts {
		world.DestroyBody(part)
	}
}
