package rules

import (
	"slices"

	"github.com/ByteArena/box2d"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/portable"
)

type Kind uint8

const (
	Crate Kind = iota
	Barrel
	Gold
	Bomb
)

const (
	BlastRadius = 6.0
	blastSpeed  = 30.0 // at its middle
	goldPoints  = 5
)

// Cargo is the user data of its body.
type Cargo struct {
	Body *box2d.B2Body
	Kind Kind
	// Number counts from 1, and is the key of its events.
	Number uint32
	// Size is a radius, or half a side.
	Size float64
	// Fuse is the ticks until a bomb goes off.
	Fuse int
	// Crane holds it, if it is not nil.
	Crane *Crane

	grip box2d.B2JointInterface
}

func (s *State) addCargo(at box2d.B2Vec2) {
	s.made++
	c := &Cargo{Body: addBody(s.World, box2d.B2BodyType.B2_dynamicBody, at), Size: float64(s.luck.Between(35, 55)) / 100, Number: s.made}
	switch draw := s.luck.Below(100); {
	case draw < 7:
		c.Kind, c.Fuse = Bomb, int(s.luck.Between(2*TickRate, 20*TickRate))
	case draw < 15:
		c.Kind = Gold
	case draw < 35:
		c.Kind = Barrel
	}
	if c.Kind == Barrel || c.Kind == Bomb {
		addDisc(c.Body, c.Size, 1).SetRestitution(0.3)
	} else {
		addBox(c.Body, vec(0, 0), c.Size, c.Size, 0, 1).SetFriction(0.5)
	}
	c.Body.SetUserData(c)
	c.Body.SetAngularVelocity(float64(s.luck.Between(-20, 20)) / 10)
	s.Cargo = append(s.Cargo, c)
}

// moveCargo takes away what has fallen into a pit or gone off.
func (s *State) moveCargo(frame *core.Frame[Input]) {
	for _, c := range s.Cargo {
		at := c.Body.GetPosition()
		event := core.Event{Key: c.Number, Values: [2]int32{portable.Int[int32](100 * at.X), portable.Int[int32](100 * at.Y)}}
		switch c.Fuse = max(c.Fuse-1, 0); {
		case at.Y < -2:
			if at.X > 0 {
				event.Subject = 1
			}
			s.Scores[event.Subject] += [...]int{Crate: 1, Barrel: 1, Gold: goldPoints, Bomb: -goldPoints}[c.Kind]
		case c.Kind == Bomb && c.Fuse == 0:
			event.Kind = Exploded
			s.blast(at)
		default:
			continue
		}
		frame.Emit(event)
		c.drop(s.World)
		s.World.DestroyBody(c.Body)
		c.Body = nil
	}
	s.Cargo = slices.DeleteFunc(s.Cargo, func(c *Cargo) bool { return c.Body == nil })
}

func (s *State) blast(middle box2d.B2Vec2) {
	for body := s.World.GetBodyList(); body != nil; body = body.GetNext() {
		away := box2d.B2Vec2Sub(body.GetPosition(), middle)
		if distance := away.Normalize(); distance < BlastRadius {
			away.Y += 0.6
			body.ApplyLinearImpulseToCenter(box2d.B2Vec2MulScalar(blastSpeed*body.GetMass()*(1-distance/BlastRadius), away), true)
		}
	}
}

func (c *Cargo) drop(world *box2d.B2World) {
	if c.Crane != nil {
		world.DestroyJoint(c.grip)
		c.Crane.Load = slices.DeleteFunc(c.Crane.Load, func(held *Cargo) bool { return held == c })
		c.Crane, c.grip = nil, nil
	}
}
